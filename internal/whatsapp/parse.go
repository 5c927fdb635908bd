package whatsapp

import (
	"cmp"
	"errors"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	// MaxWebhookBytes is a safe cap for a webhook's body. Meta sends at most 3 MB.
	MaxWebhookBytes = 4 << 20
	// maxIDBytes is several times Meta's longest id and still fits a database index.
	maxIDBytes = 512
	// maxMalformed bounds the reports kept for one change.
	maxMalformed = 100
)

// Parse reads a verified webhook. It fails only when body is not JSON: a part
// that cannot be used is reported in [Change.Malformed] and never costs the
// rest. Chat history, standby and group traffic must not be answered, so they
// yield no messages, and neither do fields that this package does not know.
func Parse(body []byte) ([]Change, error) {
	if !elements.ValidJSON(body) {
		return nil, errors.New("the webhook body is not JSON")
	}
	var changes []Change
	for entry := range items(gjson.GetBytes(body, "entry")) {
		wabaID, list := field(entry, "id"), entry.Get("changes")
		if !list.Exists() {
			change := Change{WABAID: wabaID}
			change.reject(entry, "the entry has no changes")
			changes = append(changes, change)
		}
		for item := range items(list) {
			changes = append(changes, parseChange(wabaID, item))
		}
	}
	return changes, nil
}

func parseChange(wabaID string, item gjson.Result) Change {
	value := item.Get("value")
	c := Change{WABAID: wabaID, PhoneNumberID: field(value, "metadata.phone_number_id")}
	if !value.IsObject() {
		c.reject(item, "the change has no value")
		return c
	}
	switch name := field(item, "field"); name {
	case "messages", "smb_message_echoes", "user_preferences":
		if c.PhoneNumberID == "" {
			c.reject(item, "the change has no phone_number_id")
			break
		}
		c.addTraffic(value, name == "smb_message_echoes")
	case "message_template_status_update":
		c.Templates = []TemplateUpdate{{
			ID:       field(value, "message_template_id"),
			Name:     field(value, "message_template_name"),
			Language: field(value, "message_template_language"),
			Event:    field(value, "event"),
			Reason:   field(value, "reason"),
		}}
	case "account_update":
		c.Accounts = []AccountUpdate{{Event: field(value, "event"), Details: excerpt(value.Raw)}}
	case "":
		c.reject(item, "the change has no field")
	}
	return c
}

func (c *Change) addTraffic(value gjson.Result, echoes bool) {
	known := parseDirectory(value.Get("contacts"))
	messages := "messages"
	if echoes {
		messages = "message_echoes"
	}
	for key, list := range value.ForEach {
		for item := range items(list) {
			switch key.Str {
			case messages:
				c.addMessage(item, known, echoes)
			case "statuses":
				c.addStatus(item, known)
			case "user_preferences":
				c.addPreference(item, known)
			case "errors":
				c.reject(item, "Meta reported an error outside any message")
			}
		}
	}
}

func (c *Change) reject(item gjson.Result, reason string) {
	if len(c.Malformed) < maxMalformed {
		c.Malformed = append(c.Malformed, Malformed{Raw: excerpt(item.Raw), Reason: reason})
	}
}

func (c *Change) addMessage(item gjson.Result, known directory, echo bool) {
	if field(item, "group_id") != "" {
		return
	}
	phone, userID := "from", "from_user_id"
	if echo {
		phone, userID = "to", "to_user_id"
	}
	m := Message{
		ID:       identifier(item, "id"),
		Customer: Customer{Phone: identifier(item, phone), UserID: identifier(item, userID)},
		At:       timestamp(item.Get("timestamp")),
		Echo:     echo,
		Content:  parseContent(item),
	}
	if change := m.Content.NumberChange; change != nil {
		m.Customer = change.Previous
	} else {
		m.Customer = known.complete(m.Customer)
	}
	switch {
	case m.ID == "":
		c.reject(item, "the message has no usable id")
	case !m.Customer.named():
		c.reject(item, "the message names no customer")
	default:
		c.Messages = append(c.Messages, m)
	}
}

func (c *Change) addStatus(item gjson.Result, known directory) {
	if field(item, "type") == "payment" || field(item, "recipient_type") == "group" {
		return
	}
	s := Status{
		MessageID:    identifier(item, "id"),
		CallbackData: field(item, "biz_opaque_callback_data"),
		State:        field(item, "status"),
		At:           timestamp(item.Get("timestamp")),
		Customer:     known.complete(Customer{Phone: identifier(item, "recipient_id"), UserID: identifier(item, "recipient_user_id")}),
	}
	if s.MessageID == "" || s.State == "" {
		c.reject(item, "the status has no usable id or state")
		return
	}
	switch s.State {
	case StateSent, StateDelivered, StateRead:
	case "played":
		s.State = StateRead
	case StateFailed:
		s.Error = graphError(item.Get("errors.0"), 0)
	default:
		return
	}
	if pricing := item.Get("pricing"); pricing.IsObject() {
		// Meta is retiring "billable" in favour of "type".
		kind := field(pricing, "type")
		s.Pricing = &Pricing{Category: field(pricing, "category"), Billable: kind == "regular" || kind == "" && pricing.Get("billable").Bool()}
	}
	c.Statuses = append(c.Statuses, s)
}

func (c *Change) addPreference(item gjson.Result, known directory) {
	if field(item, "category") != "marketing_messages" {
		return
	}
	customer, value := known.complete(parseCustomer(item)), field(item, "value")
	if !customer.named() || value != "stop" && value != "resume" {
		c.reject(item, "the preference names no customer or is neither stop nor resume")
		return
	}
	c.Preferences = append(c.Preferences, Preference{Customer: customer, Stopped: value == "stop", At: timestamp(item.Get("timestamp"))})
}

// identifier is field for an id: one that is too long counts as missing.
func identifier(object gjson.Result, path string) string {
	if id := field(object, path); len(id) <= maxIDBytes {
		return id
	}
	return ""
}

// named reports whether there is an id to find the customer by.
func (c Customer) named() bool { return c.UserID != "" || plain.Digits(c.Phone) != "" }

func parseCustomer(object gjson.Result) Customer {
	return Customer{Phone: identifier(object, "wa_id"), UserID: identifier(object, "user_id")}
}

// directory holds a change's contacts under each of their ids.
type directory map[string]Customer

func parseDirectory(contacts gjson.Result) directory {
	known := directory{}
	for contact := range items(contacts) {
		customer := parseCustomer(contact)
		customer.Name = field(contact, "profile.name")
		known[customer.Phone], known[customer.UserID] = customer, customer
	}
	delete(known, "")
	return known
}

// complete fills in the name, and whichever id is missing.
func (d directory) complete(c Customer) Customer {
	contact := cmp.Or(d[c.UserID], d[c.Phone])
	return Customer{Phone: cmp.Or(c.Phone, contact.Phone), UserID: cmp.Or(c.UserID, contact.UserID), Name: contact.Name}
}
