package elements

import (
	stdjson "encoding/json"
	"encoding/json/v2"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

const linkCard = `{"image":"https://a.example/a.jpg","url":"https://a.example","label":"Ver"}`

// samples has each element as someone might type it, as it is stored, and its summary.
var samples = []struct{ typed, stored, summary string }{
	{`{"type":"TEXT","text":" Oi\n","footer":"unused"}`, `{"type":"text","text":"Oi"}`, "Oi"},
	{`{"type":"buttons","text":"Vem?","header":"Hoje","footer":null,"buttons":[{"id":12345678901234567890,"title":"Sim"},{"id":"n","title":"Não"}]}`,
		`{"type":"buttons","text":"Vem?","header":"Hoje","buttons":[{"id":"12345678901234567890","title":"Sim"},{"id":"n","title":"Não"}]}`, "Hoje\nVem?\n[Sim] [Não]"},
	{`{"type":"list","text":"Quando?","button":"Ver","rows":[{"id":9,"title":"9h","description":"Centro"}]}`,
		`{"type":"list","text":"Quando?","button":"Ver","rows":[{"id":"9","title":"9h","description":"Centro"}]}`, "Quando?\n[Ver]\n- 9h: Centro"},
	{`{"type":"list","text":"Quando?","button":"Ver","sections":[{"title":"Manhã","rows":[{"id":"9","title":"9h"}]}]}`, "", "Quando?\n[Ver]\nManhã\n- 9h"},
	{`{"type":"carousel","text":"Veja","cards":[` + linkCard + `,{"video":"https://a.example/b.mp4","text":"Cuca","url":"https://a.example","label":"Ver"}]}`, "",
		"Veja\n- https://a.example/a.jpg [Ver] https://a.example\n- Cuca [Ver] https://a.example"},
	{`{"type":"media","kind":"image","url":"https://a.example/a b.jpg","filename":"a.jpg","caption":"Broa"}`,
		`{"type":"media","url":"https://a.example/a%20b.jpg","kind":"image","caption":"Broa"}`, "Broa\n[image] https://a.example/a%20b.jpg"},
	{`{"type":"link","text":"Boleto","url":"https://a.example","label":"Baixar"}`, "", "Boleto\n[Baixar] https://a.example"},
	{`{"type":"location","latitude":0,"longitude":"-51,07"}`, `{"type":"location","latitude":0,"longitude":-51.07}`, "[location: 0, -51.07]"},
	{`{"type":"contact","name":"Lia","phone":"+55 (81) 98000-0002"}`, `{"type":"contact","name":"Lia","phone":"+5581980000002"}`, "[contact: Lia, +5581980000002]"},
	{`{"type":"pix","text":"Pague","code":"` + staticCode + `","items":[{"name":"Broa","amount":"21,00","quantity":"2"}]}`,
		`{"type":"pix","text":"Pague","code":"` + staticCode + `","amount":42.00,"reference":"PED42","merchant_name":"PADARIA IPE","key":"pix@ipe.example","key_type":"EMAIL","items":[{"name":"Broa","amount":21.00,"quantity":2}]}`,
		"Pague\n- 2 x Broa, R$ 21,00\n[Pix: R$ 42,00, PADARIA IPE, PED42]"},
	{`{"type":"template","name":"aviso","language":"pt-br","parameters":{"2":7,"1":"Lia"},"header_parameters":{"loja":"Ipê"},"button_parameters":[{"index":"0","type":"URL","value":"a"}]}`,
		`{"type":"template","name":"aviso","language":"pt_BR","parameters":["Lia","7"],"header_parameters":{"loja":"Ipê"},"button_parameters":[{"index":0,"type":"url","value":"a"}]}`, "[template: aviso] Ipê, Lia, 7"},
	{`{"type":"template","name":"aviso","language":"en","parameters":{"a":"1","b":"2"},"header_media":{"kind":"document","url":"https://a.example","filename":"a.pdf"}}`, "", "[template: aviso] 1, 2"},
}

func TestParse(t *testing.T) {
	t.Parallel()
	for _, sample := range samples {
		element, problems := Parse([]byte(sample.typed), "send", PixSettings{})
		want := sample.stored
		if want == "" {
			want = sample.typed
		}
		if stored := roundTrip(t, element); problems != nil || stored != want {
			t.Errorf("got %s %v\nwant %s", stored, problems, want)
		}
		if got := element.Summary(); got != sample.summary {
			t.Errorf("summary %q, want %q", got, sample.summary)
		}
	}
}

// roundTrip checks that both JSON packages, and Parse, give the element back.
func roundTrip(t interface{ Fatalf(string, ...any) }, element Element) string {
	v1, err1 := stdjson.Marshal(element)
	v2, err2 := json.Marshal(element)
	var from1, from2 Element
	err3, err4 := stdjson.Unmarshal(v2, &from1), json.Unmarshal(v1, &from2)
	again, problems := Parse(v2, "", PixSettings{})
	if !reflect.DeepEqual([]Element{from1, from2, again}, []Element{element, element, element}) {
		t.Fatalf("%s came back as %+v, %+v and %+v: %v", v2, from1, from2, again, []any{err1, err2, err3, err4, problems})
	}
	return string(v2)
}

func TestParseRefuses(t *testing.T) {
	t.Parallel()
	rows := func(from, to int) string {
		var all []string
		for id := from; id < to; id++ {
			all = append(all, fmt.Sprintf(`{"id":%d,"title":"a"}`, id))
		}
		return `"rows":[` + strings.Join(all, ",") + `]`
	}
	const (
		list      = `{"type":"list","text":"a","button":"b",`
		buttons   = `{"type":"buttons","text":"a","buttons":`
		carousel  = `{"type":"carousel","text":"a","cards":[`
		template  = `{"type":"template","name":"a","language":"en",`
		replyCard = `{"image":"https://a.example","buttons":[{"id":1,"title":"a"}]}`
	)
	for _, c := range [][2]string{
		{`{"type":`, "send: must be valid JSON"},
		{strings.Repeat("[", 1<<20), "send: must be valid JSON"},
		{`"{\"type\":\"text\",\"text\":\"a\"}"`, "send: must be an object"},
		{`{"type":"paid"}`, `send.type: "paid" is not one of text, buttons`},
		{`{"type":"text","text":" "}`, "send.text: required"},
		{`{"type":"text","text":{}}`, "send.text: must be a string"},
		{`{"type":"text","text":"a\u0000"}`, "send.text: must not contain a NUL"},
		{buttons + `[]}`, "send.buttons: 0 given, at least 1 needed"},
		{buttons + `[1,2,3,4]}`, "send.buttons: 4 items, limit 3"},
		{buttons + `[{"id":1,"title":"` + strings.Repeat("🎂", 11) + `"}]}`, "send.buttons[0].title: 22 characters, limit 20"},
		{buttons + `[{"id":1,"title":"a"},{"id":"1 ","title":"b"}]}`, "send.buttons[1].id: repeats send.buttons[0].id"},
		{buttons + `[{"id":1,"title":"a"},{"id":2,"title":"a"}]}`, "send.buttons[1].title: repeats"},
		{list + `"rows":[{"id":1,"title":"` + strings.Repeat("ã", 27) + `"}]}`, "send.rows[0].title: 27 characters, limit 24"},
		{list + rows(0, 1) + `,"sections":[]}`, "send: needs either rows or sections"},
		{list + `"sections":[{"title":"a",` + rows(0, 6) + `},{"title":"b",` + rows(6, 11) + `}]}`, "send.sections: 11 rows in all, limit 10"},
		{list + `"sections":[{"title":"a",` + rows(0, 1) + `},{` + rows(1, 2) + `}]}`, "send.sections[1].title: required"},
		{list + `"sections":[{"title":"a",` + rows(0, 1) + `},{"title":"b",` + rows(0, 1) + `}]}`, "send.sections[1].rows[0].id: repeats"},
		{carousel + linkCard + `]}`, "send.cards: 1 given, at least 2 needed"},
		{carousel + linkCard + `,` + replyCard + `]}`, "send.cards[1]: must have the same kind"},
		{carousel + replyCard + `,` + replyCard + `]}`, "send.cards[1].buttons[0].id: repeats"},
		{carousel + linkCard + `,{"text":"a\nb\nc\nd",` + linkCard[1:] + `]}`, "send.cards[1].text: 3 line breaks, limit 2"},
		{`{"type":"media","kind":"image","url":"file:///a.jpg"}`, "send.url: must be a full http"},
		{`{"type":"media","kind":"sticker","url":"https://a.example","caption":"a"}`, "send.caption: WhatsApp shows no caption"},
		{`{"type":"location","latitude":"NaN","longitude":0}`, "send.latitude: must be a number from -90 to 90"},
		{`{"type":"contact","name":"a","phone":"ramal 123"}`, "send.phone: must be a phone number"},
		{`{"type":"contact","name":"a","phone":190,"email":"a"}`, "send.email: must be an e-mail"},
		{template + `"parameters":["a\tb"]}`, "send.parameters[0]: must not contain line breaks"},
		{template + `"parameters":{"1":"a","3":"b"}}`, "send.parameters: must be all named, or numbered"},
		{template + `"parameters":{"Nome":"a"}}`, `send.parameters: the name "Nome"`},
		{template + `"header_parameters":{"a":"a","b":"b"}}`, "send.header_parameters: too many parameters, limit 1"},
	} {
		element, problems := Parse([]byte(c[0]), "send", PixSettings{})
		if len(problems) != 1 || !strings.HasPrefix(problems[0].String(), c[1]) || element.Type != "" {
			t.Errorf("%.200s\ngot %v, want %s", c[0], problems, c[1])
		}
	}
}

// mutate replaces some of the values in a JSON document.
func mutate(t *rapid.T, value gjson.Result) string {
	switch rapid.IntRange(0, 19).Draw(t, "change") {
	case 18:
		text, _ := json.Marshal(rapid.String().Draw(t, "text"))
		return string(text)
	case 19:
		return rapid.SampledFrom([]string{"null", "[]", "{}", "0", "-1", "1e999", "1.5", "true", `"\ud800"`, "\"\xff\"", `[null]`}).Draw(t, "value")
	}
	if value.Type != gjson.JSON {
		return value.Raw
	}
	var parts []string
	for name, inner := range value.ForEach {
		parts = append(parts, strings.TrimPrefix(name.Raw+":", ":")+mutate(t, inner))
	}
	return value.Raw[:1] + strings.Join(parts, ",") + value.Raw[len(value.Raw)-1:]
}

func TestWhatParsesSurvivesStorage(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		for _, sample := range samples {
			if element, problems := Parse([]byte(mutate(t, gjson.Parse(sample.typed))), "send", PixSettings{}); problems == nil {
				roundTrip(t, element)
			}
		}
	})
}
