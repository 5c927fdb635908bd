package pages

import (
	"bytes"
	"slices"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/prosahq/prosa/internal/fault"
)

// A table's short rows are padded, so its HTML grows as rows times columns.
const (
	maxLines   = 1000
	maxColumns = 30
)

// maxHTMLBytes stops a long link that is defined once and used thousands of times.
const maxHTMLBytes = 1 << 20

// markdown has no parser for HTML, which therefore stays text.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	readsHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), readsHTML)...),
			parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), readsHTML)...),
			parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...))),
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(html.WithHardWraps()))
})

// render gives HTML that runs nothing, loads nothing, and has no relative link, which would lead into the panel.
func render(written string) (string, error) {
	lines := strings.Split(written, "\n")
	if len(lines) > maxLines || slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, "|") > maxColumns+1 }) {
		return "", fault.Invalid("markdown", "limit %d lines, and %d columns in a table", maxLines, maxColumns)
	}
	source := []byte(written)
	document := markdown().Parser().Parse(text.NewReader(source))
	disarm(document, source)
	var page strings.Builder
	if err := markdown().Renderer().Render(&page, source, document); err != nil {
		return "", err
	}
	if page.Len() > maxHTMLBytes {
		return "", fault.Invalid("markdown", "makes a page of over %d MB", maxHTMLBytes>>20)
	}
	// A wide table scrolls by itself. These tags cannot come from the text, whose brackets are escaped.
	return strings.NewReplacer("<table>", `<div class="table" tabindex="0"><table>`, "</table>", "</table></div>").Replace(page.String()), nil
}

// disarm leaves only the text of images and of links that are not allowed.
func disarm(parent ast.Node, source []byte) {
	var next ast.Node
	for node := parent.FirstChild(); node != nil; node = next {
		next = node.NextSibling()
		disarm(node, source)
		switch node := node.(type) {
		case *ast.Heading:
			node.Level = max(node.Level, 2) // the title is the first
		case *ast.Image:
			unwrap(node)
		case *ast.Link:
			if !allowed(node.Destination) {
				unwrap(node)
			}
		case *ast.AutoLink:
			if node.AutoLinkType == ast.AutoLinkURL && !allowed(node.URL(source)) {
				parent.ReplaceChild(parent, node, ast.NewString(node.Label(source)))
			}
		}
	}
}

func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(parent, node, node.FirstChild())
	}
	parent.RemoveChild(parent, node)
}

func allowed(address []byte) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:", "tel:"}, func(start string) bool {
		return bytes.HasPrefix(bytes.ToLower(address), []byte(start))
	})
}
