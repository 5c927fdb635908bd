package whatsapp

import (
	"bytes"
	"regexp"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	extast "github.com/yuin/goldmark/v2/extension/ast"
	"github.com/yuin/goldmark/v2/text"
)

// style is what surrounds an inline node.
type style struct {
	lines []text.Segment
	bold  bool
}

// escaped is all that is decoded: in a chat, &copy; is meant as written.
var escaped = regexp.MustCompile(`\\([[:punct:]])`)

func (f *formatter) inlines(parent ast.Node, s style) string {
	var out strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		out.WriteString(f.inline(node, s))
	}
	return out.String()
}

func (f *formatter) inline(node ast.Node, s style) string {
	switch node := node.(type) {
	case *ast.Text:
		value := escaped.ReplaceAllString(node.Value.Str(f.source), "$1")
		if node.SoftLineBreak() || node.HardLineBreak() {
			value += f.lineBreak(node.Value.Index().Stop, s.lines)
		}
		return value
	case *ast.CodeSpan:
		// The node leaves out the backticks, which are as many before it as after.
		lines := node.Value.Indices()
		last := lines[len(lines)-1].Stop
		closing := f.source[last+bytes.IndexByte(f.source[last:], '`'):]
		after := bytes.TrimLeft(closing, "`")
		return string(f.source[lines[0].Start-(len(closing)-len(after)) : len(f.source)-len(after)])
	case *ast.Emphasis:
		return f.emphasis(node, "*", s)
	case *ast.Strong:
		return f.emphasis(node, "**", s)
	case *extast.Strikethrough:
		return wrap("~", f.inlines(node, s))
	case *ast.Link:
		return link(f.inlines(node, s), node.Destination.Str(f.source))
	case *ast.Image:
		return link(f.inlines(node, s), node.Destination.Str(f.source))
	}
	return f.inlines(node, s)
}

// lineBreak returns the source from a line's last text to the next line's
// first, which holds the indentation and the marks of a quote.
func (f *formatter) lineBreak(from int, lines []text.Segment) string {
	next := sort.Search(len(lines), func(i int) bool { return lines[i].Stop > from }) + 1
	if next >= len(lines) {
		return string(f.source[from:max(from, lines[len(lines)-1].Stop)])
	}
	return strings.TrimPrefix(string(f.source[from:lines[next].Start]), `\`)
}

func (f *formatter) emphasis(node ast.Node, stars string, s style) string {
	if before, ok := node.PreviousSibling().(*ast.Text); ok && !before.SoftLineBreak() && !before.HardLineBreak() {
		// Inside a word, as in 2*3*4, asterisks are not formatting.
		if r, _ := utf8.DecodeLastRune(before.Value.Bytes(f.source)); unicode.IsLetter(r) || unicode.IsDigit(r) {
			return stars + f.inlines(node, s) + stars
		}
	}
	switch {
	case stars == "*":
		return wrap("_", f.inlines(node, s))
	case s.bold:
		return f.inlines(node, s)
	}
	s.bold = true
	return wrap("*", f.inlines(node, s))
}

// wrap formats text, unless it holds a Pix code: the markers would be copied with it.
func wrap(marker, text string) string {
	if text == "" || strings.Contains(text, pixMark) {
		return text
	}
	return marker + text + marker
}

func link(label, destination string) string {
	if !strings.ContainsAny(destination, ".:"+literalMark) { // not an address, as in list[0](x)
		return "[" + label + "](" + destination + ")"
	}
	destination = strings.TrimPrefix(strings.TrimPrefix(destination, "mailto:"), "tel:")
	if label == destination {
		return destination
	}
	return join(": ", label, destination)
}
