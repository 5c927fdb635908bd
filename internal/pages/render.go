package pages

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/renderer/html"
	"github.com/yuin/goldmark/v2/util"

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
var markdown = parser.New(
	parser.WithDefaultParsers(false),
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(
		util.Prioritized(parser.NewCodeSpanParser(), 100),
		util.Prioritized(parser.NewLinkParser(), 200),
		util.Prioritized(parser.NewAutoLinkParser(), 300),
		util.Prioritized(parser.NewEmphasisParser(), 500),
	),
	parser.WithParagraphTransformers(util.Prioritized[parser.ParagraphTransformer](parser.LinkReferenceParagraphTransformer, 100)),
	parser.WithExtensions(extension.NewTableParser(), extension.NewStrikethroughParser(), extension.NewLinkifyParser()),
)

var renderer = html.New(html.WithHardWraps(), html.WithExtensions(
	extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
	extension.NewStrikethroughHTMLRenderer(),
))

// render gives HTML that runs nothing, loads nothing, and has no relative link, which would lead into the panel.
func render(written string) (string, error) {
	lines := strings.Split(written, "\n")
	if len(lines) > maxLines || slices.ContainsFunc(lines, func(line string) bool { return strings.Count(line, "|") > maxColumns+1 }) {
		return "", fault.Invalid("markdown", "limit %d lines, and %d columns in a table", maxLines, maxColumns)
	}
	source := []byte(written)
	document := markdown.Parse(source)
	disarm(document, source)
	var page strings.Builder
	if err := renderer.Render(&page, source, document); err != nil {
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
			if !allowed(node.Destination.Value(source)) {
				unwrap(node)
			}
		case *ast.AutoLink:
			if !allowed(node.Destination.Value(source)) {
				parent.ReplaceChild(node, ast.NewText(node.Label))
			}
		}
	}
}

func unwrap(node ast.Node) {
	parent := node.Parent()
	for node.HasChildren() {
		parent.InsertBefore(node, node.FirstChild())
	}
	parent.RemoveChild(node)
}

func allowed(address string) bool {
	return slices.ContainsFunc([]string{"https://", "http://", "mailto:", "tel:"}, func(start string) bool {
		return strings.HasPrefix(strings.ToLower(address), start)
	})
}
