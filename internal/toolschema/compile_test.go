package toolschema_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/toolschema"
)

// series joins n copies of pattern, with @ for the index and + for the next one.
func series(n int, pattern string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("@", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(pattern)
	}
	return strings.Join(parts, ",")
}

func TestStrictKeepsOrderAndTellsWhatItCannotEnforce(t *testing.T) {
	t.Parallel()
	got := compile(t, `{"type":"object","required":["z"],"properties":{
		"z":{"type":"string","description":"Site.","format":"uri","maxLength":9},
		"phone":{"type":"string"},
		"a":{"type":"integer","minimum":1,"default":5},
		"m":{"type":"object","additionalProperties":{"$ref":"#/$defs/n"}}},
		"$defs":{"n":{"type":"number"},"unused":{}}}`, "phone").Strict()
	want := `{"type":"object","properties":{` +
		`"z":{"type":"string","description":"Site.\nMust satisfy {\"format\":\"uri\",\"maxLength\":9}"},` +
		`"a":{"type":["integer","null"],"minimum":1,"description":"Default: 5"},` +
		`"m":{"type":["string","null"],"description":"A JSON object, written as a string. Its JSON Schema: {\"additionalProperties\":{\"$ref\":\"#/$defs/n\"}}"}},` +
		`"required":["z","a","m"],"additionalProperties":false,` +
		`"description":"$defs of the JSON Schemas quoted in descriptions: {\"n\":{\"type\":\"number\"}}"}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSchemasPastStrictLimitsStillWork(t *testing.T) {
	t.Parallel()
	deep := strings.Repeat(`{"p":`, 30) + `1` + strings.Repeat(`}`, 30)
	for name, c := range map[string]struct{ schema, given, want string }{
		"deep": {
			strings.Repeat(`{"properties":{"p":`, 30) + `{"type":"integer"}` + strings.Repeat(`}}`, 30),
			strings.Repeat(`{"p":`, 10) + marshal(deep[10*len(`{"p":`):len(deep)-10]) + strings.Repeat(`}`, 10), deep,
		},
		"wide inside": {p(`{"properties":{` + series(5001, `"k@":{"type":"integer"}`) + `}}`), `{"p":"{\"k7\":1}"}`, `{"p":{"k7":1}}`},
		"wide root":   {`{"properties":{` + series(5001, `"k@":{"type":"integer"}`) + `}}`, `{"arguments":"{\"k7\":1}"}`, `{"k7":1}`},
		"long enum":   {p(`{"enum":[` + series(5570, `"city @"`) + `]}`), `{"p":"city 7"}`, `{"p":"city 7"}`},
		"many unions": {p(`{"type":"object","allOf":[` + series(20, `{"anyOf":[{"properties":{"a@":{"type":"integer"}}},{"properties":{"b@":{"type":"integer"}}}]}`) + `]}`), `{"p":{` + series(20, `"a@":null,"b@":null`) + `}}`, `{"p":{}}`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := compile(t, c.schema)
			if err := validates(t, string(s.Strict()), c.given); err != nil {
				t.Fatal(err)
			}
			if got, err := s.Arguments(c.given, nil); string(got) != c.want {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestBadSchemasAreRefused(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "valid.json")
	if err := os.WriteFile(file, []byte(`{"enum":["s3cret"]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ schema, want string }{
		{p(`{"$ref":` + marshal("file://"+filepath.ToSlash(file)) + `}`), "a file:// reference"},
		{p(`{"$ref":` + marshal(file) + `}`), "a relative reference"},
		{p(`{"$dynamicRef":"https://u:s3cret@schemas.invalid/a?key=s3cret"}`), "a network reference"},
		{`{"type":`, "not valid JSON"},
		{`"object"`, "must be a JSON object"},
		{`{"type":"string"}`, "does not accept an object"},
		{`{"$ref":"#"}`, "leads back to itself"},
		{`{"description":"` + strings.Repeat("a", 1<<20) + `"}`, "larger than 1 MiB"},
		{`{"properties":{` + series(10_000, `"@":{}`) + `}}`, "more than 10000 subschemas"},
		{strings.Repeat(`{"not":`, 200), "more than 128 levels"},
		{`{"$ref":"#/$defs/0","$defs":{` + series(40, `"@":{"allOf":[{"$ref":"#/$defs/+"},{"$ref":"#/$defs/+"}]}`) + `}}`, "expands to more than"},
		{`{"properties":{` + series(100, `"@":{"$ref":"#/$defs/d"}`) + `},"$defs":{"d":{"title":"` + strings.Repeat("a", 1<<19) + `"}}}`, "too large"},
	} {
		_, err := toolschema.Compile([]byte(c.schema), nil)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cret") {
			t.Errorf("%.80s: got %v; want %s", c.schema, err, c.want)
		}
	}
}

func TestParametersAndChecks(t *testing.T) {
	t.Parallel()
	s := compile(t, payment, "parts")
	want := []toolschema.Parameter{{Name: "kind", Type: "string", Required: true}, {Name: "detail", Type: "string | object", Required: true}, {Name: "parts", Type: "integer"}}
	if got := s.Parameters(); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	for _, c := range []struct {
		err   error
		valid bool
	}{
		{s.Check([]byte(`{"kind":"card","detail":{},"parts":2}`)), true},
		{s.Check([]byte(`{"kind":"card","detail":"{}"}`)), false},
		{s.CheckFixed("kind", []byte(`"card"`)), true},
		{s.CheckFixed("kind", []byte(`"cash"`)), false},
		{s.CheckFixed("parts", []byte(`1.5`)), false},
		{s.CheckFixed("parts", []byte(`{`)), false},
		{compile(t, tree).CheckFixed("children", []byte(`[{"name":"a"}]`)), true},
		{compile(t, tree).CheckFixed("children", []byte(`[{}]`)), false},
	} {
		if (c.err == nil) != c.valid {
			t.Errorf("got %v; want valid: %t", c.err, c.valid)
		}
	}
	_, err := toolschema.Compile([]byte(payment), []string{"Kind"})
	for _, err := range []error{err, s.CheckFixed("Kind", []byte(`1`))} {
		if unknown, ok := errors.AsType[*toolschema.UnknownParameterError](err); !ok || unknown.Name != "Kind" {
			t.Errorf("got %v", err)
		}
	}
}

func TestNames(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a", 64)
	tools := []toolschema.Name{
		{"a", "get-order"}, {"a", long}, {"a", "ver.preço"}, {"a", "search"}, {"b", "search"},
		{"a", long + "1"}, {"a", long + "2"}, {"a", ""}, {"a", "注文"}, {"b", "search"},
	}
	names := toolschema.Names(tools)
	if names[0] != "get-order" || names[1] != long || !strings.HasPrefix(names[2], "ver_preco_") {
		t.Errorf("got %q", names)
	}
	if got := toolschema.Names([]toolschema.Name{tools[4], tools[3], tools[2]}); !slices.Equal(got, []string{names[4], names[3], names[2]}) {
		t.Errorf("names changed with the list: %q", got)
	}
	// A server may list a tool under the very name derived for another.
	names = toolschema.Names(append(tools, toolschema.Name{Scope: "c", Name: names[2]}))
	legal := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	for i, name := range names {
		if !legal.MatchString(name) || slices.Index(names, name) != i {
			t.Errorf("%q is illegal or repeated", name)
		}
	}
}
