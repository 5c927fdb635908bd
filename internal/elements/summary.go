package elements

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Summary renders the element as plain text, for history, search and the
// terminal. It leaves out a Pix code, so that a model cannot retype one.
func (e Element) Summary() string {
	lines := []string{e.Header, e.Text}
	switch e.Type {
	case TypeButtons:
		lines = append(lines, summarizeButtons(e.Buttons))
	case TypeList:
		lines = append(lines, "["+e.Button+"]", summarizeRows(e.Rows))
		for _, section := range e.Sections {
			lines = append(lines, section.Title, summarizeRows(section.Rows))
		}
	case TypeCarousel:
		for _, card := range e.Cards {
			about := cmp.Or(strings.ReplaceAll(card.Text, "\n", " "), card.Image, card.Video)
			lines = append(lines, join(" ", "-", about, summarizeLink(card.Label, card.URL), summarizeButtons(card.Buttons)))
		}
	case TypeMedia:
		lines = append(lines, e.Caption, summarizeLink(join(": ", e.Kind, e.Filename), e.URL))
	case TypeLink:
		lines = append(lines, summarizeLink(e.Label, e.URL))
	case TypeLocation:
		lines = append(lines, e.Name, e.Address)
		if e.Latitude != nil && e.Longitude != nil {
			lines = append(lines, fmt.Sprintf("[location: %v, %v]", *e.Latitude, *e.Longitude))
		}
	case TypeContact:
		lines = append(lines, "[contact: "+join(", ", e.Name, e.Organization, e.Phone, e.Email)+"]")
	case TypePix:
		for _, item := range e.Items {
			lines = append(lines, fmt.Sprintf("- %d x %s, %s", item.Quantity, item.Name, item.Amount))
		}
		lines = append(lines, "[Pix: "+join(", ", e.Amount.String(), e.MerchantName, e.Reference)+"]")
	case TypeTemplate:
		values := slices.Concat(e.HeaderParameters, e.Parameters).values()
		lines = append(lines, join(" ", "[template: "+e.Name+"]", join(", ", values...)))
	}
	return join("\n", append(lines, e.Footer)...)
}

func summarizeButtons(buttons []Button) string {
	titles := make([]string, len(buttons))
	for i, button := range buttons {
		titles[i] = "[" + button.Title + "]"
	}
	return join(" ", titles...)
}

func summarizeRows(rows []Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = "- " + join(": ", row.Title, row.Description)
	}
	return join("\n", lines...)
}

func summarizeLink(label, url string) string {
	if url == "" && label == "" {
		return ""
	}
	return join(" ", "["+label+"]", url)
}

// join skips empty parts.
func join(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
