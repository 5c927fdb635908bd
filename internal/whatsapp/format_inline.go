package whatsapp

import (
	"bytes"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// style is what surrounds an inline node.
type style struct {
	lines *text.Segments
	bold  bool
}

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
		value := string(util.UnescapePunctuations(node.Value(f.source)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			value += f.lineBreak(node.Segment.Stop, s.lines)
		}
		return value
	case *ast.CodeSpan:
		// The node's children leave out the backticks and the space inside them.
		rest := f.source[node.Pos():]
		ticks := rest[:len(rest)-len(bytes.TrimLeft(rest, "`"))]
		end := len(ticks)
		if last, ok := node.LastChild().(*ast.Text); ok {
			end = last.Segment.Stop - node.Pos()
		}
		return string(rest[:end+bytes.Index(rest[end:], ticks)+len(ticks)])
	case *ast.Emphasis:
		return f.emphasis(node, s)
	case *extast.Strikethrough:
		return wrap("~", f.inlines(node, s))
	case *ast.Link:
		return link(f.inlines(node, s), string(node.Destination))
	case *ast.Image:
		return link(f.inlines(node, s), string(node.Destination))
	}
	return f.inlines(node, s)
}

// lineBreak returns the source from a line's last text to the next line's
// first, which holds the indentation and the marks of a quote.
func (f *formatter) lineBreak(from int, lines *text.Segments) string {
	next := sort.Search(lines.Len(), func(i int) bool { return lines.At(i).Stop > from }) + 1
	if next >= lines.Len() {
		return string(f.source[from:max(from, lines.At(lines.Len()-1).Stop)])
	}
	return strings.TrimPrefix(string(f.source[from:lines.At(next).Start]), `\`)
}

func (f *formatter) emphasis(node *ast.Emphasis, s style) string {
	if before, ok := node.PreviousSibling().(*ast.Text); ok && !before.SoftLineBreak() && !before.HardLineBreak() {
		// Inside a word, as in 2*3*4, asterisks are not formatting.
		if r, _ := utf8.DecodeLastRune(before.Value(f.source)); unicode.IsLetter(r) || unicode.IsDigit(r) {
			stars := strings.Repeat("*", node.Level)
			return stars + f.inlines(node, s) + stars
		}
	}
	switch {
	case node.Level == 1:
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
