package toolschema_test

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/toolschema"
)

func TestMain(m *testing.M) {
	// Defaults only: the command line is parsed later.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func pick[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "option") }

func upTo(t *rapid.T, n int) int { return rapid.IntRange(0, n).Draw(t, "count") }

var propertyNames = []string{"a", "b", "c", "type", "$ref", "x\"y", "arguments", "additional_properties"}

// validSchema draws a well-formed 2020-12 schema, whose references are to "#" and "#/$defs/d".
func validSchema(t *rapid.T, depth int) any {
	if depth == 0 {
		return parse(t, []byte(pick(t, `{"type":"string"}`, `{"type":"integer","minimum":1}`, `{"type":["number","null"]}`, `{"type":"boolean"}`,
			`{"enum":["a",1,null,"q\"",[1]]}`, `{"const":"b"}`, `{}`, `false`, `{"type":"object"}`, `{"type":["string","array"],"minLength":1}`,
			`{"properties":{"a":{"$ref":"#"}}}`, `{"type":"array","items":{"$ref":"#/$defs/d","description":"d"}}`)))
	}
	switch upTo(t, 5) {
	case 0:
		return validSchema(t, 0)
	case 1:
		return obj{"type": "array", "items": validSchema(t, depth-1), "uniqueItems": pick(t, false, true)}
	case 2:
		return obj{"type": "array", "prefixItems": []any{validSchema(t, depth-1), validSchema(t, 0)}, "items": validSchema(t, 0)}
	case 3:
		return obj{pick(t, "anyOf", "oneOf", "allOf"): []any{validSchema(t, depth-1), validSchema(t, depth-1)}}
	}
	return objectSchema(t, depth)
}

func objectSchema(t *rapid.T, depth int) obj {
	properties, required := obj{}, []any{}
	for range upTo(t, 3) {
		name := pick(t, propertyNames...)
		if properties[name] == nil && pick(t, false, true) {
			required = append(required, name)
		}
		properties[name] = validSchema(t, depth-1)
	}
	schema := obj{"type": "object", "properties": properties, "required": required}
	switch keyword := pick(t, "", "", "additionalProperties", "unevaluatedProperties", "anyOf", "oneOf", "allOf", "then"); {
	case strings.HasSuffix(keyword, "Properties"):
		schema[keyword] = validSchema(t, 0)
	case keyword == "" || depth == 1:
	case keyword == "then":
		schema["if"], schema[keyword] = objectSchema(t, 1), objectSchema(t, 1)
	default:
		schema[keyword] = []any{objectSchema(t, depth-1), objectSchema(t, depth-1)}
	}
	return schema
}

// instance draws a value that a model could write under a strict schema, or nearly so.
func instance(t *rapid.T, root, node obj, depth int) any {
	if depth > 12 {
		return nil
	}
	if ref, ok := node["$ref"].(string); ok {
		return instance(t, root, root["$defs"].(obj)[strings.TrimPrefix(ref, "#/$defs/")].(obj), depth+2)
	}
	if branches, ok := node["anyOf"].([]any); ok {
		return instance(t, root, pick(t, branches...).(obj), depth)
	}
	if values, ok := node["enum"].([]any); ok {
		return pick(t, values...)
	}
	typ := node["type"]
	if types, ok := typ.([]any); ok {
		typ = pick(t, types...)
	}
	switch typ {
	case "string":
		return pick(t, `{}`, `[1]`, `{"a":1,"z":"x"}`, `a`, `"a"`, `null`, `{`)
	case "integer", "number":
		return 1 + upTo(t, 2)
	case "boolean":
		return pick(t, false, true)
	case "array":
		items := []any{}
		for range upTo(t, 2) {
			items = append(items, instance(t, root, node["items"].(obj), depth+1))
		}
		return items
	case "object":
		value, properties := obj{}, node["properties"].(obj)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			value[name] = instance(t, root, properties[name].(obj), depth+1)
		}
		return value
	}
	return nil
}

