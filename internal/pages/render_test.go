package pages

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func TestRender(t *testing.T) {
	t.Parallel()
	for written, want := range map[string]string{
		"# Total\na\nb":                  "<h2>Total</h2>\n<p>a<br>\nb</p>\n",
		"<form>1 < 2</form>":             "<p>&lt;form&gt;1 &lt; 2&lt;/form&gt;</p>\n",
		"![a *cake*](https://a.example)": "<p>a <em>cake</em></p>\n",
		"[in](/api/v1/tenant) <ftp://a>": "<p>in ftp://a</p>\n",
		"[call](tel:+5531) a@b.example":  `<p><a href="tel:+5531">call</a> <a href="mailto:a@b.example">a@b.example</a></p>` + "\n",
	} {
		if got, err := render(written); got != want || err != nil {
			t.Errorf("%q gave %q (%v), want %q", written, got, err, want)
		}
	}
	for _, huge := range []string{strings.Repeat("a\n", maxLines), strings.Repeat("|a", maxColumns+1) + "|",
		"[a]: https://a.example/" + strings.Repeat("a", 5000) + "\n\n" + strings.Repeat("[a] ", 300)} {
		if _, err := render(huge); err == nil {
			t.Errorf("%.20q… was not refused", huge)
		}
	}
}

func TestNothingRenderedRunsOrLoads(t *testing.T) {
	t.Parallel()
	pieces := strings.Split("<script>,</script>,<img src=x onerror=a>,<table>,<!--,[,![,](,),],<,>,\",\\,&#106;,javascript:a,data:text/html,//a.example,/api,"+
		"https://a.example,www.a.example,a@b.example,[r]: ,[r],\n,\n\n, ,|,|a|b|\n|-|-:|\n,```,`,# ,- [ ] ,1. ,> ,*,~~,a", ",")
	rapid.Check(t, func(t *rapid.T) {
		page, err := render(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 30).Draw(t, "pieces"), ""))
		if err != nil {
			t.Fatal(err)
		}
		wantInert(t, page)
	})
}

func wantInert(t interface{ Fatalf(string, ...any) }, page string) {
	tags := strings.Fields("p br a em strong del code pre blockquote ul ol li hr h2 h3 h4 h5 h6 div table thead tbody tr th td")
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type != html.TextToken && !slices.Contains(tags, token.Data) {
			t.Fatalf("%s in %s", token, page)
		}
		for _, a := range token.Attr {
			if !slices.Contains([]string{"align", "class", "tabindex", "title", "start"}, a.Key) && (a.Key != "href" || !allowed(a.Val)) {
				t.Fatalf("%s in %s", token, page)
			}
		}
	}
}
