package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	// passageBytes holds a whole answer, and keeps five passages to some 1,200 tokens.
	passageBytes = 900
	headingBytes = 160
	// The levels of lines that only look like headings, below all that are marked as one.
	capitalsLevel = 10
	boldLevel     = 11
)

// outline gathers headings and lines into passages.
type outline struct {
	passages []Passage
	open     []heading
	page     int
	body     strings.Builder
	size     int
}

type heading struct {
	level, page int
	text        string
	used        bool
}

func (o *outline) full() bool { return o.size > MaxTextBytes }

func (o *outline) turnTo(page int) {
	if page != o.page {
		o.flush()
		o.page = page
	}
}

func (o *outline) heading(level int, text string) {
	if text = clean(text); text == "" || len(text) > headingBytes {
		o.line(text)
		return
	}
	o.size += len(text)
	o.closeTo(level)
	o.open = append(o.open, heading{level: level, page: o.page, text: text})
}

// closeTo ends the sections of a level and below. A heading with nothing under it, as
// a flyer's large prices are, is kept as text.
func (o *outline) closeTo(level int) {
	for last := len(o.open) - 1; last >= 0 && o.open[last].level >= level; last-- {
		o.flush()
		closed := o.open[last]
		if o.open = o.open[:last]; !closed.used {
			o.emit(closed.page, closed.text)
		}
	}
	o.flush()
}

func (o *outline) line(text string) {
	if text = clean(text); text == "" {
		return
	}
	o.size += len(text)
	o.body.WriteString(text)
	o.body.WriteByte('\n')
}

func (o *outline) endParagraph() {
	if text := o.body.String(); text != "" && !strings.HasSuffix(text, "\n\n") {
		o.body.WriteByte('\n')
	}
}

func (o *outline) flush() {
	for rest := strings.TrimSpace(o.body.String()); rest != ""; {
		end := cut(rest)
		o.emit(o.page, strings.TrimSpace(rest[:end]))
		rest = strings.TrimSpace(rest[end:])
	}
	o.body.Reset()
}

func (o *outline) emit(page int, text string) {
	path := make([]string, len(o.open))
	for i := range o.open {
		path[i], o.open[i].used = o.open[i].text, true
	}
	passage := Passage{Heading: strings.Join(path[max(0, len(path)-3):], " › "), Page: page, Text: text}
	if n := len(o.passages); n > 0 {
		if last := &o.passages[n-1]; last.Heading == passage.Heading && last.Page == page && len(last.Text)+len(text) < passageBytes {
			last.Text += "\n" + text
			return
		}
	}
	o.passages = append(o.passages, passage)
}

func (o *outline) document(format string) (Document, error) {
	if o.full() {
		return Document{}, errTooMuchText
	}
	if o.closeTo(0); len(o.passages) == 0 {
		return Document{}, refuse(Empty, "the file has no text")
	}
	return Document{Format: format, Passages: o.passages}, nil
}

// cut says where text's first passage ends: after a paragraph if it can, else a sentence, a line or a word.
func cut(text string) int {
	if len(text) <= passageBytes {
		return len(text)
	}
	for _, gap := range []string{"\n\n", ".\n", ". ", "\n", " "} {
		if i := strings.LastIndex(text[:passageBytes], gap); i > passageBytes/3 {
			return i + len(gap)
		}
	}
	return len(strings.TrimSuffix(plain.Clip(text, passageBytes), "…"))
}

// clean leaves single spaces, and nothing that cannot be seen.
func clean(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || r == '\u00ad' || r == '\u200b' || r == '\ufeff' || r == utf8.RuneError {
			return -1
		}
		return r
	}, text)), " ")
}

// inCapitals reports whether a line is a heading as people type one with no styles at hand.
func inCapitals(line string) bool {
	letters := 0
	for _, r := range line {
		if unicode.IsLower(r) || r == '$' || r == '|' {
			return false
		}
		if unicode.IsUpper(r) {
			letters++
		}
	}
	return letters >= 4 && len(line) <= 80 && letters > len(line)/2
}
