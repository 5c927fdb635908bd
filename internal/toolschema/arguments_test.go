package toolschema_test

import (
	"encoding/json"
	"strings"
	"testing"
)

// p returns the schema of a tool with one required parameter, "p".
func p(schema string) string {
	return `{"type":"object","properties":{"p":` + schema + `},"required":["p"]}`
}

const (
	order = `{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"note":{"type":"string"},"meta":{"type":"object"},
		"lines":{"type":"array","items":{"type":"object","required":["sku"],"properties":{"sku":{"type":"string"},"qty":{"type":"integer","minimum":1}}}}}}`
	payment = `{"oneOf":[
		{"type":"object","properties":{"kind":{"const":"pix"},"detail":{"type":"string"}},"required":["kind","detail"]},
		{"type":"object","properties":{"kind":{"const":"card"},"detail":{"type":"object"},"parts":{"type":"integer"}},"required":["kind","detail"]}]}`
	tree   = `{"type":"object","properties":{"name":{"type":"string"},"children":{"type":"array","items":{"$ref":"#"}}},"required":["name"]}`
	either = `{"type":"object","properties":{"cpf":{"type":"string"},"email":{"type":"string"}},"oneOf":[{"required":["cpf"]},{"required":["email"]}]}`
	filter = `{"type":"object","properties":{"p":{"$ref":"#/$defs/f"}},"$defs":{"f":{"anyOf":[{"type":"string"},
		{"type":"object","properties":{"op":{"const":"and"},"of":{"$ref":"#/$defs/f"}}},
		{"type":"object","properties":{"op":{"const":"or"},"of":{"$ref":"#/$defs/f"}}}]}}}`
)

