package whatsapp

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"
)

// maxMarkdownBytes is eight full messages. Parsing is quadratic in the worst case.
const maxMarkdownBytes = 32 << 10

// markdownParser leaves out HTML, link definitions and underlined headings,
// which in a chat are nearly always meant as the text that they look like.
var markdownParser = parser.New(
	parser.WithDefaultParsers(false),
	parser.WithBlockParsers(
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
		util.Prioritized(parser.NewEmphasisParser(), 500),
	),
	parser.WithExtensions(extension.NewStrikethroughParser()),
)

// Format turns Markdown into WhatsApp's formatting. URLs, e-mail addresses, Pix
// codes, lists, quotes and line breaks stay as they are, and so does a text of
// more than 32 KiB. Call it once: a single asterisk means italic going in and
// bold coming out.
func Format(markdown string) string {
	if len(markdown) > maxMarkdownBytes || !strings.ContainsAny(markdown, "*_~#[<`\\") && !strings.Contains(markdown, "--") {
		return markdown
	}
	masked, hidden := mask(markdown)
	f := formatter{source: []byte(masked)}
	f.block(markdownParser.Parse(f.source))
	f.out.Write(f.source[f.done:])
	return unmask(f.out.String(), hidden)
}

// While Markdown is parsed, each literal is a number between private-use characters.
const literalMark, pixMark, endMark = "\uE000", "\uE001", "\uE002"

var (
	maskPattern = regexp.MustCompile("[" + literalMark + pixMark + `]\d+` + endMark)
	markPattern = regexp.MustCompile("[" + literalMark + pixMark + "]")
	languageTag = regexp.MustCompile(`^[a-z][a-z0-9+#-]{0,11}$`)
)

func mask(source string) (masked string, hidden map[string]string) {
	hidden = map[string]string{}
	keys := map[string]string{} // equal literals share a key, so that they compare as equal
	hide := func(mark, literal string) string {
		if keys[literal] == "" {
			keys[literal] = mark + strconv.Itoa(len(hidden)) + endMark
			hidden[keys[literal]] = literal
		}
		return keys[literal]
	}
	var out strings.Builder
	plain := func(s string) { // the text may hold the marks themselves
		out.WriteString(markPattern.ReplaceAllStringFunc(s, func(mark string) string { return hide(literalMark, mark) }))
	}
	done := 0
	for _, s := range literals(source) {
		before, mark := source[done:s.start], literalMark
		if s.pix {
			mark = pixMark
		}
		done = s.end
		if strings.HasSuffix(before, "<") && strings.HasPrefix(source[done:], ">") { // an autolink
			before, done = before[:len(before)-1], done+1
		}
		plain(before)
		out.WriteString(hide(mark, source[s.start:s.end]))
	}
	plain(source[done:])
	return out.String(), hidden
}

func unmask(masked string, hidden map[string]string) string {
	return maskPattern.ReplaceAllStringFunc(masked, func(key string) string { return hidden[key] })
}

// formatter copies the source, replacing only the ranges that need it, so that
// the layout between them survives.
type formatter struct {
	source []byte
	done   int
	out    strings.Builder
}

func (f *formatter) replace(start, end int, with string) {
	f.out.Write(f.source[f.done:max(start, f.done)])
	f.out.WriteString(with)
	f.done = max(end, f.done)
}

// lineEnd returns the position of the line break at or after at.
func (f *formatter) lineEnd(at int) int {
	for at < len(f.source) && f.source[at] != '\n' && f.source[at] != '\r' {
		at++
	}
	return at
}

func (f *formatter) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Paragraph:
		if lines := node.Source(); len(lines) > 0 {
			f.replace(lines[0].Start, lines[len(lines)-1].Stop, flattenTables(f.inlines(node, style{lines: lines})))
		}
	case *ast.Heading:
		if lines := node.Source(); len(lines) > 0 {
			title := f.inlines(node, style{lines: lines, bold: true})
			f.replace(node.Pos(), f.lineEnd(lines[0].Stop), wrap("*", title))
		}
	case *ast.ThematicBreak:
		f.replace(node.Pos(), f.lineEnd(node.Pos()), "———")
	case *ast.CodeBlock:
		if len(node.Value.Segments()) > 0 && languageTag.Match(node.Info.Bytes(f.source)) {
			f.replace(node.Info.Index().Start, node.Info.Index().Stop, "")
		}
	default:
		for child := node.FirstChild(); child != nil; child = child.NextSibling() {
			f.block(child)
		}
	}
}

var tableRule = regexp.MustCompile(`^\s*\|?\s*:?-+:?\s*(\|\s*:?-+:?\s*)+\|?\s*$`)

// flattenTables rewrites each row of a table as a line, with the header in bold.
func flattenTables(paragraph string) string {
	if !strings.Contains(paragraph, "|") {
		return paragraph
	}
	row := func(line string) string {
		cells := strings.Split(line, "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		return join(" · ", cells...)
	}
	var lines []string
	inTable := false
	for line := range strings.SplitSeq(paragraph, "\n") {
		last := len(lines) - 1
		switch {
		case last >= 0 && strings.Contains(lines[last], "|") && tableRule.MatchString(line):
			lines[last], inTable = row(lines[last]), true
			if !strings.Contains(lines[last], "*") {
				lines[last] = wrap("*", lines[last])
			}
		case inTable && strings.Contains(line, "|"):
			lines = append(lines, row(line))
		default:
			lines, inTable = append(lines, line), false
		}
	}
	return strings.Join(lines, "\n")
}
