package pages

import "testing"

func FuzzRender(f *testing.F) {
	f.Add("# a\n[b](https://a.example \"c\") ![d](e) <b onclick=f>[g](&#106;avascript:h) <tel:1>\n\n|a|\n|-:|\n|`b`|\n\n- [ ] [r]\n\n[r]: //a.example\n```i\n")
	f.Fuzz(func(t *testing.T, written string) {
		if page, err := render(written); err == nil {
			wantInert(t, page)
		}
	})
}
