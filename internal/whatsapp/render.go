package whatsapp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

// message is the body of a send. Text, which most messages are, has fields of
// its own so that it is written without maps.
type message struct {
	Product       string `json:"messaging_product"`
	RecipientType string `json:"recipient_type"`
	To            string `json:"to,omitzero"`
	Recipient     string `json:"recipient,omitzero"`
	CallbackData  string `json:"biz_opaque_callback_data,omitzero"`
	Type          string `json:"type"`
	Text          struct {
		Body string `json:"body"`
	} `json:"text,omitzero"`
	Other object `json:",embed"`
}

type object map[string]any

// with sets an optional field, unless it is empty.
func (o object) with(key, value string) object {
	if value != "" {
		o[key] = value
	}
	return o
}

// tagged is Meta's union: {"type": kind, kind: value}.
func tagged(kind string, value any) object { return object{"type": kind, kind: value} }

func newMessage(kind string, value any) message {
	return message{Type: kind, Other: object{kind: value}}
}

// render trusts the elements package for WhatsApp's limits.
func render(out Outgoing) (message, error) {
	switch e := out.Element; e.Type {
	case elements.TypeText:
		m := message{Type: "text"}
		m.Text.Body = e.Text
		return m, nil
	case elements.TypeButtons:
		return interactive("button", e, object{"buttons": renderButtons("reply", e.Buttons)}), nil
	case elements.TypeList:
		return interactive("list", e, object{"button": e.Button, "sections": renderSections(e)}), nil
	case elements.TypeLink:
		return interactive("cta_url", e, linkAction(e.Label, e.URL)), nil
	case elements.TypeCarousel:
		return interactive("carousel", e, object{"cards": renderCards(e.Cards)}), nil
	case elements.TypePix:
		if e.Key == "" {
			return message{}, &Error{Action: FallBack, Message: "a Pix with no key can only go as text"}
		}
		return renderPix(e, cmp.Or(out.Reference, PixReference(e.Reference, out.CallbackData))), nil
	case elements.TypeMedia:
		return newMessage(e.Kind, renderFile(e.Kind, e.URL, e.Filename).with("caption", e.Caption)), nil
	case elements.TypeLocation:
		return newMessage("location", object{"latitude": e.Latitude, "longitude": e.Longitude}.with("name", e.Name).with("address", e.Address)), nil
	case elements.TypeContact:
		return newMessage("contacts", []object{renderContact(e)}), nil
	case elements.TypeTemplate:
		return newMessage("template", renderTemplate(e)), nil
	}
	return message{}, permanent("%q is not a type of element", out.Element.Type)
}

func interactive(kind string, e elements.Element, action object) message {
	body := object{"type": kind, "body": object{"text": e.Text}, "action": action}
	if e.Header != "" {
		body["header"] = tagged("text", e.Header)
	}
	if e.Footer != "" {
		body["footer"] = object{"text": e.Footer}
	}
	return newMessage("interactive", body)
}

func renderButtons(kind string, buttons []elements.Button) (all []object) {
	for _, button := range buttons {
		all = append(all, tagged(kind, object{"id": button.ID, "title": button.Title}))
	}
	return all
}

func sections(list elements.Element) []elements.Section {
	if len(list.Sections) > 0 {
		return list.Sections
	}
	return []elements.Section{{Rows: list.Rows}}
}

func renderSections(list elements.Element) (all []object) {
	for _, section := range sections(list) {
		var rows []object
		for _, row := range section.Rows {
			rows = append(rows, object{"id": row.ID, "title": row.Title}.with("description", row.Description))
		}
		all = append(all, object{"rows": rows}.with("title", section.Title))
	}
	return all
}

func linkAction(label, url string) object {
	return object{"name": "cta_url", "parameters": object{"display_text": label, "url": url}}
}

func renderCards(cards []elements.Card) (all []object) {
	for i, card := range cards {
		// Meta wants the type "cta_url" even on a card with quick replies.
		o := object{"card_index": i, "type": "cta_url", "header": tagged("image", object{"link": card.Image}), "action": linkAction(card.Label, card.URL)}
		if card.Video != "" {
			o["header"] = tagged("video", object{"link": card.Video})
		}
		if len(card.Buttons) > 0 {
			o["action"] = object{"buttons": renderButtons("quick_reply", card.Buttons)}
		}
		if card.Text != "" {
			o["body"] = object{"text": card.Text}
		}
		all = append(all, o)
	}
	return all
}

func renderFile(kind, url, filename string) object {
	if kind != elements.KindDocument {
		filename = ""
	}
	return object{"link": url}.with("filename", filename)
}

func renderContact(e elements.Element) object {
	first, last, _ := strings.Cut(strings.TrimSpace(e.Name), " ")
	phone := object{"phone": e.Phone}
	if strings.HasPrefix(e.Phone, "+") {
		phone["wa_id"] = plain.Digits(e.Phone) // gives the card a button that opens the chat
	}
	card := object{"name": object{"formatted_name": e.Name, "first_name": first}.with("last_name", last), "phones": []object{phone}}
	if e.Email != "" {
		card["emails"] = []object{{"email": e.Email}}
	}
	if e.Organization != "" {
		card["org"] = object{"company": e.Organization}
	}
	return card
}

func renderTemplate(e elements.Element) object {
	var components []object
	header := renderParameters(e.HeaderParameters)
	if file := e.HeaderMedia; file != nil {
		header = []object{tagged(file.Kind, renderFile(file.Kind, file.URL, file.Filename))}
	}
	if header != nil {
		components = append(components, object{"type": "header", "parameters": header})
	}
	if body := renderParameters(e.Parameters); body != nil {
		components = append(components, object{"type": "body", "parameters": body})
	}
	for _, button := range e.ButtonParameters {
		kind := "text"
		switch button.Type {
		case elements.ButtonQuickReply:
			kind = "payload"
		case elements.ButtonCopyCode:
			kind = "coupon_code"
		}
		components = append(components, object{
			"type": "button", "sub_type": button.Type, "index": strconv.Itoa(button.Index),
			"parameters": []object{tagged(kind, button.Value)},
		})
	}
	template := object{"name": e.Name, "language": object{"code": e.Language}}
	if components != nil {
		template["components"] = components
	}
	return template
}

func renderParameters(parameters elements.Parameters) (all []object) {
	for _, parameter := range parameters {
		all = append(all, tagged("text", parameter.Value).with("parameter_name", parameter.Name))
	}
	return all
}
