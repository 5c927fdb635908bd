package whatsapp

import "time"

// Change is what one part of a webhook says about one number or, when
// PhoneNumberID is empty, about a whole WhatsApp Business Account (WABA).
// Every string in it is valid UTF-8 without NULs.
type Change struct {
	WABAID        string
	PhoneNumberID string
	Messages      []Message
	Statuses      []Status
	Preferences   []Preference
	Templates     []TemplateUpdate
	Accounts      []AccountUpdate
	Malformed     []Malformed
}

// Customer is a person as WhatsApp identifies them. Either id may be missing.
type Customer struct {
	// Phone is the wa_id as received, which may differ from the dialled number.
	Phone string `json:"phone,omitzero"`
	// UserID is the business-scoped user id, such as "BR.1234".
	UserID string `json:"user_id,omitzero"`
	Name   string `json:"name,omitzero"`
}

// Message is a live message in a one-to-one chat.
type Message struct {
	ID string
	// Customer has at least one id. In a number change it is the previous identity.
	Customer Customer
	// At is when it was written, or when it was parsed if Meta did not say.
	At time.Time
	// Echo marks a message typed in the owner's phone app. Customer is then the recipient.
	Echo    bool
	Content Content
}

// The values of [Status.State].
const (
	StateSent      = "sent"
	StateDelivered = "delivered"
	StateRead      = "read"
	StateFailed    = "failed"
)

// Status is news of a message that the business sent. Statuses arrive in any
// order, and may arrive before [Client.Send] has returned.
type Status struct {
	MessageID string
	// CallbackData is what [Outgoing] carried.
	CallbackData string
	// State is sent, delivered, read or failed. A played voice note is read.
	State    string
	At       time.Time
	Customer Customer
	// Error is set exactly when State is failed.
	Error *Error
	// Pricing comes on some of a message's statuses; count it once.
	Pricing *Pricing
}

// Pricing is how Meta charges for a message.
type Pricing struct {
	Category string
	Billable bool
}

// Preference is a customer stopping or resuming marketing messages.
type Preference struct {
	Customer Customer
	Stopped  bool
	At       time.Time
}

// TemplateUpdate is a change in a template's review.
type TemplateUpdate struct {
	ID, Name, Language string
	// Event is APPROVED, REJECTED, PAUSED, DISABLED or another of Meta's words.
	Event  string
	Reason string
}

// AccountUpdate is news about the WABA, such as ACCOUNT_RESTRICTION or PARTNER_REMOVED.
type AccountUpdate struct {
	Event string
	// Details is the start of the update's JSON, whose shape depends on Event.
	Details string
}

// Malformed is a part of a webhook that could not be used.
type Malformed struct {
	// Raw is the start of its JSON, as text.
	Raw    string
	Reason string
}
