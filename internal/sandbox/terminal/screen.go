package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"
)

// style is an SGR parameter.
type style string

const (
	normal style = ""
	bold   style = "1"
	faint  style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
	cyan   style = "36"
)

const (
	minColumns = 30
	maxColumns = 100
)

// span is text in one style. It may come from a tool or a model.
type span struct {
	style style
	text  string
}

// screen draws spans, none of which can control the terminal.
type screen struct {
	out io.Writer
	// live means a terminal that can redraw a line.
	live, colour bool
	columns      int
}

func newScreen(out io.Writer) *screen {
	s := &screen{out: out, columns: maxColumns}
	if fd, ok := terminalOf(out); ok && os.Getenv("TERM") != "dumb" {
		s.live, s.colour = true, os.Getenv("NO_COLOR") == ""
		if columns, _, _ := term.GetSize(fd); columns > 0 {
			s.columns = min(max(columns-1, minColumns), maxColumns)
		}
	}
	return s
}

func terminalOf(stream any) (fd int, ok bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	return int(file.Fd()), term.IsTerminal(int(file.Fd()))
}

func (s *screen) paint(spans ...span) string {
	var line strings.Builder
	for _, span := range spans {
		if s.colour && span.style != normal {
			fmt.Fprintf(&line, "\x1b[%sm%s\x1b[0m", span.style, Printable(span.text))
		} else {
			line.WriteString(Printable(span.text))
		}
	}
	return line.String()
}

func (s *screen) line(spans ...span) { fmt.Fprintln(s.out, s.paint(spans...)) }

// paragraph wraps text under a label, which shows on the first line only.
func (s *screen) paragraph(label, text span) {
	indent := width(label.text)
	for _, line := range wrap(text.text, s.columns-indent) {
		s.line(label, span{text.style, line})
		label.text = strings.Repeat(" ", indent)
	}
}

// status shows text on the current line until the function that it returns is called.
func (s *screen) status(text string) (erase func()) {
	if !s.live {
		return func() {}
	}
	fmt.Fprint(s.out, s.paint(span{faint, text}))
	return func() { fmt.Fprint(s.out, "\r\x1b[K") }
}

// Printable replaces what could move the cursor, start an escape sequence or reorder a line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func width(text string) int { return uniseg.StringWidth(Printable(text)) }

// wrap breaks text into lines of at most columns: at spaces, and inside a word only if it is too long.
func wrap(text string, columns int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		line, used := "", 0
		flush := func() { lines, line, used = append(lines, strings.TrimRight(line, " ")), "", 0 }
		for word := range strings.SplitAfterSeq(Printable(paragraph), " ") {
			if size := width(strings.TrimRight(word, " ")); used+size > columns && size > 0 && size <= columns {
				flush()
			}
			for graphemes := uniseg.NewGraphemes(word); graphemes.Next(); {
				if used+graphemes.Width() > columns && graphemes.Str() != " " {
					flush()
				}
				line, used = line+graphemes.Str(), used+graphemes.Width()
			}
		}
		flush()
	}
	return lines
}
