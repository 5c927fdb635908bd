package document_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/document"
)

type passages = []document.Passage

func read(t *testing.T, name, data string) (document.Document, error) {
	return document.Read(t.Context(), name, []byte(data), func(float64) {})
}

func want(t *testing.T, name, data string, expected passages) document.Document {
	t.Helper()
	got, err := read(t, name, data)
	if err != nil || !slices.Equal(got.Passages, expected) {
		t.Errorf("%s: %v\n got %#v\nwant %#v", name, err, got.Passages, expected)
	}
	return got
}

func zipped(t *testing.T, namesAndContents ...string) string {
	t.Helper()
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for pair := range slices.Chunk(namesAndContents, 2) {
		part, _ := archive.Create(pair[0])
		_, _ = part.Write([]byte(pair[1]))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// blankPDF has one page with a black square on it.
func blankPDF(trailer string) string {
	return "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R>>endobj\n4 0 obj<</Length 12>>stream\n0 0 9 9 re f\nendstream endobj\n" +
		"trailer<</Root 1 0 R" + trailer + ">>\n%%EOF"
}

func TestPDFKeepsHeadingsAndPages(t *testing.T) {
	t.Parallel()
	data, err := os.ReadFile("testdata/manual.pdf") // printed by Chromium
	if err != nil {
		t.Fatal(err)
	}
	var shares []float64
	got, err := document.Read(t.Context(), "wrongly-named.txt", data, func(share float64) { shares = append(shares, share) })
	if err != nil || got.Format != "pdf" || got.BlankPages != 1 || len(shares) != 3 || len(got.Passages) != 3 {
		t.Fatalf("got %#v, %v, %v", got, shares, err)
	}
	for i, p := range (passages{
		{Heading: "Manual da Padaria Aurora › Encomendas", Page: 1, Text: "O sinal é de metade do valor"},
		{Heading: "Manual da Padaria Aurora › Encomendas › Cancelamento", Page: 1, Text: "até a véspera."},
		{Heading: "Manual da Padaria Aurora › Entregas", Page: 2, Text: "confirmação na véspera.\nCentro 30 min\nSavassi 45 min"},
	}) {
		if found := got.Passages[i]; found.Heading != p.Heading || found.Page != p.Page || !strings.Contains(found.Text, p.Text) {
			t.Errorf("got %#v, want %#v", found, p)
		}
	}
}

func TestPDFStopsWithItsContext(t *testing.T) {
	t.Parallel()
	data, _ := os.ReadFile("testdata/manual.pdf")
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := document.Read(ctx, "", data, func(float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestDOCXKeepsHeadingsListsAndTables(t *testing.T) {
	t.Parallel()
	run := func(text string) string { return "<w:r><w:t>" + text + "</w:t></w:r>" }
	cell := func(text string) string { return "<w:tc><w:p>" + run(text) + "</w:p></w:tc>" }
	want(t, "a.docx", zipped(t,
		"word/styles.xml", `<w:styles><w:style w:styleId="Ttulo1"><w:name w:val="heading 1"/></w:style></w:styles>`,
		"word/document.xml", `<w:body><w:p><w:pPr><w:pStyle w:val="Ttulo1"/></w:pPr>`+run("Trocas")+`</w:p>`+
			`<w:p>`+run("Em até ")+`<w:del><w:r><w:delText>10</w:delText></w:r></w:del>`+run("3")+run("0 dias.")+`</w:p>`+
			`<w:p><w:pPr><w:numPr/></w:pPr>`+run("Com nota")+`<mc:Fallback><w:p>`+run("Com nota")+`</w:p></mc:Fallback></w:p>`+
			`<w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Frete</w:t></w:r></w:p><w:tbl><w:tr>`+cell("Sul")+cell("R$ 9")+`</w:tr></w:tbl></w:body>`),
		passages{{Heading: "Trocas", Text: "Em até 30 dias.\n\n- Com nota"}, {Heading: "Trocas › Frete", Text: "Sul | R$ 9"}})
}

func TestMarkdownAndText(t *testing.T) {
	t.Parallel()
	want(t, "a.md", "Loja\n====\n\n## Horário ##\nDas 8 às 18.\n```\n# not a heading\n```\n## Pão a R$ 1\n## C#\n#1 da rua", passages{
		{Heading: "Loja › Horário", Text: "Das 8 às 18.\n# not a heading"}, {Heading: "Loja", Text: "Pão a R$ 1"}, {Heading: "Loja › C#", Text: "#1 da rua"}})
	for name, data := range map[string]string{
		"UTF-8":        "PÃES\nà mão",
		"Notepad":      "\uFEFFPÃES\r\nà mão\r\n",
		"Windows-1252": "P\xc3ES\r\n\xe0 m\xe3o",
		"UTF-16":       "\xff\xfeP\x00\xc3\x00E\x00S\x00\r\x00\xe0\x00 \x00m\x00\xe3\x00o\x00",
	} {
		want(t, name, data, passages{{Heading: "PÃES", Text: "à mão"}})
	}
}

func TestSaysWhyAFileCannotBeRead(t *testing.T) {
	t.Parallel()
	key := strings.Repeat("ab", 32)
	liar := []byte(zipped(t, "word/document.xml", strings.Repeat("<p/>", 1<<16)))
	copy(liar[bytes.Index(liar, []byte("PK\x01\x02"))+24:], "\x09\x00\x00\x00") // the size that it declares
	for _, c := range []struct {
		name, data string
		cause      document.Cause
	}{
		{"scan.pdf", blankPDF(""), document.Scanned},
		{"password.pdf", blankPDF(fmt.Sprintf("/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%s>>>", key, key)), document.Locked},
		{"cut.pdf", "%PDF-1.7\n1 0 obj", document.Damaged},
		{"page.pdf", "<html>Sign in", document.Damaged},
		{"password.docx", "\xd0\xcf\x11\xe0E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00", document.Locked},
		{"old.doc", "\xd0\xcf\x11\xe0", document.Unsupported},
		{"sheet.xlsx", zipped(t, "xl/workbook.xml", "<a/>"), document.Unsupported},
		{"photo.png", "\x89PNG\r\n\x1a\n", document.Unsupported},
		{"cut.docx", "PK\x03\x04", document.Damaged},
		{"bomb.docx", zipped(t, "word/document.xml", strings.Repeat(" ", 49<<20)), document.TooLarge},
		{"tag.docx", zipped(t, "word/document.xml", "<p"+strings.Repeat(` a=""`, 1<<20)+"/>"), document.TooLarge},
		{"liar.docx", string(liar), document.Damaged},
		{"long.txt", strings.Repeat("a ", document.MaxTextBytes), document.TooLarge},
		{"blank.txt", " \n\t", document.Empty},
	} {
		_, err := read(t, c.name, c.data)
		if refusal, ok := errors.AsType[*document.Error](err); !ok || refusal.Cause != c.cause {
			t.Errorf("%s: got %v, want %s", c.name, err, c.cause)
		}
	}
}

func TestNoTextIsLostAndNoPassageIsLong(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{"ç", "ç. ", " ", "\n", "\n\n", "\r", "\n# x\n", "\x00", strings.Repeat("ç", 300)})
	rapid.Check(t, func(t *rapid.T) {
		text := "ç" + strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		got, err := document.Markdown(text)
		kept := 0
		for _, p := range got.Passages {
			if kept += strings.Count(p.Text, "ç"); p.Text == "" || len(p.Text) > 900 || !utf8.ValidString(p.Text) || strings.Contains(p.Text, "\x00") {
				t.Fatalf("a passage is %q", p.Text)
			}
		}
		if err != nil || kept != strings.Count(text, "ç") {
			t.Fatalf("kept %d letters: %v", kept, err)
		}
	})
}
