package webpage_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/webpage"
)

func loopback() *egress.Guard {
	return egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
}

func site(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serving(contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = w.Write([]byte(body))
	}
}

func TestReadsWhatAPersonWould(t *testing.T) {
	t.Parallel()
	final := site(t, serving("text/html", `<title> Padaria
		Aurora</title><style>p{}</style><nav><a>Início</a></nav><script>x()</script>
		<h1>Nossos <div>pães</div></h1><p>Feitos <b>hoje</b>.<br>Sem pressa &amp; sem aditivos.</p>
		<ul><li><p>Sal</p><li>Doce</ul><table><tr><th>Item<th>Preço<tr><td><p>Broa<td>R$&nbsp;4</table><footer>Rua A, 1</footer>`))
	first := site(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, final+"/loja", http.StatusFound) })
	page, err := webpage.Read(t.Context(), loopback(), first)
	want := webpage.Page{URL: final + "/loja", Title: "Padaria Aurora",
		Text: "# Nossos pães\n\nFeitos hoje.\nSem pressa & sem aditivos.\n\n- Sal\n\n- Doce\n\nItem | Preço\nBroa | R$ 4\n\nRua A, 1"}
	if err != nil || page != want {
		t.Errorf("got %q, %v", page, err)
	}
}

func TestReadsEncodings(t *testing.T) {
	t.Parallel()
	for _, d := range []webpage.Download{
		{ContentType: "text/html; charset=iso-8859-1", Body: []byte("<p>p\xe3o")},
		{ContentType: "text/html; charset=iso-8859-1", Body: []byte("<p>pão")},
		{ContentType: "text/plain", Body: []byte("\xff\xfep\x00\xe3\x00o\x00")},
		{Body: []byte("<html><meta charset=windows-1252><p>p\xe3o")},
	} {
		if page, err := d.Page(); err != nil || page.Text != "pão" {
			t.Errorf("%q: got %q, %v", d.Body, page.Text, err)
		}
	}
}

func TestUnclosedTagsAreNotCopiedIntoEveryParagraph(t *testing.T) { //nolint:paralleltest // it counts the process's allocations
	body := "<p>"
	for i := range 400 {
		body += fmt.Sprintf("<b id=%d>", i)
	}
	download := webpage.Download{ContentType: "text/html", Body: []byte(body + strings.Repeat("<p>x", 1000))}
	allocations := testing.AllocsPerRun(1, func() {
		if page, err := download.Page(); err != nil || strings.Count(page.Text, "x") != 1000 {
			t.Errorf("got %.20q, %v", page.Text, err)
		}
	})
	if allocations > 50_000 {
		t.Errorf("%.0f allocations for 1,400 tags", allocations)
	}
}

func TestSaysWhyItCannotRead(t *testing.T) {
	t.Parallel()
	for want, address := range map[string]string{
		"not a valid":       "padaria",
		"404 Not Found":     site(t, http.NotFound),
		"image/png":         site(t, serving("image/png", "x")),
		"JavaScript":        site(t, serving("text/html", `<div id="root"></div><script>go()</script>`)),
		"limit of 5 MB":     site(t, serving("text/html", strings.Repeat("a", webpage.MaxBytes+1))),
		"could not be read": site(t, serving("text/html", strings.Repeat("<div>", 100_000))),
		"redirects":         site(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }),
	} {
		if _, err := webpage.Read(t.Context(), loopback(), address); !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestKeepsOutOfPrivateNetworks(t *testing.T) {
	t.Parallel()
	private := site(t, func(http.ResponseWriter, *http.Request) { t.Error("the site was reached") })
	if _, err := webpage.Read(t.Context(), egress.New(nil), private); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("got %v", err)
	}
}

func TestAnyMarkupGivesCleanText(t *testing.T) {
	t.Parallel()
	piece := rapid.SampledFrom([]string{"<p>", "<h2>", "</h2>", "<table>", "<tr>", "<td>", "</table>", "<li>", "<br>", "é", "\xe9", "\x00", "&#0;", " ", "<"})
	rapid.Check(t, func(t *rapid.T) {
		body := "<p>start</p>" + strings.Join(rapid.SliceOf(piece).Draw(t, "pieces"), "")
		page, err := webpage.Download{ContentType: "text/html", Body: []byte(body)}.Page()
		if err != nil || !strings.HasPrefix(page.Text, "start") || !utf8.ValidString(page.Text) ||
			strings.Contains(page.Text, "\x00") || strings.Contains(page.Text, "\n\n\n") {
			t.Fatalf("got %q, %v", page.Text, err)
		}
	})
}
