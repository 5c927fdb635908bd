package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/sandbox"
)

const maxBubbleColumns = 64

// bubble is an element laid out as WhatsApp would show it.
type bubble struct {
	title string
	// parts are drawn with a rule between them.
	parts [][]span
	// copy goes below the frame and unbroken, so that it can be selected or clicked.
	copy string
}

// layOut numbers the element's options from first.
func layOut(e elements.Element, first int) bubble {
	var b bubble
	body := []span{{bold, e.Header}, {normal, e.Text}, {faint, e.Footer}}
	switch e.Type {
	case elements.TypeText:
		b.add(body...)
	case elements.TypeList, elements.TypeButtons:
		b.title = cmp.Or(e.Button, "Buttons")
		b.add(body...)
		var options []span
		for i, option := range sandbox.OptionsOf(e) {
			options = append(options, span{cyan, fmt.Sprintf("[%d] %s  %s", first+i, option.Title, option.Description)})
		}
		b.add(options...)
	case elements.TypePix:
		b.title, b.copy = "Pix", e.Code
		b.add(body...)
		var bill []span
		for _, item := range e.Items {
			bill = append(bill, span{normal, fmt.Sprintf("%d × %s, %s", item.Quantity, item.Name, item.Amount)})
		}
		b.add(append(bill, span{bold, "Total " + e.Amount.String()}, span{faint, e.MerchantName + " · " + e.Key})...)
		b.add(span{cyan, "Copy Pix code ↓"})
	case elements.TypeMedia:
		b.title, b.copy = strings.ToUpper(e.Kind[:1])+e.Kind[1:], e.URL
		b.add(span{bold, e.Filename}, span{normal, e.Caption})
	case elements.TypeLink:
		b.title, b.copy = "Link", e.URL
		b.add(body...)
		b.add(span{cyan, e.Label + " ↓"})
	default:
		b.add(span{normal, e.Summary()})
	}
	return b
}

// add appends a part, less its empty spans.
func (b *bubble) add(spans ...span) {
	if spans = slices.DeleteFunc(spans, func(s span) bool { return s.text == "" }); len(spans) > 0 {
		b.parts = append(b.parts, spans)
	}
}

func (s *screen) bubble(b bubble) {
	if b.title != "" {
		b.title = " " + b.title + " "
	}
	inner := width(b.title)
	parts := make([][]span, len(b.parts))
	for i, part := range b.parts {
		for _, text := range part {
			for _, line := range wrap(text.text, min(s.columns-6, maxBubbleColumns)) {
				parts[i], inner = append(parts[i], span{text.style, line}), max(inner, width(line))
			}
		}
	}
	rule := strings.Repeat("─", inner+2)
	s.line(span{green, "  ╭─"}, span{bold, b.title}, span{green, strings.Repeat("─", inner+1-width(b.title)) + "╮"})
	for i, part := range parts {
		if i > 0 {
			s.line(span{green, "  ├" + rule + "┤"})
		}
		for _, line := range part {
			s.line(span{green, "  │ "}, line, span{green, strings.Repeat(" ", inner-width(line.text)) + " │"})
		}
	}
	s.line(span{green, "  ╰" + rule + "╯"})
	if b.copy != "" {
		s.line(span{faint, "    " + b.copy})
	}
}
