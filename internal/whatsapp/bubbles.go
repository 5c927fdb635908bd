package whatsapp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/elements"
)

// Bubbles returns what e becomes, one element for each WhatsApp message: long
// text is split, a Pix with no key is its [Fallback], and the rest is itself.
func Bubbles(e elements.Element) []elements.Element {
	switch {
	case e.Type == elements.TypeText && len(e.Text) > maxTextLength:
		return texts(e.Text)
	case e.Type == elements.TypePix && e.Key == "":
		return Fallback(e)
	}
	return []elements.Element{e}
}

// Fallback returns the text messages to send when Meta refuses e, or nil for a
// text or a template. They add no words of their own, so they suit any language.
func Fallback(e elements.Element) []elements.Element {
	switch e.Type {
	case elements.TypePix:
		// WhatsApp copies a whole message, so the code stands alone in its own.
		return append(texts(e.Text), elements.Text(e.Code))
	case elements.TypePaid:
		return texts(e.Text)
	case elements.TypeButtons:
		return framed(e, buttonLines(e.Buttons))
	case elements.TypeLink:
		return framed(e, join(": ", e.Label, e.URL))
	case elements.TypeList:
		var parts []string
		for _, section := range sections(e) {
			lines := []string{bold(section.Title)}
			for _, row := range section.Rows {
				lines = append(lines, "- "+join(": ", row.Title, row.Description))
			}
			parts = append(parts, join("\n", lines...))
		}
		return framed(e, parts...)
	case elements.TypeCarousel:
		var parts []string
		for _, card := range e.Cards {
			link := join(": ", card.Label, card.URL)
			parts = append(parts, join("\n", card.Text, cmp.Or(link, card.Image, card.Video), buttonLines(card.Buttons)))
		}
		return framed(e, parts...)
	case elements.TypeMedia:
		return texts(join("\n", cmp.Or(e.Caption, e.Filename), e.URL))
	case elements.TypeLocation:
		var link string
		if e.Latitude != nil && e.Longitude != nil {
			link = fmt.Sprintf("https://maps.google.com/?q=%.6f,%.6f", *e.Latitude, *e.Longitude)
		}
		return texts(join("\n", e.Name, e.Address, link))
	case elements.TypeContact:
		return texts(join("\n", e.Name, e.Organization, e.Phone, e.Email))
	}
	return nil
}

func framed(e elements.Element, parts ...string) []elements.Element {
	return texts(join("\n\n", bold(e.Header), e.Text, join("\n\n", parts...), e.Footer))
}

func buttonLines(buttons []elements.Button) string {
	var lines []string
	for _, button := range buttons {
		lines = append(lines, "- "+button.Title)
	}
	return join("\n", lines...)
}

func texts(text string) (all []elements.Element) {
	for _, part := range split(text, maxTextLength) {
		all = append(all, elements.Text(part))
	}
	return all
}

func bold(text string) string {
	if text == "" {
		return ""
	}
	return "*" + text + "*"
}

// join is strings.Join without the empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
