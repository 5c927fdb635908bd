package toolschema

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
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

func holdsSchemas(keyword string) bool {
	return slices.Contains(schemaKeywords, keyword) || slices.Contains(listKeywords, keyword) || slices.Contains(mapKeywords, keyword)
}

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
