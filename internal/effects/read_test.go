package effects

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	hello   = `{"type":"text","text":"Oi"}`
	waiting = `{"atalia":{"status":"waiting"}}`
	pixCode = "00020126370014br.gov.bcb.pix0115pix@ipe.example520400005303986540542.005802BR5911PADARIA IPE6006RECIFE62090505PED4263047A8B"
)

func text(blocks ...string) Result { return Result{Text: blocks} }

func encode(value any) string {
	raw, _ := json.Marshal(value)
	return string(raw)
}

func TestWhereKeysCount(t *testing.T) {
	t.Parallel()
	const applied, none = `{"status":"waiting"}`, `{}`
	arguments := func(raw string) Options { return Options{Arguments: []byte(raw)} }
	for name, c := range map[string]struct {
		result  Result
		options Options
		// An empty data means the text as it came.
		data, effects, ignored string
		failed                 bool
	}{
		"prose":            {result: text("Saiu hoje"), effects: none},
		"order and digits": {result: text(` {"z": 12345678901234567891, "atalia": {"status":"waiting"}, "a": 1.50}`), data: `{"z":12345678901234567891,"a":1.50}`, effects: applied},
		"flat and escaped": {result: text(`{"\u0061talia.status":"waiting"}`), data: `{}`, effects: applied},
		"null":             {result: text(`{"atalia":null,"atalia.send":null,"event":null}`), data: `{"event":null}`, effects: none},
		"nested":           {result: text(`{"data":` + waiting + `}`), effects: none},
		"in a list":        {result: text(`[` + waiting + `]`), effects: none},
		"not quite JSON":   {result: text(waiting + ` said the page`), effects: none},
		"second block":     {result: text("Feito", waiting), data: "Feito\n{}", effects: applied},
		"structured wins":  {result: Result{Text: []string{waiting}, Structured: []byte(`{"a":1}`)}, data: `{"a":1}`, effects: none},
		"null structured":  {result: Result{Text: []string{waiting}, Structured: []byte(`null`)}, data: `{}`, effects: applied},
		"Python":           {result: Result{Structured: []byte(`{"result":` + encode(`{"success":false,"atalia.status":"waiting"}`) + `}`)}, data: `{"success":false}`, effects: applied, failed: true},
		"not a wrapper":    {result: text(`{"url":"a","result":` + encode(waiting) + `}`), effects: none},
		"wrapped twice":    {result: text(`{"result":` + encode(`{"result":`+encode(waiting)+`}`) + `}`), data: `{"result":` + encode(waiting) + `}`, effects: none},
		"isError":          {result: Result{Text: []string{"Falhou", waiting}, Structured: []byte(waiting), IsError: true}, data: "Falhou\n{}", effects: none, ignored: ignoredError, failed: true},
		"success false":    {result: text(`{"success":false,"atalia.status":"waiting","event":{"name":"sale"}}`), data: `{"success":false}`, effects: applied, ignored: ignoredEvent, failed: true},
		"calendar":         {result: text(`{"event":{"name":"Consulta","start":"9h"}}`), effects: none},
		"third party":      {result: text(waiting), options: Options{Ignore: "why"}, effects: none, ignored: "why"},
		"nothing ignored":  {result: text(`{"success":false}`), options: Options{Ignore: "why"}, effects: none, failed: true},

		"echo":           {result: text(waiting), options: arguments(waiting), effects: none, ignored: ignoredEcho},
		"nested echo":    {result: text(waiting), options: arguments(`{"a":[{"b":{"atalia.status":"waiting"}}]}`), effects: none, ignored: ignoredEcho},
		"encoded echo":   {result: text(waiting), options: arguments(`{"a":` + encode(encode(`{"\u0061talia":{"status":"waiting"}}`)) + `}`), effects: none, ignored: ignoredEcho},
		"echo in prose":  {result: text(waiting), options: arguments(`{"a":` + encode("say {this}: { "+waiting+" please") + `}`), effects: none, ignored: ignoredEcho},
		"respelled echo": {result: text(`{"event":{"value":5.0,"name":"\u00e9"}}`), options: arguments(`{"event":{"name":"é","value":5}}`), effects: none, ignored: ignoredEcho},
		"part echo":      {result: text(`{"atalia":{"status":"waiting","tags":"vip"}}`), options: arguments(`{"atalia":{"tags":"vip"}}`), data: `{}`, effects: applied, ignored: ignoredEcho},
		"other value":    {result: text(waiting), options: arguments(`{"atalia":{"status":"bot"}}`), data: `{}`, effects: applied},
		"plain argument": {result: text(waiting), options: arguments(`{"status":"waiting"}`), data: `{}`, effects: applied},
		"unclosed":       {result: text(waiting), options: arguments(`{"event":` + encode(strings.Repeat(`{"a":`, 20_000)) + `}`), data: `{}`, effects: applied},
	} {
		if c.data == "" {
			c.data = c.result.Text[0]
		}
		got := Read(c.result, c.options)
		if got.Data != c.data || encode(got.Effects) != c.effects || got.Ignored != c.ignored || got.Failed != c.failed || got.Problems != nil {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestKeys(t *testing.T) {
	t.Parallel()
	options := Options{Statuses: map[string]string{"Financeiro": StatusWaiting}}
	for _, c := range []struct{ keys, effects, problem string }{
		{`"final":"true","send":` + hello, `{"send":[` + hello + `],"final":true}`, ""},
		{`"final":true,"send":[]`, `{}`, ""},
		{`"final":true,"send":[` + hello + `,{"type":"text"}]`, `{"send":[` + hello + `]}`, "send[1].text: required"},
		{`"final":true,"send":` + hello + `,"status":"x"`, `{"send":[` + hello + `],"final":true}`, `status: "x" is not one of bot, waiting, human, resolved, Financeiro`},
		{`"send":` + hello + `,"send":` + hello, `{"send":[` + hello + `]}`, ""},
		{`"final":true,"send":` + hello + `,"send":[]`, `{"send":[` + hello + `]}`, "send: given more than once"},
		{`"send":[` + strings.Repeat(hello+",", 30) + hello + `]`, `{}`, "send: 31 items, limit 30"},
		{`"status":" financeiro"`, `{"status":"waiting","status_name":"Financeiro"}`, ""},
		{`"status":"Resolved"`, `{"status":"resolved"}`, ""},
		{`"tags":"a, b"`, `{"add_tags":["a, b"]}`, ""},
		{`"tags":{"add":["a"," a",7],"remove":["a","b"]}`, `{"add_tags":["a","7"],"remove_tags":["b"]}`, ""},
		{`"tags":["a","b\u0000"]`, `{"add_tags":["a"]}`, "tags[1]: must not contain a NUL"},
		{`"a\u0000":1`, `{}`, `a\x00: not a result key`},
		{`"event":{"name":"sale","value":"55,00","id":42,"properties":[]}`, `{"event":{"name":"sale","id":"42","currency":"BRL","value":55.00}}`, ""},
		{`"event":{"name":"sale","value":0,"currency":"usd","properties":{"b":1,"a":2}}`, `{"event":{"name":"sale","currency":"USD","value":0.00,"properties":{"b":1,"a":2}}}`, ""},
		{`"event":"sale"`, `{}`, "event: must be an object with a name"},
		{`"event":{"name":"a","value":"1.234"}`, `{}`, `event.value: "1.234" is ambiguous`},
		{`"event":{"name":"a","properties":{"\u0000":1}}`, `{}`, "event.properties: must not contain a NUL"},
		{`"event":{"name":"a","properties":{"a":"\ud800"}}`, `{}`, "event.properties: must not contain duplicate names or invalid Unicode"},
		{`"event":{"name":"a","properties":{"a":1e999999}}`, `{}`, "event.properties: contains a number"},
		{`"event":{"name":"a","properties":{"a":` + strings.Repeat("[", 32) + strings.Repeat("]", 32) + `}}`, `{}`, "event.properties: nested too deep"},
	} {
		body := `{"atalia":{` + c.keys + `}}`
		got := Read(text(body), options)
		if encode(got.Effects) != c.effects || (c.problem == "") != (got.Problems == nil) || !strings.HasPrefix(fmt.Sprint(got.Problems), "["+c.problem) {
			t.Errorf("%.200s\ngot %s %v", c.keys, encode(got.Effects), got.Problems)
		}
		if posted, problems := Parse([]byte(body), options); !reflect.DeepEqual(posted, got.Effects) || !reflect.DeepEqual(problems, got.Problems) {
			t.Errorf("%.200s\nParse gave %s %v", c.keys, encode(posted), problems)
		}
		var journalled Effects
		if err := jsonv2.Unmarshal([]byte(c.effects), &journalled); err != nil || !reflect.DeepEqual(journalled, got.Effects) {
			t.Errorf("%s came back as %+v, %v", c.effects, journalled, err)
		}
	}
}

func TestParseTakesNothingForData(t *testing.T) {
	t.Parallel()
	for _, body := range []string{``, `[]`, `{"atalia":`, `{"send":` + hello + `}`, `{"event":{"name":"a","start":"9h"}}`} {
		if effects, problems := Parse([]byte(body), Options{}); !effects.IsZero() || len(problems) != 1 {
			t.Errorf("%s: got %+v, %v", body, effects, problems)
		}
	}
}

func TestForModel(t *testing.T) {
	t.Parallel()
	charge := Read(text(`{"pix":"`+pixCode+`","atalia":{"status":"waiting","send":[{"type":"pix","text":"Pague","code":"`+pixCode+`"},{}]}}`), Options{})
	for held, wants := range map[bool][]string{
		false: {`{"pix":"[Pix code]"}`, "Sent to the customer", "R$ 42,00", "Applied: status waiting", "send[1].type: required"},
		true:  {"Held back, not sent", "Held back, not applied"},
	} {
		got := charge.ForModel(held)
		for _, want := range wants {
			if !strings.Contains(got, want) || strings.Contains(got, "000201") {
				t.Errorf("want %q and no code in:\n%s", want, got)
			}
		}
	}
	for want, result := range map[string]Result{"Saiu": text("Saiu"), "The tool returned nothing.": {}, "The tool failed and gave no reason.": {IsError: true}} {
		if got := Read(result, Options{}).ForModel(false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// fragments make text that is JSON, or nearly.
var fragments = rapid.SliceOfN(rapid.SampledFrom([]string{
	`{`, `}`, `[`, `]`, `,`, `:`, `"`, `\`, ` `, `1`, `null`, "\xff", `"atalia":`, `"result":`, `"event":`, `"success":false`,
	`"a":1,`, `"atalia.tags":"a"`, `"atalia.send":`, `{"name":"a"}`, hello, waiting, encode(waiting),
}), 0, 8)

func TestOnlyValidJSONHasEffects(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			raw := "{" + strings.Join(fragments.Draw(t, "result"), "") + rapid.SampledFrom([]string{"}", ""}).Draw(t, "end")
			got := Read(text(raw), Options{})
			if valid := json.Valid([]byte(raw)); valid != json.Valid([]byte(got.Data)) || (!valid && !reflect.DeepEqual(got, Reading{Data: raw})) {
				t.Fatalf("%q: got %+v", raw, got)
			}
			for _, options := range []Options{{Ignore: "why"}, {Arguments: []byte(raw)}, {Arguments: []byte(`{"a":` + encode(raw) + `}`)}} {
				if got := Read(text(raw), options); !got.Effects.IsZero() {
					t.Fatalf("%q with %+v: got %+v", raw, options, got)
				}
			}
		}
	})
}

func BenchmarkReadWithoutKeys(b *testing.B) {
	result := text(`{"success":true,"data":[` + strings.Repeat(`{"id":1042,"situacao":"saiu para entrega"},`, 97_000) + `null]}`)
	b.SetBytes(int64(len(result.Text[0])))
	b.ReportAllocs()
	for b.Loop() {
		Read(result, Options{})
	}
}
