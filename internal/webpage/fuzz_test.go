package webpage_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/webpage"
)

func FuzzPage(f *testing.F) {
	f.Add("text/html", []byte(`<meta charset="latin1"><title>P`+"\xe3"+`o</title><nav>a</nav><main><h1>b</h1><ul><li>c<br>d</ul><table><tr><td>e<td>&#0;</table><pre> f</pre><script>g</script>`))
	f.Add("text/plain; charset=utf-16", []byte("\xff\xfea\x00"))
	f.Fuzz(func(t *testing.T, contentType string, body []byte) {
		page, err := webpage.Download{ContentType: contentType, Body: body}.Page()
		if all := page.Title + page.Text; err == nil && (!utf8.ValidString(all) || strings.Contains(all, "\x00") || len(all) > 16*len(body)+16) {
			t.Fatalf("got %q: %q", page.Title, page.Text)
		}
	})
}
