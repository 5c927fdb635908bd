package document

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// wrapsFrom is the length, in bytes, under which a line was ended on purpose.
const wrapsFrom = 35

type pdfLine struct {
	text string
	font
}

type font struct {
	size int // in points
	bold bool
}

// outlinePDF takes for headings the lines that are larger than most of the text, or bold where it is not.
func outlinePDF(pages [][]pdfLine) (Document, error) {
	used, blank := map[font]int{{}: 0}, 0
	for _, lines := range pages {
		if !slices.ContainsFunc(lines, func(l pdfLine) bool { return strings.ContainsFunc(l.text, unicode.IsLetter) }) {
			blank++
		}
		for _, line := range lines {
			used[line.font] += len(line.text)
		}
	}
	if blank == len(pages) {
		return Document{}, refuse(Scanned, "the PDF has only pictures of text, as a scan does; run it through OCR or upload the original")
	}
	body := slices.MaxFunc(slices.Collect(maps.Keys(used)), func(a, b font) int { return cmp.Or(used[a]-used[b], b.size-a.size) })

	var o outline
	for n, lines := range pages {
		o.turnTo(n + 1)
		for _, line := range unwrap(lines) {
			switch {
			case line.size*100 >= body.size*115 && line.size > body.size:
				o.heading(1+body.size*8/line.size, line.text)
			case line.bold && !body.bold && len(line.text) <= 80 && !strings.HasSuffix(clean(line.text), "."):
				o.heading(boldLevel, line.text)
			default:
				o.line(line.text)
			}
		}
	}
	read, err := o.document("pdf")
	read.BlankPages = blank
	return read, err
}

// unwrap joins a long line to the next when that goes on in lower case. Lists and tables keep their lines.
func unwrap(lines []pdfLine) (joined []pdfLine) {
	for _, line := range lines {
		last := len(joined) - 1
		first, _ := utf8.DecodeRuneInString(line.text)
		if last >= 0 && unicode.IsLower(first) && joined[last].font == line.font &&
			len(joined[last].text) > wrapsFrom && len(joined[last].text) < passageBytes {
			joined[last].text += " " + line.text
		} else {
			joined = append(joined, line)
		}
	}
	return joined
}
