package models

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// Once a schema has grown to this size, its other references are cut.
	maxInlinedBytes = 128 << 10
	// A definition that uses itself is written out this many times.
	maxRecursion = 2
)

var beyondGemini = regexp.MustCompile(`"\$ref"|"format"|"properties"\s*:\s*\{\s*\}`)

// narrowSchema rewrites what Gemini has refused in a strict schema: references
// are written out, formats move to the description, and an empty "properties"
// goes. Key order stays, since the model writes arguments in it.
func narrowSchema(schema json.RawMessage) json.RawMessage {
	if !beyondGemini.Match(schema) || !json.Valid(schema) {
		return schema
	}
	root := gjson.ParseBytes(schema)
	n := narrower{targets: map[string]gjson.Result{"#": root}, open: map[string]int{}}
	for name, definition := range root.Get("$defs").Map() {
		n.targets["#/$defs/"+name] = definition
	}
	n.schema(root)
	return n.out
}

type narrower struct {
	targets map[string]gjson.Result
	open    map[string]int // how often each reference is being written out
	out     []byte
}

func (n *narrower) schema(node gjson.Result) {
	if !node.IsObject() {
		n.out = append(n.out, node.Raw...)
		return
	}
	if ref := node.Get("$ref").Str; ref != "" {
		n.inline(ref)
		return
	}
	properties, format := node.Get("properties"), node.Get("format").Str
	dropped := []string{"$defs"}
	if properties.IsObject() && len(properties.Map()) == 0 {
		dropped = append(dropped, "properties", "required")
	}
	n.out = append(n.out, '{')
	if format != "" && format != "date-time" {
		dropped = append(dropped, "format", "description")
		n.key("description")
		n.out = gjson.AppendJSONString(n.out, strings.TrimSpace(node.Get("description").Str+" (format: "+format+")"))
	}
	for key, value := range node.ForEach {
		if !slices.Contains(dropped, key.Str) {
			n.key(key.Str)
			n.keyword(key.Str, value)
		}
	}
	n.out = append(n.out, '}')
}

// keyword descends only where schemas are: a parameter may itself be named "format".
func (n *narrower) keyword(name string, value gjson.Result) {
	switch {
	case name == "items":
		n.schema(value)
	case name == "properties" && value.IsObject():
		n.out = append(n.out, '{')
		for key, property := range value.ForEach {
			n.key(key.Str)
			n.schema(property)
		}
		n.out = append(n.out, '}')
	case name == "anyOf" && value.IsArray():
		n.out = append(n.out, '[')
		for i, branch := range value.Array() {
			if i > 0 {
				n.out = append(n.out, ',')
			}
			n.schema(branch)
		}
		n.out = append(n.out, ']')
	default:
		n.out = append(n.out, value.Raw...)
	}
}

func (n *narrower) inline(ref string) {
	target, ok := n.targets[ref]
	if !ok || n.open[ref] >= maxRecursion || len(n.out) > maxInlinedBytes {
		n.out = append(n.out, `{"type":`+cmp.Or(target.Get("type").Raw, `"object"`)+`}`...)
		return
	}
	n.open[ref]++
	n.schema(target)
	n.open[ref]--
}

func (n *narrower) key(name string) {
	if n.out[len(n.out)-1] != '{' {
		n.out = append(n.out, ',')
	}
	n.out = append(gjson.AppendJSONString(n.out, name), ':')
}
