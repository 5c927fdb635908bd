package elements

import "strings"

// WhatsApp's limits on interactive messages.
const (
	maxBody           = 1024
	maxHeader         = 60
	maxFooter         = 60
	maxLabel          = 20
	maxButtons        = 3
	maxButtonID       = 256
	maxRows           = 10
	maxRowID          = 200
	maxRowTitle       = 24
	maxRowDescription = 72
	maxSectionTitle   = 24
	minCards          = 2
	maxCards          = 10
	maxCardText       = 160
	maxCardBreaks     = 2
	maxCardButtons    = 2
)

// readFrame reads the text around the controls of a buttons, list or link element.
func readFrame(v Value) Element {
	return Element{
		Text:   v.Get("text").Text(maxBody),
		Header: v.Get("header").OptionalText(maxHeader),
		Footer: v.Get("footer").OptionalText(maxFooter),
	}
}

func readLink(v Value) Element {
	e := readFrame(v)
	e.URL, e.Label = v.Get("url").url(), v.Get("label").Text(maxLabel)
	return e
}

func readButtons(v Value) Element {
	e := readFrame(v)
	e.Buttons = readReplies(v.Get("buttons"), maxButtons, unique{})
	return e
}

func readReplies(list Value, most int, ids unique) []Button {
	titles := unique{}
	return objects(list.List(1, most), func(v Value) Button {
		return Button{ID: ids.text(v.Get("id"), maxButtonID), Title: titles.text(v.Get("title"), maxLabel)}
	})
}

func readList(v Value) Element {
	e := readFrame(v)
	e.Button = v.Get("button").Text(maxLabel)
	rows, sections := v.Get("rows"), v.Get("sections")
	switch {
	case rows.Given() == sections.Given():
		v.Refuse("needs either rows or sections")
	case rows.Given():
		e.Rows = readRows(rows, unique{})
	default:
		e.Sections = readSections(sections)
	}
	return e
}

func readSections(list Value) []Section {
	items, ids, total := list.List(1, maxRows), unique{}, 0
	sections := objects(items, func(v Value) (section Section) {
		if title := v.Get("title"); title.Given() || len(items) > 1 {
			section.Title = title.Text(maxSectionTitle)
		}
		section.Rows = readRows(v.Get("rows"), ids)
		total += len(section.Rows)
		return section
	})
	if total > maxRows {
		list.Refuse("%d rows in all, limit %d", total, maxRows)
	}
	return sections
}

func readRows(list Value, ids unique) []Row {
	return objects(list.List(1, maxRows), func(v Value) Row {
		return Row{
			ID:          ids.text(v.Get("id"), maxRowID),
			Title:       v.Get("title").Text(maxRowTitle),
			Description: v.Get("description").OptionalText(maxRowDescription),
		}
	})
}

func readCarousel(v Value) Element {
	e := Element{Text: v.Get("text").Text(maxBody)}
	ids, before := unique{}, len(*v.Problems)
	items := v.Get("cards").List(minCards, maxCards)
	e.Cards = objects(items, func(v Value) Card { return readCard(v, ids) })
	if len(*v.Problems) > before {
		return e
	}
	for i, card := range e.Cards {
		if len(card.Buttons) != len(e.Cards[0].Buttons) {
			items[i].Refuse("must have the same kind and number of buttons as the first card")
		}
	}
	return e
}

func readCard(v Value, ids unique) Card {
	card := Card{Text: v.Get("text").OptionalText(maxCardText)}
	if breaks := strings.Count(card.Text, "\n"); breaks > maxCardBreaks {
		v.Get("text").Refuse("%d line breaks, limit %d", breaks, maxCardBreaks)
	}
	switch image, video := v.Get("image"), v.Get("video"); {
	case image.Given() == video.Given():
		v.Refuse("needs either image or video")
	case image.Given():
		card.Image = image.url()
	default:
		card.Video = video.url()
	}
	switch link, buttons := v.Get("url"), v.Get("buttons"); {
	case link.Given() == buttons.Given():
		v.Refuse("needs either url and label, or buttons")
	case link.Given():
		card.URL, card.Label = link.url(), v.Get("label").Text(maxLabel)
	default:
		card.Buttons = readReplies(buttons, maxCardButtons, ids)
	}
	return card
}

// unique maps each text seen so far to the path that had it first.
type unique map[string]string

func (u unique) text(v Value, limit int) string {
	text := v.Text(limit)
	u.claim(v, text)
	return text
}

func (u unique) claim(v Value, text string) {
	if first, seen := u[text]; !seen {
		u[text] = v.Path
	} else if text != "" {
		v.Refuse("repeats %s", first)
	}
}
