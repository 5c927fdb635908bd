package docs_test

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/prosahq/prosa/docs"
	"github.com/prosahq/prosa/internal/effects"
)

var schema = jsonschema.MustCompileString("result-keys.json", string(docs.ResultKeysSchema))

func check(t *testing.T, result string) (effects.Reading, error) {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(result), &value); err != nil {
		t.Fatalf("%v in %s", err, result)
	}
	return effects.Read(effects.Result{Text: []string{result}}, effects.Options{}), schema.Validate(value)
}

func TestToolGuideExamples(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("tool-guide.md")
	if err != nil {
		t.Fatal(err)
	}
	types := map[string]bool{}
	for _, block := range regexp.MustCompile("(?s)```json[^\n]*\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		example := block[1]
		reading, err := check(t, example)
		if err != nil || reading.Problems != nil || strings.Contains(example, "atalia") == reading.Effects.IsZero() {
			t.Errorf("%s\nschema: %v\nreading: %+v", example, err, reading)
		}
		for _, element := range reading.Effects.Send {
			types[element.Type] = true
		}
		// What the API shows of an element can be sent again.
		if shown, _ := json.Marshal(reading.Effects.Send); reading.Effects.Send != nil {
			if again, err := check(t, `{"atalia.send":`+string(shown)+`}`); err != nil || again.Problems != nil {
				t.Errorf("%s\nschema: %v\nproblems: %v", shown, err, again.Problems)
			}
		}
	}
	if len(types) != 10 {
		t.Errorf("the guide shows only %v", types)
	}
}

func TestSchemaAndReadRefuseAlike(t *testing.T) {
	t.Parallel()
	long := func(n int) string { return `"` + strings.Repeat("a", n) + `"` }
	for _, keys := range []string{
		`"sned": {}`,
		`"final": "yes"`,
		`"tags": [` + long(101) + `]`,
		`"tags": {"delete": ["a"]}`,
		`"event": {"name": "sale", "value": "1.234"}`,
		`"event": {"name": "sale", "start": "09:00"}`,
		`"send": {"type": "poll"}`,
		`"send": {"type": "text", "text": ` + long(32769) + `}`,
		`"send": {"type": "buttons", "text": "a", "buttons": [{"id": 1, "title": ` + long(21) + `}]}`,
		`"send": {"type": "list", "text": "a", "button": "b"}`,
		`"send": {"type": "list", "text": "a", "button": "b", "rows": [{"id": 1, "title": ` + long(25) + `}]}`,
		`"send": {"type": "media", "kind": "audio", "url": "https://a.example/a", "caption": "a"}`,
		`"send": {"type": "link", "text": "a", "url": "ftp://a.example", "label": "b"}`,
		`"send": {"type": "location", "latitude": 91, "longitude": 0}`,
		`"send": {"type": "pix", "text": "a", "code": "123", "amount": 1}`,
		`"send": {"type": "template", "name": "a", "language": "pt_BR", "parameters": ["a\nb"]}`,
	} {
		if reading, err := check(t, `{"atalia": {`+keys+`}}`); err == nil || reading.Problems == nil {
			t.Errorf("%.100s\nschema: %v\nproblems: %v", keys, err, reading.Problems)
		}
	}
}
