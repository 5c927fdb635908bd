package whatsapptest

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

var (
	phonePattern    = regexp.MustCompile(`^\+\d{7,15}$`)
	userIDPattern   = regexp.MustCompile(`^[A-Z]{2}\.(ENT\.)?[A-Za-z0-9]{1,128}$`)
	linkPattern     = regexp.MustCompile(`^https?://\S+$`)
	currencyPattern = regexp.MustCompile(`^[A-Z]{3}$`)
	variablePattern = regexp.MustCompile(`\{\{(\w+)\}\}`)
)

func (s *Server) messageShape(number Number) func(node) {
	return func(m node) {
		m.at("messaging_product").is("whatsapp")
		m.at("recipient_type").is("individual")
		m.at("biz_opaque_callback_data").optionalText(512)
		if m.has("recipient") {
			m.at("recipient").matches(userIDPattern)
		} else {
			m.at("to").matches(phonePattern)
		}
		if m.has("context") {
			m.at("context", "message_id").text(unlimited)
		}
		kind := m.at("type").is("text", "interactive", "image", "video", "audio", "document", "sticker", "location", "contacts", "template")
		switch content := m.at(kind); kind {
		case "text":
			content.at("body").text(4096)
			content.at("preview_url")
		case "interactive":
			interactiveShape(content, func(reference string) (used bool) {
				s.locked(func() { used = s.references[[2]string{number.WABAID, reference}] })
				return used
			})
		case "image", "video", "document":
			content.at("caption").optionalText(1024)
			fileShape(content, kind)
		case "audio", "sticker":
			fileShape(content, kind)
		case "location":
			content.at("latitude").between(-90, 90)
			content.at("longitude").between(-180, 180)
			content.at("name").optionalText(unlimited)
			content.at("address").optionalText(unlimited)
		case "contacts":
			for _, card := range content.list(1, 257) {
				cardShape(card)
			}
		case "template":
			templateShape(content, s.template(number, content.Result))
		}
	}
}

func receiptShape(m node) {
	m.at("messaging_product").is("whatsapp")
	m.at("status").is("read")
	m.at("message_id").text(unlimited)
	if m.has("typing_indicator") {
		m.at("typing_indicator", "type").is("text")
	}
}

func fileShape(file node, kind string) {
	if file.has("id") {
		file.at("id").text(unlimited)
	} else {
		file.at("link").matches(linkPattern)
	}
	if kind == "document" {
		file.at("filename").optionalText(unlimited)
	}
}

func cardShape(card node) {
	card.at("name", "formatted_name").text(unlimited)
	card.at("name", "first_name").text(unlimited)
	card.at("name", "last_name").optionalText(unlimited)
	for _, phone := range card.at("phones").list(1, unlimited) {
		phone.at("phone").text(unlimited)
		phone.at("wa_id").optionalText(15)
	}
	if card.has("emails") {
		for _, email := range card.at("emails").list(1, unlimited) {
			email.at("email").text(unlimited)
		}
	}
	if card.has("org") {
		card.at("org", "company").text(unlimited)
	}
}

// templateShape also compares the parameters with the template, if that is known.
func templateShape(use node, template gjson.Result) {
	use.at("name").text(512)
	use.at("language", "code").text(unlimited)
	given := map[string][]string{}
	if use.has("components") {
		for _, component := range use.at("components").list(1, unlimited) {
			part := component.at("type").is("header", "body", "button")
			if part == "button" {
				templateButtonShape(component)
				continue
			}
			for i, parameter := range component.at("parameters").list(1, unlimited) {
				given[part] = append(given[part], parameterShape(parameter, i))
			}
		}
	}
	if !template.Exists() {
		return
	}
	for _, part := range []string{"header", "body"} {
		component := template.Get(`components.#(type=="` + strings.ToUpper(part) + `")`)
		var wanted []string
		if format := component.Get("format").Str; format != "" && format != "TEXT" {
			wanted = append(wanted, strings.ToLower(format))
		}
		for _, match := range variablePattern.FindAllStringSubmatch(component.Get("text").Str, -1) {
			wanted = append(wanted, match[1])
		}
		slices.Sort(wanted)
		slices.Sort(given[part])
		wanted = slices.Compact(wanted)
		use.must(slices.Equal(wanted, given[part]), "fill the %s with %v, not %v", part, wanted, given[part])
	}
}

// parameterShape returns what the parameter fills: a name, a position or a kind of file.
func parameterShape(parameter node, index int) string {
	if kind := parameter.at("type").is("text", "image", "video", "document"); kind != "text" {
		fileShape(parameter.at(kind), kind)
		return kind
	}
	text := parameter.at("text").text(1024)
	parameter.must(!strings.ContainsAny(text, "\n\t") && !strings.Contains(text, "     "), "have no line break, tab or five spaces")
	if parameter.has("parameter_name") {
		return parameter.at("parameter_name").text(unlimited)
	}
	return strconv.Itoa(index + 1)
}

func templateButtonShape(button node) {
	button.at("index").is("0", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	kind := map[string]string{"url": "text", "quick_reply": "payload", "copy_code": "coupon_code"}[button.at("sub_type").is("url", "quick_reply", "copy_code")]
	for _, parameter := range button.at("parameters").list(1, 1) {
		parameter.at(parameter.at("type").is(kind)).text(unlimited)
	}
}

func eventsShape(number Number) func(node) {
	return func(body node) {
		body.at("partner_agent").optionalText(unlimited)
		for _, event := range body.at("data").list(1, 1000) {
			name := event.at("event_name").is("Purchase", "LeadSubmitted", "QualifiedLead", "ViewContent", "AddToCart", "InitiateCheckout", "CartAbandoned",
				"OrderCreated", "OrderShipped", "OrderDelivered", "OrderCanceled", "OrderReturned", "RatingProvided", "ReviewProvided")
			event.at("event_time").integer(time.Now().AddDate(0, 0, -7).Unix())
			event.at("action_source").is("business_messaging")
			event.at("messaging_channel").is("whatsapp")
			event.at("user_data", "whatsapp_business_account_id").is(number.WABAID)
			event.at("user_data", "ctwa_clid").text(unlimited)
			if name == "Purchase" || event.has("custom_data") {
				event.at("custom_data", "currency").matches(currencyPattern)
				event.at("custom_data", "value").between(0, 1e12)
			}
		}
	}
}