func TestStrictArgumentsAreRestored(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ schema, given, want string }{
		"nulls at every depth": {order, `{"id":1,"note":null,"meta":null,"lines":[{"sku":"a","qty":null}]}`, `{"id":1,"lines":[{"sku":"a"}]}`},
		"required null":        {p(`{"type":["string","null"]}`), `{"p":null}`, `{"p":null}`},
		"optional enum":        {`{"properties":{"p":{"enum":["a",1]}}}`, `{"p":null}`, `{}`},
		"big numbers":          {order, `{"id":12345678901234567890123,"note":null,"meta":"{\"z\":0.10,\"a\":null}","lines":null}`, `{"id":12345678901234567890123,"meta":{"z":0.10,"a":null}}`},
		"null in a string":     {order, `{"id":1,"note":"null","meta":"null","lines":null}`, `{"id":1,"note":"null"}`},
		"text stays text":      {p(`{"type":"string"}`), `{"p":"{\"a\":\"<é>\"}"}`, `{"p":"{\"a\":\"<é>\"}"}`},
		"any value":            {p(`{}`), `{"p":"[1]"}`, `{"p":[1]}`},
		"any value, quoted":    {p(`true`), `{"p":"\"12\""}`, `{"p":"12"}`},
		"any value, unquoted":  {p(`{}`), `{"p":"olá"}`, `{"p":"olá"}`},
		"map":                  {p(`{"type":"object","additionalProperties":{"type":"integer"}}`), `{"p":"{\"a\":1}"}`, `{"p":{"a":1}}`},
		"list of anything":     {p(`{"type":"array"}`), `{"p":"[1,\"2\"]"}`, `{"p":[1,"2"]}`},
		"string or map: map":   {p(`{"type":["string","object"]}`), `{"p":"{}"}`, `{"p":{}}`},
		"string or map: text":  {p(`{"type":["string","object"]}`), `{"p":"\"12\""}`, `{"p":"\"12\""}`},
		"string or map: both":  {p(`{"type":["string","object"]}`), `{"p":"\"{}\""}`, `{"p":"{}"}`},
		"map or object":        {p(`{"anyOf":[{"type":"object"},{"properties":{"a":{"type":"string"}}}]}`), `{"p":{"a":null}}`, `{"p":{}}`},
		"extras":               {`{"properties":{"a":{"type":"string"}},"additionalProperties":true}`, `{"a":null,"additional_properties":"{\"a\":\"x\",\"b\":2}"}`, `{"b":2}`},
		"tuple":                {p(`{"type":"array","items":[{"type":"string"},{"type":"object"}],"additionalItems":false}`), `{"p":["{}","{}"]}`, `{"p":["{}",{}]}`},
		"union, first":         {p(payment), `{"p":{"kind":"pix","detail":"{}"}}`, `{"p":{"kind":"pix","detail":"{}"}}`},
		"union, second":        {p(payment), `{"p":{"kind":"card","detail":"{}","parts":null}}`, `{"p":{"kind":"card","detail":{}}}`},
		"union at the root":    {payment, `{"arguments":{"kind":"card","detail":"{}","parts":2}}`, `{"kind":"card","detail":{},"parts":2}`},
		"one of two required":  {either, `{"cpf":null,"email":"a@b.c"}`, `{"email":"a@b.c"}`},
		"recursion":            {tree, `{"name":"a","children":[{"name":"b","children":[{"name":"c","children":null}]}]}`, `{"name":"a","children":[{"name":"b","children":[{"name":"c"}]}]}`},
		"recursive union":      {filter, `{"p":{"op":"or","of":{"op":null,"of":"x"}}}`, `{"p":{"op":"or","of":{"of":"x"}}}`},
		"allOf":                {`{"allOf":[{"$ref":"#/definitions/a"},{"properties":{"b":{"type":"integer"}}}],"definitions":{"a":{"properties":{"a":{"type":"string"}}}}}`, `{"a":"x","b":null}`, `{"a":"x"}`},
		"conditional property": {`{"properties":{"a":{"type":"boolean"}},"if":{"properties":{"a":{"const":true}}},"then":{"properties":{"b":{"type":"string"}},"required":["b"]}}`, `{"a":true,"b":"1"}`, `{"a":true,"b":"1"}`},
		"pointer to a sibling": {`{"properties":{"a/b c":{"type":"integer"},"c":{"$ref":"#/properties/a~1b%20c","description":"d"}}}`, `{"a/b c":1,"c":2}`, `{"a/b c":1,"c":2}`},
		"anchor and id":        {`{"$id":"https://shop.example/t","properties":{"a":{"$ref":"#n"},"b":{"$ref":"https://shop.example/t#/$defs/n"}},"$defs":{"n":{"$anchor":"n","type":"integer"}}}`, `{"a":1,"b":2}`, `{"a":1,"b":2}`},
		"dangling reference":   {p(`{"$ref":"#/$defs/gone"}`), `{"p":"{}"}`, `{"p":{}}`},
		"keywords as names":    {`{"properties":{"$ref":{"type":"string"},"required":{"type":"boolean"},"properties":{"default":{"$ref":"file:///x"},"type":"integer"}}}`, `{"$ref":"x","required":true,"properties":null}`, `{"$ref":"x","required":true}`},
		"unusable names":       {`{"properties":{"a\"b":{"type":"integer"},"a_b":{"type":"integer"},"":{"type":"integer"}}}`, `{"a_b_2":1,"a_b":2,"property":3}`, `{"a\"b":1,"a_b":2,"":3}`},
		"unusable enum":        {p(`{"enum":["a\nb",{"c":1}]}`), `{"p":"{\"c\":1}"}`, `{"p":{"c":1}}`},
		"lookahead":            {p(`{"oneOf":[{"type":"string","pattern":"^(?=a)"},{"type":"string","pattern":"^(?!a)"}]}`), `{"p":"a"}`, `{"p":"a"}`},
		"lookahead in names":   {p(`{"patternProperties":{"^(?!_)":{}},"additionalProperties":false}`), `{"p":"{\"a\":1}"}`, `{"p":{"a":1}}`},
		"PHP's empty map":      {`{"type":"object","properties":[],"required":{}}`, `{}`, `{}`},
		"PHP's empty schema":   {`[]`, `{}`, `{}`},
		"no schema":            {``, `{}`, `{}`},
		"nullable":             {p(`{"type":"string","enum":["a"],"nullable":true}`), `{"p":null}`, `{"p":null}`},
		"hand-written types":   {`{"properties":{"a":"int","b":{"type":"Float","minimum":"1"}}}`, `{"a":1,"b":1.5}`, `{"a":1,"b":1.5}`},
		"undeclared required":  {`{"type":"object","required":["a"]}`, `{"a":"\"x\""}`, `{"a":"x"}`},
		"format as a hint":     {`{"$schema":"https://json-schema.org/draft/2020-12/schema","properties":{"p":{"type":"string","format":"uri"}}}`, `{"p":"a b"}`, `{"p":"a b"}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := compile(t, c.schema)
			if err := validates(t, string(s.Strict()), c.given); err != nil {
				t.Fatalf("%s does not allow %s: %v", s.Strict(), c.given, err)
			}
			if got, err := s.Arguments(c.given, nil); string(got) != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestPlainArgumentsAreAccepted(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, given, want string }{
		{order, `{"id":1,"meta":{"a":null}}`, `{"id":1,"meta":{"a":null}}`},
		{order, `{"id":1,"invented":2,"lines":[{"sku":"a","invented":3}]}`, `{"id":1,"lines":[{"sku":"a"}]}`},
		{payment, `{"kind":"card","detail":{}}`, `{"kind":"card","detail":{}}`},
		{`{"additionalProperties":{"type":"integer"}}`, `{"a":1}`, `{"a":1}`},
		{`{"type":"object"}`, ``, `{}`},
		{`{"type":"object"}`, `null`, `{}`},
		{`{"type":"object"}`, `{"invented":1}`, `{}`},
	} {
		if got, err := compile(t, c.schema).Arguments(c.given, nil); string(got) != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.given, got, err, c.want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ schema, given, want string }{
		{order, `{}`, `"id": is required`},
		{order, `{"id":null}`, `"id": expected integer, but got null`},
		{order, `{"id":1,"lines":[{"sku":"a"},{"qty":0}]}`, `"lines.1.qty": must be >= 1 but found 0; "lines.1.sku": is required`},
		{order, `{"id":1,"meta":"{oops"}`, `"meta": must hold a JSON object, but is not valid JSON`},
		{order, `{"id":1,"meta":"[]"}`, `"meta": expected object, but got array`},
		{order, `{"id":1`, `not valid JSON`},
		{order, `{"id":1}{"id":2}`, `more text after`},
		{order, `[]`, `must be a JSON object`},
		{order, `{"id":1e999999999}`, `more than 400 digits`},
		{order, strings.Repeat("[", 200), `more than 128 levels`},
		{order, strings.Repeat(" ", 4<<20+1), `larger than 4 MiB`},
		{payment, `{"kind":"card","detail":"{}","parts":"x"}`, `arguments: "parts": expected integer`},
		{payment, `{"kind":"cash","detail":"x"}`, `"kind": value must be "pix"`},
		{either, `{}`, `"cpf": is required, or else "email": is required`},
		{either, `{"cpf":"1","email":"2"}`, `more than one of the alternatives`},
		{p(`{"anyOf":[{"type":"string"},{"type":"null"}]}`), `{"p":1}`, `"p": expected string or null, but got number`},
		{p(`{"type":"string","format":"date"}`), `{"p":"` + strings.Repeat("x", 9999) + `"}`, `is not valid 'date'`},
		{p(`{"type":"number","minimum":0,"exclusiveMinimum":true}`), `{"p":0}`, `"p": must be > 0`},
		{`{"properties":{"é'/":{"type":"string","required":true}}}`, `{}`, `"é'/": is required`},
		{filter, `{"p":` + strings.Repeat(`{"op":"or","of":`, 60) + `"x"` + strings.Repeat(`}`, 61), `too complex`},
	} {
		_, err := compile(t, c.schema).Arguments(c.given, nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 1000 {
			t.Errorf("%.80s: got %v; want %s", c.given, err, c.want)
		}
	}
}

func TestFixedValuesWin(t *testing.T) {
	t.Parallel()
	const open = `{"properties":{"user_id":{"type":"string","format":"uuid"},"q":{"type":"string"}},"required":["user_id"],
		"additionalProperties":true,"dependentRequired":{"q":["user_id"]},"examples":[{"user_id":"x"}]}`
	const id = `"6f1c1f0e-58a5-4c5b-9d6e-0a4b7c2d9e11"`
	s := compile(t, open, "user_id")
	if strings.Contains(string(s.Strict()), "user_id") {
		t.Errorf("the model is shown the hidden parameter: %s", s.Strict())
	}
	for _, given := range []string{
		`{"q":"a"}`,
		`{"user_id":"x","q":"a","user_id":"y"}`,
		`{"q":"a","user\u005fid":"x","USER_ID":"x","userId":"x","uſer_id":"x"}`,
		`{"q":"a","additional_properties":"{\"user_id\":\"x\",\"User.Id\":\"x\"}"}`,
	} {
		got, err := s.Arguments(given, map[string]json.RawMessage{"user_id": []byte(id)})
		if want := `{"q":"a","user_id":` + id + `}`; string(got) != want {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
	for _, fixed := range []map[string]json.RawMessage{nil, {"user_id": []byte(`"s3cret"`)}, {"user_id": []byte(`s3cret`)}} {
		_, err := s.Arguments(`{"user_id":`+id+`}`, fixed)
		if err == nil || strings.Contains(err.Error(), "s3cret") || !strings.Contains(err.Error(), `"user_id": is set by the platform`) {
			t.Errorf("with %s: %v", fixed, err)
		}
	}
}

func TestFixedValueSkipsVariantsThatRefuseIt(t *testing.T) {
	t.Parallel()
	s := compile(t, `{"anyOf":[
		{"properties":{"order":{"type":"integer"},"phone":{"type":"string"}},"required":["order","phone"]},
		{"properties":{"faq":{"type":"string"}},"additionalProperties":false}]}`, "phone")
	for given, want := range map[string]string{
		`{"arguments":{"order":1,"phone":"x"}}`: `{"order":1,"phone":"55"}`,
		`{"arguments":{"faq":"a","phone":"x"}}`: `{"faq":"a"}`,
	} {
		if got, err := s.Arguments(given, map[string]json.RawMessage{"phone": []byte(`"55"`)}); string(got) != want {
			t.Errorf("%s: got %s, %v", given, got, err)
		}
	}
}

func BenchmarkArguments(b *testing.B) {
	s := compile(b, order, "id")
	fixed := map[string]json.RawMessage{"id": []byte("1042")}
	for name, given := range map[string]string{
		"small":      `{"note":"sem cebola","meta":null,"lines":null}`,
		"1MB text":   `{"note":"` + strings.Repeat("a", 1<<20) + `"}`,
		"1MB values": `{"lines":[` + strings.Repeat(`{"sku":"A-1042","qty":2},`, 42_000) + `{"sku":"z","qty":null}]}`,
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.Arguments(given, fixed); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
