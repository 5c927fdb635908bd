// Package elements defines the messages that a tool can ask Prosa to send (text,
// buttons, a Pix charge and so on) and reads them from what people type. It
// holds plain values and does no I/O.
package elements

// The values of [Element.Type].
const (
	TypeText     = "text"
	TypeButtons  = "buttons"
	TypeList     = "list"
	TypeCarousel = "carousel"
	TypeMedia    = "media"
	TypeLink     = "link"
	TypeLocation = "location"
	TypeContact  = "contact"
	TypePix      = "pix"
	TypeTemplate = "template"
	// TypePaid shows the Pix with Meta's Reference as paid. Only Prosa makes one.
	TypePaid = "paid"
)

// The values of [Element.Kind] and [Media.Kind].
const (
	KindImage    = "image"
	KindVideo    = "video"
	KindAudio    = "audio"
	KindDocument = "document"
	KindSticker  = "sticker"
)

// Element is one message to a customer. Type says which fields are in use. One
// that [Parse] returned without problems is within WhatsApp's limits, except
// that a text element may need splitting.
type Element struct {
	Type string `json:"type"`

	// Text is the body of a text, buttons, list, carousel, link or pix element.
	Text string `json:"text,omitzero"`
	// Header and Footer are lines of text around a buttons, list or link element.
	Header string `json:"header,omitzero"`
	Footer string `json:"footer,omitzero"`

	Buttons []Button `json:"buttons,omitzero"`

	// Button labels the control that opens a list, which has either Rows or Sections.
	Button   string    `json:"button,omitzero"`
	Rows     []Row     `json:"rows,omitzero"`
	Sections []Section `json:"sections,omitzero"`

	Cards []Card `json:"cards,omitzero"`

	// URL is the file of a media element or the target of a link.
	URL      string `json:"url,omitzero"`
	Label    string `json:"label,omitzero"`
	Kind     string `json:"kind,omitzero"`
	Caption  string `json:"caption,omitzero"`
	Filename string `json:"filename,omitzero"`

	// Name names a location, a contact or a template.
	Name string `json:"name,omitzero"`

	// Latitude and Longitude are pointers because zero is a place.
	Latitude  *float64 `json:"latitude,omitzero"`
	Longitude *float64 `json:"longitude,omitzero"`
	Address   string   `json:"address,omitzero"`

	// Phone is digits, after a "+" if the tool wrote one.
	Phone        string `json:"phone,omitzero"`
	Email        string `json:"email,omitzero"`
	Organization string `json:"organization,omitzero"`

	// Code is a Pix BR Code ("copia e cola"), to be passed on untouched.
	Code   string   `json:"code,omitzero"`
	Amount Centavos `json:"amount,omitzero"`
	// Reference holds only the characters that Meta allows. It may be empty, and
	// it may repeat: the sender makes it unique.
	Reference    string `json:"reference,omitzero"`
	MerchantName string `json:"merchant_name,omitzero"`
	// Key is empty when nobody knows it; the bare code is then sent as text.
	// Otherwise KeyType and MerchantName are set too.
	Key     string `json:"key,omitzero"`
	KeyType string `json:"key_type,omitzero"`
	// Items, if there are any, add up to Amount exactly.
	Items []Item `json:"items,omitzero"`

	Language string `json:"language,omitzero"`
	// Parameters fill a template's body. Its header takes HeaderParameters or HeaderMedia.
	Parameters       Parameters        `json:"parameters,omitzero"`
	HeaderParameters Parameters        `json:"header_parameters,omitzero"`
	HeaderMedia      *Media            `json:"header_media,omitzero"`
	ButtonParameters []ButtonParameter `json:"button_parameters,omitzero"`
}

// Text returns a text element.
func Text(text string) Element { return Element{Type: TypeText, Text: text} }

// Button is a quick reply. A tap comes back with its ID and Title.
type Button struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// Row is one choice in a list.
type Row struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description,omitzero"`
}

// Section groups a list's rows. A list's only section may have no Title.
type Section struct {
	Title string `json:"title,omitzero"`
	Rows  []Row  `json:"rows"`
}

// Card is one panel of a carousel: Image or Video, then URL and Label or Buttons.
type Card struct {
	Image   string   `json:"image,omitzero"`
	Video   string   `json:"video,omitzero"`
	Text    string   `json:"text,omitzero"`
	URL     string   `json:"url,omitzero"`
	Label   string   `json:"label,omitzero"`
	Buttons []Button `json:"buttons,omitzero"`
}

// Item is a line of a Pix charge. Amount is the price of one unit.
type Item struct {
	Name     string   `json:"name"`
	Amount   Centavos `json:"amount"`
	Quantity int      `json:"quantity"`
}

// Media is the image, video or document in a template's header.
type Media struct {
	Kind     string `json:"kind"`
	URL      string `json:"url"`
	Filename string `json:"filename,omitzero"`
}

// The values of [ButtonParameter.Type], which are Meta's sub_type.
const (
	ButtonURL        = "url"
	ButtonQuickReply = "quick_reply"
	ButtonCopyCode   = "copy_code"
)

// ButtonParameter fills the template button at Index, counted from 0. Value is
// the variable part of a URL, the payload of a quick reply or the code to copy.
type ButtonParameter struct {
	Index int    `json:"index"`
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Problem says why something cannot be used.
type Problem struct {
	// Path locates the value, as in "send.rows[2].title".
	Path    string `json:"path"`
	Message string `json:"message"`
}

// String gives "send.rows[2].title: 27 characters, limit 24".
func (p Problem) String() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// Length counts UTF-16 units, so most emoji count as two. Meta does not say how
// it counts characters, and this is never below the number of code points.
func Length(text string) int {
	units := 0
	for _, r := range text {
		units++
		if r > 0xFFFF {
			units++
		}
	}
	return units
}
