package whatsapp_test

import (
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func TestFormat(t *testing.T) {
	t.Parallel()
	for markdown, want := range map[string]string{
		"**Total**: *hoje* ~~ontem~~ __já__":               "*Total*: _hoje_ ~ontem~ *já*",
		"***muito***":                                      "_*muito*_",
		"# Um **título** #\n\n\ntexto\n":                   "*Um título*\n\n\ntexto\n",
		"* **a**  \n  b\n\n3. c\n   - *d*":                 "* *a*  \n  b\n\n3. c\n   - _d_",
		"> **a**\n> b\r\n> `c`\r\n> d":                     "> *a*\n> b\r\n> `c`\r\n> d",
		"a\n**b**\nc\\\nd":                                 "a\n*b*\nc\nd",
		"a\n---\nb":                                        "a\n———\nb",
		"```json\n{\"a\": \"**b**\"}\n```":                 "```\n{\"a\": \"**b**\"}\n```",
		"Veja [o site](https://a.test/x_(y)_z).":           "Veja o site: https://a.test/x_(y)_z.",
		"[https://a.test](https://a.test),[b](b.io)":       "https://a.test,b: b.io",
		"![](https://a.test/a.png) <https://b.test>":       "https://a.test/a.png https://b.test",
		"[a@b.test](mailto:a@b.test)":                      "a@b.test",
		"**https://a.test/__x__/y**":                       "*https://a.test/__x__/y*",
		"Pague: **" + pixCode + "** *já*":                  "Pague: " + pixCode + " _já_",
		`R\$ 5`:                                            "R$ 5",
		"| Flor | R$ |\n|:--|--:|\n| **Lírio** | 9 |\nfim": "*Flor · R$*\n*Lírio* · 9\nfim",
	} {
		equal(t, whatsapp.Format(markdown), want)
	}
	for _, text := range []string{
		"Olá!\n\n\n  Tudo bem?", "2*3*4 e 5 * 6", "#1042 <b>x</b> &amp; a[0](i)", "`**a**` e ```b```", "nome_do_campo", "CPF ***.123.456-**",
		"https://a.test/*a*/_b_/c?d=**e**&f", "a.__b__.c@d.test", pixCode + "\n" + pixCode, "```" + pixCode + "\n```", "\uE0000\uE002 _ www.a.test",
		"[1]: https://a.test", "a | b #", "`\na ` `` ` ``", strings.Repeat("**a** ", 6000),
	} {
		equal(t, whatsapp.Format(text), text)
	}
}

func TestFormatLosesNothing(t *testing.T) {
	t.Parallel()
	const url = "https://a.test/__x__/*y*/z"
	pieces := rapid.SampledFrom([]string{"*", "**", "_", "~~", "`", "\n```\n", "# ", "> ", "- ", "1. ", "[", "]", "<", "\\", "\n", "\r\n", "\n\n", " ", "    ", "\t", "***\n",
		"É", "É", "É ", " " + url + " ", " " + pixCode + " ", "[É](É.io)"})
	rapid.Check(t, func(t *rapid.T) {
		for _, parts := range rapid.SliceOfN(rapid.SliceOfN(pieces, 1, 20), 30, 30).Draw(t, "texts") {
			markdown := strings.Join(parts, "")
			got := whatsapp.Format(markdown)
			for _, kept := range []string{"\n", url, pixCode} {
				if strings.Count(got, kept) != strings.Count(markdown, kept) {
					t.Fatalf("%q became %q", markdown, got)
				}
			}
			if strings.Count(got, "É") != strings.Count(markdown, "É") {
				t.Fatalf("%q became %q", markdown, got)
			}
		}
	})
}

func textsOf(all []elements.Element) (texts []string) {
	for _, e := range all {
		texts = append(texts, e.Text)
	}
	return texts
}

func TestLongTextSplitsAtTheBestBreak(t *testing.T) {
	t.Parallel()
	a, b := strings.Repeat("a", 3000), strings.Repeat("b", 1090)
	for _, c := range [][3]string{
		{a, "\n\n", "x\ny. z " + b},
		{a, "\n", "y. z w " + b},
		{a + ".", " ", "z w v u " + b},
		{"x\n\n" + a, " ", b + b},
		{a + b[:1000], " ", pixCode},
		{a + b + "(", "", "https://a.test/path"},
		{a + b, "", "👨‍👩‍👧‍👦"},
		{a + b + "ccc", "", "🇧🇷"},
	} {
		equal(t, textsOf(whatsapp.Bubbles(elements.Text(c[0]+c[1]+c[2]))), []string{c[0], c[2]})
	}
	equal(t, len(whatsapp.Bubbles(elements.Text(strings.Repeat("é", 4096)))), 1)
}

func TestSplittingLosesNothing(t *testing.T) {
	t.Parallel()
	visible := func(s string) string { return strings.Join(strings.FieldsFunc(s, unicode.IsSpace), "") }
	run := rapid.Custom(func(t *rapid.T) string {
		piece := rapid.SampledFrom([]string{"a", " ", "\n", "ok. ", "👍🏽", "\u0301", "語", "www.a"}).Draw(t, "piece")
		return strings.Repeat(piece, rapid.SampledFrom([]int{1, 30, 1500, 4100}).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		text := "a" + strings.Join(rapid.SliceOfN(run, 1, 4).Draw(t, "runs"), "")
		parts := textsOf(whatsapp.Bubbles(elements.Text(text)))
		for _, part := range parts {
			if visible(part) == "" || elements.Length(part) > 4096 {
				t.Fatalf("a part has %d units", elements.Length(part))
			}
		}
		if visible(strings.Join(parts, "")) != visible(text) {
			t.Fatal("the parts differ from the text")
		}
	})
}
