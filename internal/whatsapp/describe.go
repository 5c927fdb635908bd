package whatsapp

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Describe returns the message as a model should read it. Plain text is
// unchanged. Anything else is explained in bracketed lines, in which the
// customer's words are quoted, followed by the text that came with it.
func (c Content) Describe() string {
	var lines []string
	note := func(text string) { lines = append(lines, "["+text+"]") }
	if ad := c.Referral; ad != nil {
		note("Came from a click on the business's " + cmp.Or(ad.SourceType, "ad") +
			details("headline", ad.Headline, "text", ad.Body, "id", ad.SourceID))
	}
	if c.Forwarded {
		note("Forwarded")
	}
	if c.ProductID != "" {
		note(fmt.Sprintf("About catalog product %q", c.ProductID))
	}
	if c.Kind != KindText {
		note(c.meaning())
	}
	if c.Transcript != "" {
		lines = append(lines, c.Transcript)
	}
	if len(lines) == 0 {
		return c.Text
	}
	if c.Text != "" {
		lines = append(lines, c.Text)
	}
	return strings.Join(lines, "\n")
}

func (c Content) meaning() string {
	switch {
	case c.Choice != nil:
		return "Tapped an option" + details("title", c.Choice.Title, "id", c.Choice.ID, "description", c.Choice.Description)
	case c.Media != nil:
		return c.mediaMeaning()
	case c.Location != nil:
		l := c.Location
		return fmt.Sprintf("Shared the location %v, %v", l.Latitude, l.Longitude) + details("name", l.Name, "address", l.Address, "url", l.URL)
	case c.Order != nil:
		return c.Order.meaning()
	case len(c.Contacts) > 0:
		cards := make([]string, len(c.Contacts))
		for i, card := range c.Contacts {
			cards[i] = card.meaning()
		}
		return "Shared " + strings.Join(cards, "; ")
	case c.Kind == KindForm:
		var answers []string
		for _, field := range slices.Sorted(maps.Keys(c.Form)) {
			answers = append(answers, strconv.Quote(field), c.Form[field])
		}
		return "Submitted a form" + details(answers...)
	case c.Kind == KindReaction && c.Text == "":
		return "Removed a reaction"
	case c.Kind == KindReaction:
		return "Reacted to a message"
	case c.Kind == KindEdit:
		return "Edited an earlier message"
	case c.Kind == KindRevoke:
		return "Deleted an earlier message"
	case c.NumberChange != nil:
		return "Changed phone number"
	case c.Kind == KindSystem:
		return "Notice from WhatsApp"
	case c.Unsupported == string(KindEdit): // all that a number without the phone app is told
		return "Edited an earlier message, but WhatsApp did not say which or deliver the new text"
	case c.ErrorCode == codeMediaUnavailable:
		return "Sent a file that WhatsApp could not deliver, perhaps for its size"
	case c.ErrorCode == codeContentUnavailable:
		return "Sent a message whose content WhatsApp did not deliver"
	}
	return "Sent something that cannot be read here" + details("type", c.Unsupported)
}

func (c Content) mediaMeaning() string {
	what := "a " + string(c.Kind)
	switch {
	case c.Media.Voice:
		what = "a voice note"
	case c.Kind == KindAudio:
		what = "an audio file"
	case c.Kind == KindImage:
		what = "an image"
	}
	switch {
	case c.Transcript != "":
		what += ", transcribed below"
	case c.Kind == KindAudio:
		what += " that could not be transcribed"
	}
	return "Sent " + what + details("name", c.Media.Filename)
}

func (card ContactCard) meaning() string {
	whose := "a contact card"
	if card.Own {
		whose = "their own contact card"
	}
	return whose + details("name", card.Name, "phone", strings.Join(card.Phones, ", "),
		"email", strings.Join(card.Emails, ", "), "organization", card.Organization)
}

func (o Order) meaning() string {
	var lines []string
	var total int64
	var currency string // a catalog has only one
	for _, item := range o.Items {
		lines = append(lines, fmt.Sprintf("%d x product %q at %s", item.Quantity, item.ProductID, money(item.PriceCents, item.Currency)))
		total += item.Quantity * item.PriceCents
		currency = item.Currency
	}
	return "Sent a cart: " + strings.Join(lines, ", ") + "; total " + money(total, currency)
}

func money(cents int64, currency string) string {
	return strings.TrimSpace(fmt.Sprintf("%.2f %s", float64(cents)/100, currency))
}

// details formats label and value pairs as `: label "value", ...`, leaving out empty values.
func details(pairs ...string) string {
	var parts []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			parts = append(parts, pair[0]+" "+strconv.Quote(pair[1]))
		}
	}
	if parts == nil {
		return ""
	}
	return ": " + strings.Join(parts, ", ")
}
