package document

import (
	"strings"
)

// Markdown reads text whose headings start with "#" or are underlined. Other marks stay
// as they are, since a model reads them well.
func Markdown(text string) (Document, error) { return readLines("markdown", text) }

func readLines(format, text string) (Document, error) {
	if len(text) > MaxTextBytes {
		return Document{}, errTooMuchText
	}
	var (
		o      outline
		fenced bool
		first  = true // in its paragraph
	)
	for rest := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text); rest != ""; {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		line = strings.TrimSpace(line)
		next, afterNext, _ := strings.Cut(rest, "\n")
		marks := len(line) - len(strings.TrimLeft(line, "#"))
		opens := first
		first = true
		switch {
		case strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~"):
			fenced = !fenced
		case line == "" || underline(line) > 0:
			o.endParagraph()
		case fenced:
			o.line(line)
		case marks >= 1 && marks <= 6 && strings.HasPrefix(line[marks:], " "):
			o.heading(marks, strings.Trim(strings.TrimSuffix(line[marks:], " "+line[:marks]), " *"))
		case opens && underline(next) > 0:
			o.heading(underline(next), line)
			rest = afterNext
		case opens && format == "text" && inCapitals(line):
			o.heading(capitalsLevel, line)
		default:
			o.line(line)
			first = false
		}
	}
	return o.document(format)
}

// underline gives the level of the heading that a line would underline, or 0.
func underline(line string) int {
	switch line = strings.TrimSpace(line); {
	case len(line) < 3:
		return 0
	case strings.Trim(line, "=") == "":
		return 1
	case strings.Trim(line, "-") == "":
		return 2
	}
	return 0
}
