package toolschema_test

import (
	"encoding/json"
	"testing"

	"github.com/prosahq/prosa/internal/toolschema"
)

func FuzzSchemaAndArguments(f *testing.F) {
	f.Add(`{"type":"object","properties":{"a":{"type":"integer","minimum":1},"b":{"$ref":"#/$defs/d"}},"required":["a"],"$defs":{"d":{"type":"array","items":{"enum":["x",null]}}}}`, `{"a":1,"b":["x"]}`)
	f.Add(`{"properties":{"a":{"oneOf":[{"type":"string","pattern":"^a"},{"type":"object"}]},"b":{"allOf":[{"$ref":"#"}]}},"additionalProperties":true}`, `{"a":"{}","b":null}`)
	f.Fuzz(func(t *testing.T, schema, arguments string) {
		s, err := toolschema.Compile([]byte(schema), nil)
		if err != nil {
			return
		}
		if !json.Valid(s.Strict()) {
			t.Fatalf("the model would be shown %s", s.Strict())
		}
		if got, err := s.Arguments(arguments, nil); err == nil && (!json.Valid(got) || s.Check(got) != nil) {
			t.Fatalf("the tool would be sent %s, which its schema refuses", got)
		}
	})
}
