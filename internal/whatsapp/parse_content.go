package whatsapp

import (
	"cmp"
	"math"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

// parseContent never fails: what it cannot read becomes a placeholder, so that
// the customer is still answered.
func parseContent(message gjson.Result) Content {
	kind := field(message, "type")
	c, ok := parseBody(kind, message)
	if !ok {
		c = Content{
			Kind:        KindUnsupported,
			Text:        c.Text, // a caption outlives its file
			Unsupported: excerpt(cmp.Or(field(message, "unsupported.type"), field(message, "interactive.type"), kind)),
			ErrorCode:   int(message.Get("errors.0.code").Int()),
		}
	}
	if context := message.Get("context"); context.IsObject() {
		c.QuotedID = identifier(context, "id")
		c.Forwarded = context.Get("forwarded").Bool() || context.Get("frequently_forwarded").Bool()
		c.ProductID = field(context, "referred_product.product_retailer_id")
	}
	if ad := message.Get("referral"); ad.IsObject() {
		c.Referral = &Referral{
			SourceType: field(ad, "source_type"),
			SourceID:   identifier(ad, "source_id"),
			SourceURL:  field(ad, "source_url"),
			Headline:   field(ad, "headline"),
			Body:       field(ad, "body"),
			ClickID:    field(ad, "ctwa_clid"),
		}
	}
	return c
}

func parseBody(kind string, message gjson.Result) (c Content, ok bool) {
	switch kind {
	case "text":
		text := field(message, "text.body")
		return Content{Kind: KindText, Text: text}, text != ""
	case "button":
		return choice(Choice{ID: field(message, "button.payload"), Title: field(message, "button.text")})
	case "interactive":
		return parseInteractive(message.Get(kind))
	case "image", "video", "audio", "document", "sticker":
		body := message.Get(kind)
		media := Media{ID: identifier(body, "id"), MIME: field(body, "mime_type"), Filename: field(body, "filename"), Voice: body.Get("voice").Bool()}
		return Content{Kind: Kind(kind), Text: field(body, "caption"), Media: &media}, media.ID != ""
	case "location":
		return parseLocation(message.Get(kind))
	case "contacts":
		return parseCards(message.Get(kind))
	case "order":
		return parseOrder(message.Get(kind))
	// The rest keep their kind even when damaged: a placeholder would be answered.
	case "reaction":
		return Content{Kind: KindReaction, TargetID: identifier(message, "reaction.message_id"), Text: field(message, "reaction.emoji")}, true
	case "edit":
		edited := message.Get("edit.message")
		text := cmp.Or(field(edited, "text.body"), field(edited, "image.caption"), field(edited, "video.caption"), field(edited, "document.caption"))
		return Content{Kind: KindEdit, TargetID: identifier(message, "edit.original_message_id"), Text: text}, true
	case "revoke":
		return Content{Kind: KindRevoke, TargetID: identifier(message, "revoke.original_message_id")}, true
	case "system":
		return parseSystem(message), true
	}
	return Content{}, false
}

func choice(c Choice) (Content, bool) {
	return Content{Kind: KindChoice, Choice: &c}, c != Choice{}
}

func parseInteractive(body gjson.Result) (Content, bool) {
	switch kind := field(body, "type"); kind {
	case "button_reply", "list_reply":
		reply := body.Get(kind)
		return choice(Choice{ID: field(reply, "id"), Title: field(reply, "title"), Description: field(reply, "description")})
	case "nfm_reply":
		answers := body.Get("nfm_reply.response_json")
		if text := str(answers); elements.ValidJSON([]byte(text)) {
			answers = gjson.Parse(text)
		}
		if !answers.IsObject() {
			break
		}
		form := map[string]string{}
		for name, answer := range answers.ForEach {
			if answer.Type == gjson.String {
				form[str(name)] = str(answer)
			} else {
				form[str(name)] = clean(answer.Raw)
			}
		}
		return Content{Kind: KindForm, Form: form}, true
	}
	return Content{}, false
}

func parseLocation(body gjson.Result) (Content, bool) {
	latitude, longitude := body.Get("latitude"), body.Get("longitude")
	l := Location{Latitude: latitude.Float(), Longitude: longitude.Float(), Name: field(body, "name"), Address: field(body, "address"), URL: field(body, "url")}
	return Content{Kind: KindLocation, Location: &l},
		str(latitude) != "" && str(longitude) != "" && math.Abs(l.Latitude) <= 90 && math.Abs(l.Longitude) <= 180
}

func parseCards(body gjson.Result) (Content, bool) {
	c := Content{Kind: KindContacts}
	for item := range items(body) {
		card := ContactCard{
			Name:         cmp.Or(field(item, "name.formatted_name"), field(item, "name.first_name")),
			Organization: field(item, "org.company"),
			Own:          field(item, "origin") == "contact_request",
		}
		for phone := range items(item.Get("phones")) {
			if number := cmp.Or(field(phone, "phone"), field(phone, "wa_id")); number != "" {
				card.Phones = append(card.Phones, number)
			}
		}
		for email := range items(item.Get("emails.#.email")) {
			card.Emails = append(card.Emails, str(email))
		}
		if card.Name != "" || card.Phones != nil || card.Emails != nil {
			c.Contacts = append(c.Contacts, card)
		}
	}
	return c, c.Contacts != nil
}

func parseOrder(body gjson.Result) (Content, bool) {
	c := Content{Kind: KindOrder, Text: field(body, "text"), Order: &Order{CatalogID: field(body, "catalog_id")}}
	for item := range items(body.Get("product_items")) {
		line := OrderItem{
			ProductID:  field(item, "product_retailer_id"),
			Quantity:   item.Get("quantity").Int(),
			PriceCents: int64(math.Round(item.Get("item_price").Float() * 100)),
			Currency:   field(item, "currency"),
		}
		if line.ProductID == "" {
			return c, false // part of a cart would pass for the whole
		}
		c.Order.Items = append(c.Order.Items, line)
	}
	return c, c.Order.Items != nil
}

func parseSystem(message gjson.Result) Content {
	body := message.Get("system")
	c := Content{Kind: KindSystem, Text: field(body, "body")}
	change := NumberChange{New: parseCustomer(body)}
	change.New.Phone = cmp.Or(change.New.Phone, identifier(body, "new_wa_id"))
	change.Previous = Customer{
		Phone:  identifier(message, "from"),
		UserID: cmp.Or(identifier(body, "previous_user_id"), identifier(message, "from_user_id")),
	}
	if change.New != (Customer{}) && change.New != change.Previous {
		c.NumberChange = &change
	}
	return c
}
