package whatsapp

// Kind is what a message holds.
type Kind string

// The kinds of content.
const (
	KindText        Kind = "text"
	KindChoice      Kind = "choice" // a tapped button or list row
	KindForm        Kind = "form"
	KindImage       Kind = "image"
	KindVideo       Kind = "video"
	KindAudio       Kind = "audio"
	KindDocument    Kind = "document"
	KindSticker     Kind = "sticker"
	KindLocation    Kind = "location"
	KindContacts    Kind = "contacts"
	KindOrder       Kind = "order"
	KindReaction    Kind = "reaction"
	KindEdit        Kind = "edit"
	KindRevoke      Kind = "revoke"
	KindSystem      Kind = "system"
	KindUnsupported Kind = "unsupported"
)

// Content is the meaning of a message, in the form that is stored and shown by the API.
type Content struct {
	Kind Kind `json:"kind"`
	// Text is the body, the caption, the note on an order, the new text of an
	// edit, or the emoji of a reaction (empty when the reaction was removed).
	Text     string        `json:"text,omitzero"`
	Choice   *Choice       `json:"choice,omitzero"`
	Media    *Media        `json:"media,omitzero"`
	Location *Location     `json:"location,omitzero"`
	Contacts []ContactCard `json:"contacts,omitzero"`
	Order    *Order        `json:"order,omitzero"`
	// Form holds a Flow's answers by field. Those that are not text are JSON.
	Form map[string]string `json:"form,omitzero"`
	// QuotedID is the message that was quoted or whose button was tapped.
	QuotedID string `json:"quoted_id,omitzero"`
	// TargetID is the message that was reacted to, edited or revoked.
	TargetID  string `json:"target_id,omitzero"`
	Forwarded bool   `json:"forwarded,omitzero"`
	// ProductID is the catalog item that the customer is asking about.
	ProductID    string        `json:"product_id,omitzero"`
	Referral     *Referral     `json:"referral,omitzero"`
	NumberChange *NumberChange `json:"number_change,omitzero"`
	// Unsupported is Meta's name for what could not be read, such as "poll_creation".
	Unsupported string `json:"unsupported,omitzero"`
	// ErrorCode is Meta's reason for withholding the content, if it gave one.
	ErrorCode int `json:"error_code,omitzero"`
	// Transcript is the speech in an audio message. [Parse] leaves it empty.
	Transcript string `json:"transcript,omitzero"`
}

// WantsAnswer reports whether a person would reply to this message.
func (c Content) WantsAnswer() bool {
	return c.Kind != KindReaction && c.Kind != KindEdit && c.Kind != KindRevoke && c.Kind != KindSystem
}

// Choice is a tapped button or list row.
type Choice struct {
	ID          string `json:"id,omitzero"`
	Title       string `json:"title,omitzero"`
	Description string `json:"description,omitzero"`
}

// Media is a file that [Client.Download] can fetch for seven days.
type Media struct {
	ID string `json:"id"`
	// MIME may have parameters, as in "audio/ogg; codecs=opus".
	MIME string `json:"mime,omitzero"`
	// Filename is chosen by the customer: never use it as a path.
	Filename string `json:"filename,omitzero"`
	Voice    bool   `json:"voice,omitzero"`
	// NotKept is Prosa's own mark.
	NotKept bool `json:"not_kept,omitzero" doc:"The file was not downloaded, because the tenant's storage was full."`
}

// Location is a place that the customer shared.
type Location struct {
	Latitude  float64 `json:"latitude"`
	Longitude float64 `json:"longitude"`
	Name      string  `json:"name,omitzero"`
	Address   string  `json:"address,omitzero"`
	URL       string  `json:"url,omitzero"`
}

// ContactCard is an address book entry that the customer shared.
type ContactCard struct {
	Name         string   `json:"name,omitzero"`
	Phones       []string `json:"phones,omitzero"`
	Emails       []string `json:"emails,omitzero"`
	Organization string   `json:"organization,omitzero"`
	// Own is true when WhatsApp vouches that this is the sender's own number.
	Own bool `json:"own,omitzero"`
}

// Order is a cart from the business's catalog.
type Order struct {
	CatalogID string      `json:"catalog_id,omitzero"`
	Items     []OrderItem `json:"items"`
}

// OrderItem is one line of a cart.
type OrderItem struct {
	ProductID  string `json:"product_id"`
	Quantity   int64  `json:"quantity"`
	PriceCents int64  `json:"price_cents"`
	Currency   string `json:"currency,omitzero"`
}

// Referral is the ad or post that led the customer here. Only the first message carries it.
type Referral struct {
	SourceType string `json:"source_type,omitzero"`
	SourceID   string `json:"source_id,omitzero"`
	SourceURL  string `json:"source_url,omitzero"`
	Headline   string `json:"headline,omitzero"`
	Body       string `json:"body,omitzero"`
	// ClickID is what [Conversion] needs. Ads in Status have none.
	ClickID string `json:"ctwa_clid,omitzero"`
}

// NumberChange says that a customer now has other ids.
type NumberChange struct {
	Previous Customer `json:"previous"`
	New      Customer `json:"new"`
}
