package terminal

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/turns"
)

func TestTextCannotControlTheTerminal(t *testing.T) {
	t.Parallel()
	const hostile = "a\x1b[2J\x1b]0;title\a\u009b1m\x9b\r\b\u202eb"
	var out strings.Builder
	s := newScreen(&out)
	s.call(turns.Call{Name: hostile, ModelArguments: hostile, Result: hostile, Status: "ok"})
	s.bubble(layOut(elements.Element{Type: elements.TypeLink, Text: hostile, Label: hostile, URL: hostile}, 1))
	s.bubble(layOut(elements.Element{Type: elements.TypeList, Button: hostile, Rows: []elements.Row{{Title: hostile}}}, 1))
	if strings.ContainsFunc(out.String(), func(r rune) bool { return unicode.IsControl(r) && r != '\n' || r == '\u202e' }) {
		t.Errorf("a control character got through: %q", out.String())
	}
}

func TestWrapKeepsTheTextWithinTheColumns(t *testing.T) {
	t.Parallel()
	squeeze := func(text string) string { return strings.Join(strings.Fields(text), "") }
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("ab ã\n\t🚲界"))).Draw(t, "text")
		columns := rapid.IntRange(2, 20).Draw(t, "columns")
		lines := wrap(text, columns)
		for _, line := range lines {
			if width(line) > columns {
				t.Fatalf("%q is wider than %d", line, columns)
			}
		}
		if squeeze(strings.Join(lines, "")) != squeeze(text) {
			t.Fatalf("the text became %q", lines)
		}
	})
}