func TestStrictArgumentsComeBackValidOrAreExplained(t *testing.T) {
	t.Parallel()
	var accepted, refused int
	rapid.Check(t, func(t *rapid.T) {
		root := objectSchema(t, 3)
		root["$defs"] = obj{"d": validSchema(t, 2)}
		original := marshal(root)
		s := compile(t, original)
		if again := compile(t, original); string(again.Strict()) != string(s.Strict()) {
			t.Fatalf("unstable bytes for %s", original)
		}
		strict := parse(t, s.Strict()).(obj)
		given := marshal(instance(t, strict, strict, 0))
		got, err := s.Arguments(given, nil)
		if err != nil {
			refused++
			if text := err.Error(); !strings.HasPrefix(text, `invalid arguments: "`) && !strings.Contains(text, "alternatives") {
				t.Fatalf("%s under %s: the error names no parameter: %v", given, original, err)
			}
			return
		}
		accepted++
		if err := validates(t, original, string(got)); err != nil {
			t.Fatalf("%s became %s, invalid for %s: %v", given, got, original, err)
		}
	})
	if accepted < refused/2 {
		t.Errorf("only %d accepted, against %d refused", accepted, refused)
	}
}

// sample draws a schema together with a valid value, as the tool takes it and as the model writes it.
func sample(t *rapid.T, depth int) (schema obj, value, written any) {
	switch upTo(t, min(depth, 1)*3+1) {
	case 0:
		text := pick(t, "a", "{}", "null", "")
		return obj{"type": "string"}, text, text
	case 1:
		value := obj{"k": pick[any](t, nil, 1, "{}")}
		return pick(t, obj{}, obj{"type": "object"}), value, marshal(value)
	case 2:
		item, value, written := sample(t, depth-1)
		if len(item) == 0 { // a list of anything travels whole
			return obj{"type": "array", "items": item}, []any{value}, marshal([]any{value})
		}
		return obj{"type": "array", "items": item}, []any{value, value}, []any{written, written}
	case 3:
		var branches, values, writings []any
		for _, tag := range []string{"x", "y"} {
			schema, value, written := sample(t, depth-1)
			branches = append(branches, obj{"type": "object", "properties": obj{"tag": obj{"const": tag}, "v": schema}, "required": []any{"tag"}})
			values, writings = append(values, obj{"tag": tag, "v": value}), append(writings, obj{"tag": tag, "v": written})
		}
		i := upTo(t, 1)
		return obj{"oneOf": branches}, values[i], writings[i]
	}
	a, value, written := sample(t, depth-1)
	omitted, _, _ := sample(t, depth-1)
	return obj{"allOf": []any{obj{"properties": obj{"a": a}}, obj{"properties": obj{"b": omitted}}}}, obj{"a": value}, obj{"a": written, "b": nil}
}

func TestValidValuesCanBeWrittenAndComeBackUnchanged(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema, value, written := sample(t, 4)
		s, given, want := compile(t, p(marshal(schema))), marshal(obj{"p": written}), marshal(obj{"p": value})
		if err := validates(t, string(s.Strict()), given); err != nil {
			t.Fatalf("%s does not allow %s: %v", s.Strict(), given, err)
		}
		if got, err := s.Arguments(given, nil); string(got) != want {
			t.Fatalf("%s under %s: got %s, %v; want %s", given, marshal(schema), got, err, want)
		}
	})
}

// garbled draws schema keywords with values of any kind.
func garbled(t *rapid.T, depth int) any {
	switch upTo(t, min(depth, 1)*4) {
	case 0:
		return pick[any](t, nil, true, false, 0, -1, 2.5, "", "object", "array", "string", "#", "#/properties/a", "#/items/0", "(?=a)", "a", []any{}, obj{})
	case 1:
		return []any{garbled(t, depth-1), garbled(t, depth-1)}
	}
	schema := obj{}
	for range 1 + upTo(t, 3) {
		schema[pick(t, strings.Fields(`properties a type items required anyOf oneOf allOf $ref enum const not if then else nullable
			prefixItems additionalItems additionalProperties patternProperties unevaluatedProperties propertyNames dependencies contains
			pattern format minimum exclusiveMinimum multipleOf maxItems description default examples $id $schema`)...)] = garbled(t, depth-1)
	}
	return schema
}

func TestGarbledSchemasAreRepairedOrExplained(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		schema := marshal(pick[any](t, obj{"properties": obj{"a": garbled(t, 4)}}, garbled(t, 4)))
		if _, err := toolschema.Compile([]byte(schema), nil); err != nil {
			if strings.Contains(err.Error(), "jsonschema") {
				t.Fatalf("%s was not repaired: %v", schema, err)
			}
			return
		}
		s := compile(t, schema)
		strict := parse(t, s.Strict()).(obj)
		if got, err := s.Arguments(marshal(instance(t, strict, strict, 0)), nil); err == nil && s.Check(got) != nil {
			t.Fatalf("%s is invalid for %s", got, schema)
		}
	})
}
