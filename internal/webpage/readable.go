package webpage

import (
	"errors"
	"io"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/prosahq/prosa/internal/plain"
)

const parseTimeout = 10 * time.Second

// formatting matches the tags that HTML opens again in every later block until they are closed, which
// lets a small page make millions of elements. They say nothing here, so they are read as spans.
var formatting = regexp.MustCompile(`(?i)<(/?)(?:a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)([\s/>])`)

// hurried feeds the parser, which takes no context, a little at a time until a deadline.
type hurried struct {
	source   io.Reader
	deadline time.Time
}

func (h hurried) Read(p []byte) (int, error) {
	if time.Now().After(h.deadline) {
		return 0, errors.New("its markup takes too long")
	}
	return h.source.Read(p[:min(len(p), 512)])
}

// readable gives a document's title and text. It leaves out menus and dialogs, but
// keeps the footer and closed tabs, where a shop has its address, its hours and its answers.
func readable(source string) (title, text string, err error) {
	root, err := html.Parse(hurried{strings.NewReader(formatting.ReplaceAllString(source, "<${1}span$2")), time.Now().Add(parseTimeout)})
	if err != nil {
		return "", "", err
	}
	var w writer
	w.children(root)
	w.end(block)
	return w.title, w.out.String(), nil
}

// What separates one run of text from the next.
const (
	line  = "\n"
	block = "\n\n"
)

type writer struct {
	title string
	out   strings.Builder
	// run is the text since the last break, and mark is what will start it.
	run  strings.Builder
	mark string
	// gap is the break that the next run follows.
	gap string
	// inline counts the open headings and cells, whose content stays on one line.
	inline int
}

func (w *writer) children(n *html.Node) {
	for child := range n.ChildNodes() {
		switch {
		case child.Type == html.TextNode:
			w.run.WriteString(child.Data)
		case child.Type == html.ElementNode && !unread(child):
			w.element(child)
		}
	}
}

func (w *writer) element(n *html.Node) {
	switch n.DataAtom {
	case atom.Title:
		if w.title == "" && n.FirstChild != nil {
			w.title = squeeze(n.FirstChild.Data)
		}
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.oneLine(n, block, strings.Repeat("#", int(n.Data[1]-'0'))+" ")
	case atom.Tr:
		if laysOut(n) {
			w.between(n, block, "")
		} else {
			w.oneLine(n, line, "")
		}
	case atom.Td, atom.Th:
		if w.inline > 0 && strings.TrimSpace(w.run.String()) != "" {
			w.run.WriteString(" | ")
		}
		w.between(n, line, "")
	case atom.Li:
		w.between(n, line, "- ")
	case atom.Br, atom.Div, atom.Dt, atom.Dd, atom.Summary, atom.Button, atom.Figcaption, atom.Caption:
		w.between(n, line, "")
	case atom.P, atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Blockquote, atom.Pre, atom.Hr, atom.Section, atom.Article,
		atom.Main, atom.Header, atom.Footer, atom.Aside, atom.Address, atom.Details, atom.Figure, atom.Form:
		w.between(n, block, "")
	default:
		w.children(n)
	}
}

func (w *writer) between(n *html.Node, gap, mark string) {
	w.end(gap)
	if mark != "" && w.inline == 0 {
		w.mark = mark
		defer func() { w.mark = "" }()
	}
	w.children(n)
	w.end(gap)
}

func (w *writer) oneLine(n *html.Node, gap, mark string) {
	w.end(gap)
	if w.inline == 0 {
		w.mark = mark
		defer func() { w.mark = "" }()
	}
	w.inline++
	w.children(n)
	w.inline--
	w.end(gap)
}

func (w *writer) end(gap string) {
	if w.inline > 0 {
		w.run.WriteByte(' ')
		return
	}
	if text := squeeze(w.run.String()); text != "" {
		w.out.WriteString(w.gap + w.mark + text)
		w.gap, w.mark = "", ""
	}
	w.run.Reset()
	if w.out.Len() > 0 && len(gap) > len(w.gap) {
		w.gap = gap
	}
}

// laysOut reports whether a row holds the page itself, as on old sites, and not data.
func laysOut(row *html.Node) bool {
	for n := range row.Descendants() {
		switch n.DataAtom {
		case atom.Table, atom.H1, atom.H2, atom.H3:
			return true
		default:
		}
	}
	return false
}

func unread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Object, atom.Canvas,
		atom.Nav, atom.Select, atom.Textarea, atom.Dialog, atom.Audio, atom.Video:
		return true
	default:
	}
	for _, a := range n.Attr {
		if a.Key == "role" && (a.Val == "navigation" || a.Val == "dialog") || a.Key == "aria-hidden" && a.Val == "true" {
			return true
		}
	}
	return false
}

func squeeze(text string) string { return plain.OneLine(text) }
