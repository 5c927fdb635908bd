package document_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/document"
)

func wantPassagesOrACause(t *testing.T, name, data string) {
	t.Helper()
	got, err := document.Read(t.Context(), name, []byte(data), func(float64) {})
	if _, explained := errors.AsType[*document.Error](err); err != nil && !explained {
		t.Fatalf("the error has no cause: %v", err)
	}
	for _, p := range got.Passages {
		if all := p.Heading + p.Text; p.Text == "" || len(p.Text) > 900 || !utf8.ValidString(all) || strings.Contains(all, "\x00") {
			t.Fatalf("a passage is %q under %q", p.Text, p.Heading)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("# Trocas\n\nAté 7 dias.\n\nPrazos\n---\n```\n# no\n```\n|a|b|\n|-|-|\n|1|2|\n")
	f.Add("\xff\xfea\x00\n\x00")
	f.Fuzz(func(t *testing.T, text string) {
		if strings.HasPrefix(text, "%PDF-") { // PDFium's to parse
			return
		}
		wantPassagesOrACause(t, "a.md", text)
		wantPassagesOrACause(t, "a.txt", strings.Repeat(text, 1+2000/(len(text)+1)))
	})
}

func FuzzDOCX(f *testing.F) {
	f.Add(`<p><pPr><pStyle val="h"/></pPr><r><t>Trocas</t></r></p><p><pPr><numPr/></pPr><r><t>a</t><tab/><br/></r></p><tbl><tr><tc><p><r><t>b</t></r></p></tc></tr></tbl>`,
		`<style styleId="h"><name val="heading 1"/><pPr><outlineLvl val="0"/></pPr></style>`)
	f.Fuzz(func(t *testing.T, body, styles string) {
		wantPassagesOrACause(t, "a.docx", zipped(t, "word/document.xml", "<document><body>"+body+"</body></document>", "word/styles.xml", "<styles>"+styles+"</styles>"))
	})
}
