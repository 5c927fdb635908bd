package whatsapp

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

// Outgoing is one WhatsApp message to send.
type Outgoing struct {
	To Customer
	// Element is one of the results of [Bubbles] or [Fallback]. Its text goes as it is: see [Format].
	Element elements.Element
	// CallbackData comes back in the message's statuses. At most 512 characters.
	CallbackData string
	// Reference is the reference_id of a Pix, from [PixReference]. The default
	// is PixReference(Element.Reference, CallbackData).
	Reference string
}

// Sent is Meta's receipt. It means accepted, not delivered.
type Sent struct {
	MessageID string
	// Phone is the recipient's wa_id, which may differ from the phone that was
	// addressed. It is empty for a message to a user id.
	Phone string
}

// Send makes at most one HTTP request. Meta has no idempotency key, so only the
// caller can decide to repeat one, guided by the [Action] of the [*Error].
func (c *Client) Send(ctx context.Context, n Number, out Outgoing) (Sent, error) {
	m, err := render(out)
	if err != nil {
		return Sent{}, err
	}
	return c.send(ctx, n, m, out.To, out.CallbackData)
}

// OrderStatus tells a customer that a Pix charge was paid.
type OrderStatus struct {
	To Customer
	// Reference is the reference_id with which the charge was sent.
	Reference string
	// Text is the message's body. Required; at most 1,024 characters.
	Text         string
	CallbackData string
}

// SendOrderStatus shows the charge as paid in the customer's chat. It behaves as [Client.Send] does.
func (c *Client) SendOrderStatus(ctx context.Context, n Number, status OrderStatus) (Sent, error) {
	return c.send(ctx, n, renderOrderStatus(status), status.To, status.CallbackData)
}

func (c *Client) send(ctx context.Context, n Number, m message, to Customer, callbackData string) (Sent, error) {
	m.Product, m.RecipientType, m.CallbackData = "whatsapp", "individual", callbackData
	switch phone := plain.Digits(to.Phone); {
	case phone != "":
		m.To = "+" + phone // without the plus, Meta may prefix the business's country code
	case to.UserID != "":
		m.Recipient = to.UserID
	default:
		return Sent{}, permanent("the customer has neither a phone nor a user id")
	}
	answer, err := c.post(ctx, n, n.ID, "/messages", &m)
	if err != nil {
		return Sent{}, err
	}
	sent := Sent{MessageID: identifier(answer, "messages.0.id")}
	if sent.MessageID == "" {
		return Sent{}, unanswered(http.MethodPost, "Meta's answer has no message id")
	}
	if m.To != "" {
		sent.Phone = identifier(answer, "contacts.0.wa_id")
	}
	return sent, nil
}

// MarkRead shows a customer's message, and all before it, as read. With typing,
// it also shows the typing indicator until the next message or for 25 seconds.
func (c *Client) MarkRead(ctx context.Context, n Number, messageID string, typing bool) error {
	receipt := object{"messaging_product": "whatsapp", "status": "read", "message_id": messageID}
	if typing {
		receipt["typing_indicator"] = object{"type": "text"}
	}
	_, err := c.post(ctx, n, n.ID, "/messages", receipt)
	return err
}
