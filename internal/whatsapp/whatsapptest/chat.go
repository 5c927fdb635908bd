package whatsapptest

import (
	"maps"
	"time"
)

// Customer is a person on WhatsApp, with a Phone in digits, a UserID such as "BR.12", or both.
type Customer struct {
	Phone, UserID, Name string
}

func (c Customer) ids(phoneKey, userIDKey string) object {
	return compact(object{phoneKey: c.Phone, userIDKey: c.UserID})
}

// Chat builds the webhooks of one customer's conversation with one number.
// Each has a new message id.
type Chat struct {
	Number   Number
	Customer Customer
	// At is when the messages are written. The default is now.
	At time.Time

	extra object
}

// Ad is a click-to-WhatsApp ad.
type Ad struct {
	ID, Headline, ClickID string
}

// FromAd returns a chat whose messages say that they came from a click on ad.
func (c Chat) FromAd(ad Ad) Chat {
	return c.with("referral", compact(object{"source_type": "ad", "source_id": ad.ID, "headline": ad.Headline, "ctwa_clid": ad.ClickID}))
}

// Quoting returns a chat whose messages quote a message, or tap one of its buttons.
func (c Chat) Quoting(messageID string) Chat {
	return c.with("context", object{"from": c.Number.digits(), "id": messageID})
}

func (c Chat) with(key string, value object) Chat {
	extra := object{}
	maps.Copy(extra, c.extra)
	extra[key], c.extra = value, extra
	return c
}

// Text is the customer typing.
func (c Chat) Text(text string) Webhook { return c.Message("text", object{"body": text}) }

// TapButton is the customer tapping a reply button.
func (c Chat) TapButton(id, title string) Webhook { return c.tap("button_reply", id, title) }

// TapRow is the customer choosing from a list.
func (c Chat) TapRow(id, title string) Webhook { return c.tap("list_reply", id, title) }

func (c Chat) tap(kind, id, title string) Webhook {
	return c.Message("interactive", object{"type": kind, kind: object{"id": id, "title": title}})
}

// Media is a file that a customer sends.
type Media struct {
	// Kind is image, video, audio, document or sticker.
	Kind string
	// ID comes from [Server.AddMedia]. Any other fails to download.
	ID                      string
	MIME, Caption, Filename string
	Voice                   bool
}

// Media is the customer sending a file or a voice note.
func (c Chat) Media(m Media) Webhook {
	body := compact(object{"id": m.ID, "mime_type": m.MIME, "caption": m.Caption, "filename": m.Filename})
	if m.Kind == "audio" {
		body["voice"] = m.Voice
	}
	return c.Message(m.Kind, body)
}

// React is the customer reacting to a message or, with no emoji, taking that back.
func (c Chat) React(messageID, emoji string) Webhook {
	return c.Message("reaction", compact(object{"message_id": messageID, "emoji": emoji}))
}

// Edit is the customer changing the text of a message.
func (c Chat) Edit(messageID, text string) Webhook {
	return c.Message("edit", object{"original_message_id": messageID, "message": object{"type": "text", "text": object{"body": text}}})
}

// Revoke is the customer deleting a message.
func (c Chat) Revoke(messageID string) Webhook {
	return c.Message("revoke", object{"original_message_id": messageID})
}

// ChangeNumber is the customer moving to the phone and user id of next.
func (c Chat) ChangeNumber(next Customer) Webhook {
	body := next.ids("wa_id", "user_id")
	body["type"], body["body"], body["previous_user_id"] = "user_changed_number", "The user changed number", c.Customer.UserID
	return c.Message("system", compact(body))
}

// Marketing is the customer's choice about marketing messages: "stop" or "resume".
func (c Chat) Marketing(choice string) Webhook {
	preference := c.Customer.ids("wa_id", "user_id")
	preference["category"], preference["value"], preference["timestamp"] = "marketing_messages", choice, timestamp(c.At)
	return c.Number.Webhook("user_preferences", object{"user_preferences": []object{preference}})
}

// Echo is the business's owner writing to the customer from the phone app.
func (c Chat) Echo(text string) Webhook {
	message := c.Customer.ids("to", "to_user_id")
	message["from"] = c.Number.digits()
	return c.deliver("smb_message_echoes", "message_echoes", message, "text", object{"body": text})
}

// Message is a message of any of Meta's types, such as "location", with its content.
func (c Chat) Message(kind string, content any) Webhook {
	return c.deliver("messages", "messages", c.Customer.ids("from", "from_user_id"), kind, content)
}

func (c Chat) deliver(field, list string, message object, kind string, content any) Webhook {
	id := newMessageID()
	maps.Copy(message, c.extra)
	message["id"], message["timestamp"], message["type"], message[kind] = id, timestamp(c.At), kind, content
	contact := c.Customer.ids("wa_id", "user_id")
	contact["profile"] = compact(object{"name": c.Customer.Name})
	w := c.Number.Webhook(field, object{"contacts": []object{contact}, list: []object{message}})
	w.MessageID = id
	return w
}
