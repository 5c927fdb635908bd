package toolschema

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const defsPrefix = "#/$defs/"

// Keywords by what they hold: a schema, a list of them, or a map of them.
var (
	schemaKeywords = strings.Fields("items additionalProperties unevaluatedProperties unevaluatedItems propertyNames contains not if then else")
	listKeywords   = strings.Fields("allOf anyOf oneOf prefixItems")
	mapKeywords    = strings.Fields("properties patternProperties dependentSchemas")
	// inPlaceKeywords apply their schemas to the same value, not to a part of it.
	inPlaceKeywords = strings.Fields("allOf anyOf oneOf not if then else dependentSchemas")
)

// document is a repaired schema. Every subschema is an *object, and every $ref
// names one of defs.
type document struct {
	root      *object
	defs      *object
	recursive map[string]bool // every cycle of references passes through one of these
	// annotatesFormat is set when the declared draft makes "format" no more than a hint.
	annotatesFormat bool
}

func parseDocument(text []byte) (*document, error) {
	if len(text) > maxSchemaBytes {
		return nil, fmt.Errorf("is larger than %d MiB", maxSchemaBytes>>20)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}")
	}
	value, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("is not valid JSON: %w", err)
	}
	source, ok := value.(*object)
	if !ok && !slices.Contains([]string{"null", "true", "[]"}, string(encode(value))) {
		return nil, fmt.Errorf("must be a JSON object, but got %s", typeOf(value))
	}
	d, err := repair(source)
	if err != nil {
		return nil, err
	}
	d.annotatesFormat = strings.Contains(source.text("$schema"), "/draft/20")
	d.recursive = map[string]bool{}
	if d.expandedSize(d.root, map[string]int{}) > maxExpandedSize {
		return nil, fmt.Errorf("expands to more than %d subschemas once its references are written out", maxExpandedSize)
	}
	finished := map[*object]bool{}
	for _, def := range d.defs.all() {
		if d.loops(def.(*object), finished) {
			return nil, errors.New("has a $ref that leads back to itself without describing a value")
		}
	}
	return d, nil
}

// refName returns the definition that schema refers to, or "".
func refName(schema *object) string { return strings.TrimPrefix(schema.text("$ref"), defsPrefix) }

// subschemas yields the schemas directly inside schema, each with its keyword.
func subschemas(schema *object) iter.Seq2[string, *object] {
	return func(yield func(string, *object) bool) {
		for keyword, value := range schema.all() {
			var children []any
			switch {
			case slices.Contains(schemaKeywords, keyword):
				children = []any{value}
			case slices.Contains(listKeywords, keyword):
				children = value.([]any)
			case slices.Contains(mapKeywords, keyword):
				for _, child := range value.(*object).all() {
					children = append(children, child)
				}
			}
			for _, child := range children {
				if !yield(keyword, child.(*object)) {
					return
				}
			}
		}
	}
}

// expandedSize counts subschemas up to the limit, and marks the recursive definitions.
func (d *document) expandedSize(schema *object, sizes map[string]int) int {
	size := 1
	if name := refName(schema); name != "" {
		switch known, seen := sizes[name]; {
		case !seen:
			sizes[name] = 0
			sizes[name] = d.expandedSize(d.defs.child(name), sizes)
		case known == 0:
			d.recursive[name] = true
		}
		size += sizes[name]
	}
	for _, child := range subschemas(schema) {
		size += d.expandedSize(child, sizes)
	}
	return min(size, maxExpandedSize+1)
}

// loops reports a cycle that never descends into the value, and so would never end.
func (d *document) loops(schema *object, finished map[*object]bool) bool {
	if done, seen := finished[schema]; seen {
		return !done
	}
	finished[schema] = false
	if name := refName(schema); name != "" && d.loops(d.defs.child(name), finished) {
		return true
	}
	for keyword, child := range subschemas(schema) {
		if slices.Contains(inPlaceKeywords, keyword) && d.loops(child, finished) {
			return true
		}
	}
	finished[schema] = true
	return false
}

// collectDefs adds to defs the definitions that schema needs, at any remove.
func (d *document) collectDefs(schema, defs *object) {
	if name := refName(schema); name != "" && !defs.has(name) {
		defs.set(name, d.defs.child(name))
		d.collectDefs(d.defs.child(name), defs)
	}
	for _, child := range subschemas(schema) {
		d.collectDefs(child, defs)
	}
}

// indexIDs records the objects that a reference may name by $id or by anchor.
func indexIDs(value any, ids map[string]any) {
	switch value := value.(type) {
	case *object:
		for key, child := range value.all() {
			if id, ok := child.(string); ok && (key == "$id" || key == "id") {
				ids[strings.TrimSuffix(id, "#")] = value
			} else if ok && (key == "$anchor" || key == "$dynamicAnchor") {
				ids["#"+id] = value
			} else if !slices.Contains([]string{"enum", "const", "default", "examples"}, key) {
				indexIDs(child, ids)
			}
		}
	case []any:
		for _, child := range value {
			indexIDs(child, ids)
		}
	}
}

// resolve finds what ref points to among ids, where "" is the whole schema. The
// target is nil when a reference within the schema dangles.
func resolve(ref string, ids map[string]any) (any, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	target, ok := ids[address]
	if !ok {
		return nil, externalRefError(address)
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if fragment != "" && fragment[0] != '/' {
		return ids["#"+fragment], nil
	}
	for _, step := range strings.Split(fragment, "/")[1:] {
		switch parent := target.(type) {
		case *object:
			target = parent.get(unescapePointer(step))
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil, nil
			}
			target = parent[i]
		default:
			return nil, nil
		}
	}
	return target, nil
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~").Replace

func externalRefError(address string) error {
	kind := "a relative reference to another document"
	if u, err := url.Parse(address); err == nil {
		switch {
		case u.Scheme == "file":
			kind = "a file:// reference"
		case u.Host != "":
			kind = "a network reference"
		}
		u.User, u.RawQuery = nil, "" // either may hold a secret
		address = u.String()
	}
	return fmt.Errorf("$ref %q is %s, which is never opened; put the definition under $defs", shorten(address), kind)
}
