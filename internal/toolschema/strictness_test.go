package toolschema_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/prosahq/prosa/internal/toolschema"
)

type (
	obj = map[string]any
	// failer is what testing.T and rapid.T have in common.
	failer interface {
		Helper()
		Fatalf(format string, args ...any)
	}
)

func parse(t failer, text []byte) (value any) {
	t.Helper()
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func marshal(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// compile also holds the result to every rule and limit of strict mode.
func compile(t failer, schema string, hidden ...string) *toolschema.Schema {
	t.Helper()
	s, err := toolschema.Compile([]byte(schema), hidden)
	if err != nil {
		t.Fatalf("Compile(%.500s): %v", schema, err)
	}
	c := strictness{t: t, root: parse(t, s.Strict()).(obj)}
	c.require(c.root["type"] == "object" && c.root["enum"] == nil && c.root["anyOf"] == nil, "a plain object at the root")
	c.node(c.root, 1)
	c.require(c.properties <= 5000 && c.enumValues <= 1000 && c.chars <= 120_000, "the size limits")
	return s
}

func validates(t failer, schema, value string) error {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("mem:///test.json", strings.NewReader(schema)); err != nil {
		t.Fatalf("%v", err)
	}
	validator, err := compiler.Compile("mem:///test.json")
	if err != nil {
		t.Fatalf("%v in %s", err, schema)
	}
	return validator.Validate(parse(t, []byte(value)))
}

type strictness struct {
	t                             failer
	root                          obj
	properties, enumValues, chars int
}

func (c *strictness) require(ok bool, rule string) {
	if !ok {
		c.t.Fatalf("strict mode demands %s: %.3000s", rule, marshal(c.root))
	}
}

func (c *strictness) literal(text string) {
	c.chars += len(text)
	c.require(!strings.ContainsAny(text, "\"\n"), "no quote or newline in a literal")
}

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

func (c *strictness) node(value any, depth int) {
	node, _ := value.(obj)
	c.require(node["type"] != nil || node["anyOf"] != nil || node["$ref"] != nil, "a type, anyOf or $ref")
	types := marshal(node["type"])
	if strings.Contains(types, "object") {
		properties, ok := node["properties"].(obj)
		c.require(ok && node["additionalProperties"] == false && depth <= 10, "closed objects, 10 deep at most")
		var required []string
		for _, name := range node["required"].([]any) {
			required = append(required, name.(string))
		}
		slices.Sort(required)
		c.require(slices.Equal(required, slices.Sorted(maps.Keys(properties))), "exactly the properties required")
	}
	c.require(strings.Contains(types, "array") == (node["items"] != nil), "items on arrays")
	for keyword, value := range node {
		switch keyword {
		case "type", "description", "required", "additionalProperties", "minItems", "maxItems",
			"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
		case "$ref":
			defs, _ := c.root["$defs"].(obj)
			c.require(len(node) == 1 && defs[strings.TrimPrefix(value.(string), "#/$defs/")] != nil, "a lone $ref that resolves")
		case "format":
			c.require(slices.Contains(strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid"), value.(string)), "a known format")
		case "pattern":
			c.require(!lookaround.MatchString(value.(string)), "no lookaround")
		case "enum":
			for _, item := range value.([]any) {
				text, _ := item.(string)
				c.literal(text)
				c.enumValues++
			}
		case "items":
			c.node(value, depth+1)
		case "anyOf":
			for _, branch := range value.([]any) {
				c.node(branch, depth)
			}
		case "properties", "$defs":
			for name, child := range value.(obj) {
				if c.literal(name); keyword == "properties" {
					c.properties++
				}
				c.node(child, depth+1)
			}
		default:
			c.require(false, "no "+keyword)
		}
	}
}
