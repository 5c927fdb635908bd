package toolschema

import (
	"encoding/json"
	"slices"
	"strings"
)

// annotations say something about a value without constraining it.
var annotations = strings.Fields("description title default examples")

// maxCombinations bounds the alternatives made by multiplying several unions out.
const maxCombinations = 64

// flatten merges a schema with its $ref and allOf. In the result, type is a list and allOf
// holds only the unions, one to an entry. It may allow more than the original, which
// validation makes up for.
func (b *builder) flatten(schema *object) *object {
	flat := &object{}
	b.mergeInto(flat, schema)
	return flat
}

func (b *builder) mergeInto(flat, schema *object) {
	if b.steps++; b.exhausted() {
		return
	}
	for keyword, value := range schema.all() {
		switch keyword {
		case "$ref", "allOf":
		case "anyOf", "oneOf":
			flat.set("allOf", append(flat.list("allOf"), objectOf(keyword, value)))
		default:
			if name, ok := value.(string); ok && keyword == "type" {
				value = []any{name}
			}
			if !holdsSchemas(keyword) {
				b.steps += len(encode(value)) / bytesPerStep
			}
			if old, ok := flat.lookup(keyword); ok {
				b.steps += flat.child(keyword).len() + len(flat.list(keyword)) // merging copies them
				value = mergeKeyword(keyword, old, value)
			}
			flat.set(keyword, value)
		}
	}
	if name := refName(schema); name != "" {
		b.mergeInto(flat, b.document.defs.child(name))
	}
	for _, part := range schema.list("allOf") {
		b.mergeInto(flat, part.(*object))
	}
}

func mergeKeyword(keyword string, first, second any) any {
	switch keyword {
	case "type":
		return commonTypes(first.([]any), second.([]any))
	case "enum":
		allowed := enumSet(second.([]any))
		return slices.DeleteFunc(slices.Clone(first.([]any)), func(v any) bool { return !allowed[enumKey(v)] })
	case "required":
		return distinct(slices.Concat(first.([]any), second.([]any)))
	case "properties", "patternProperties", "dependentSchemas":
		merged := first.(*object).without()
		for name, schema := range second.(*object).all() {
			merged.set(name, both(merged.child(name), schema.(*object)))
		}
		return merged
	case "items", "additionalProperties", "unevaluatedProperties":
		return both(first.(*object), second.(*object))
	case "then", "else": // they belong to different conditions, and only their properties are used
		return objectOf("anyOf", []any{first, second})
	case "not":
		if second.(*object).len() == 0 {
			return second
		}
	}
	return first
}

// both returns the schema of the values that match a and b.
func both(a, b *object) *object {
	switch {
	case a.len() == 0 || isNever(b):
		return b
	case b.len() == 0 || isNever(a):
		return a
	}
	return objectOf("allOf", []any{a, b})
}

func commonTypes(a, b []any) []any {
	common := []any{}
	for _, name := range a {
		switch {
		case slices.Contains(b, name):
			common = append(common, name)
		case name == "number" && slices.Contains(b, "integer"), name == "integer" && slices.Contains(b, "number"):
			common = append(common, "integer")
		}
	}
	return distinct(common)
}

// enumKey is a comparable stand-in for a value, the same for 1 and 1.0.
func enumKey(value any) any {
	switch value := value.(type) {
	case json.Number:
		n, _ := value.Float64()
		return n
	case *object, []any:
		return [1]string{typeOf(value)}
	}
	return value
}

func enumSet(values []any) map[any]bool {
	set := make(map[any]bool, len(values))
	for _, value := range values {
		set[enumKey(value)] = true
	}
	return set
}

func branches(union any) []any {
	o := union.(*object)
	return o.list(o.keys[0])
}

// alternatives multiplies out the first union that is worth it, or returns nil. The others,
// such as "one of these two properties is required", stay behind as rules.
func (b *builder) alternatives(flat *object) []*object {
	unions := flat.list("allOf")
	combinations := 1
	for _, union := range unions {
		combinations = min(combinations*len(branches(union)), maxCombinations+1)
	}
	if len(unions) > 1 && combinations > maxCombinations {
		return nil
	}
	for i, union := range unions {
		if b.onlyConstrains(flat, branches(union)) {
			continue
		}
		rest := flat.without(annotations...)
		if rest.set("allOf", slices.Concat(unions[:i], unions[i+1:])); len(unions) == 1 {
			rest.remove("allOf")
		}
		var all []*object
		for _, branch := range branches(union) {
			all = append(all, both(rest, branch.(*object)))
		}
		return all
	}
	return nil
}

// onlyConstrains reports whether flat already declares every property of the branches.
func (b *builder) onlyConstrains(flat *object, branches []any) bool {
	declared := flat.child("properties")
	if declared.len() == 0 {
		return false
	}
	for _, branch := range branches {
		merged := b.flatten(branch.(*object))
		if merged.has("type") && !slices.Contains(merged.list("type"), "object") {
			return false
		}
		for name := range b.properties(merged).all() {
			if !declared.has(name) {
				return false
			}
		}
	}
	return true
}

// properties returns the declared properties of an object, then those that only its
// conditions or its lists of required names mention.
func (b *builder) properties(flat *object) *object {
	declared := flat.child("properties")
	all := declared.without()
	for keyword, child := range subschemas(flat) {
		if keyword == "not" || !slices.Contains(inPlaceKeywords, keyword) || b.exhausted() {
			continue
		}
		conditional := []any{child}
		if keyword == "allOf" {
			conditional = branches(child)
		}
		for _, schema := range conditional {
			for name, property := range b.properties(b.flatten(schema.(*object))).all() {
				if keyword == "if" { // tests the value, and says nothing of what it may be
					property = &object{}
				}
				switch known := all.child(name); {
				case declared.has(name):
				case known.len() == 0:
					all.set(name, property)
				case property.(*object).len() > 0:
					all.set(name, objectOf("anyOf", []any{known, property}))
				}
			}
		}
	}
	names := slices.Clone(flat.list("required"))
	for name, dependents := range flat.child("dependentRequired").all() {
		names = append(append(names, name), dependents.([]any)...)
	}
	for _, name := range names {
		if !all.has(name.(string)) {
			all.set(name.(string), flat.child("additionalProperties").without())
		}
	}
	return all
}

// typesOf returns the types that flat allows, or else those its keywords imply.
func typesOf(flat *object) []any {
	if isNever(flat) {
		return nil
	}
	if flat.has("type") {
		return flat.list("type")
	}
	if flat.has("enum") {
		var types []any
		for _, value := range flat.list("enum") {
			types = append(types, typeOf(value))
		}
		return distinct(types)
	}
	for _, name := range []string{"object", "array", "string", "number"} {
		if slices.ContainsFunc(typeKeywords[name], flat.has) {
			return []any{name}
		}
	}
	return []any{anyType}
}
