package toolschema

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// OpenAI's limits on one strict schema.
const (
	strictDepth         = 10
	strictProperties    = 5000
	strictEnumValues    = 1000
	strictLongEnum      = 250 // values, past which an enum is held to the next limit
	strictLongEnumChars = 15_000
	strictChars         = 120_000 // of names and enum values together
)

// maxQuotedBytes bounds the schemas quoted in descriptions, which references may repeat.
const maxQuotedBytes = 2 * maxSchemaBytes

var (
	strictFormats = strings.Fields("date-time time date duration email hostname ipv4 ipv6 uuid")
	// unportable finds regexp syntax that Go takes and a provider may not: flags, named
	// groups, POSIX and Unicode classes, and the rarer escapes.
	unportable = regexp.MustCompile(`\(\?[^:]|\[:|\\[pPAzbBQC]|\\x\{`)
)

// isStrictLiteral reports whether text may be a property name or an enum value.
func isStrictLiteral(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r == '"' || r == '\\' || r < ' ' })
}

// renderer writes shapes as a strict schema, and counts them against the limits.
type renderer struct {
	document   *document
	strictDefs *object
	quotedDefs *object // the original definitions that schemas quoted in descriptions refer to

	properties, enumValues, chars, quotedBytes int
}

func (r *renderer) fits() bool {
	return r.properties <= strictProperties && r.chars <= strictChars
}

// root puts a union in an envelope, as strict mode allows none at the top.
func (r *renderer) root(s *shape) (strict *object, envelope string) {
	r.strictDefs, r.quotedDefs = &object{}, &object{}
	strict = r.shape(s, false)
	if len(s.variants) > 1 {
		strict, envelope = r.envelop(s, strict)
	}
	if r.quotedDefs.len() > 0 {
		describe(strict, "$defs of the JSON Schemas quoted in descriptions: "+string(encode(r.quotedDefs)))
	}
	if r.strictDefs.len() > 0 {
		strict.set("$defs", r.strictDefs)
	}
	return strict, envelope
}

// rootAsText is the last resort, for a tool whose own parameters are past the limits.
func (r *renderer) rootAsText(s *shape, strict *object) (*object, string) {
	return r.envelop(s, objectOf("type", "string", "description", "A JSON object, written as a string. Its JSON Schema: "+string(encode(strict))))
}

func (r *renderer) envelop(s *shape, inner *object) (*object, string) {
	name := freeName("arguments", func(name string) bool { return len(s.declarations(name)) > 0 })
	return r.close(objectOf("type", "object"), objectOf(name, inner)), name
}

// shape renders s; an optional one also takes null, for "omitted".
func (r *renderer) shape(s *shape, optional bool) *object {
	nullable := optional || len(s.variants) == 0
	var branches []any
	for _, v := range s.variants {
		if v.typ == "null" {
			nullable = true
		} else {
			branches = append(branches, r.variant(v))
		}
	}
	out := union(distinct(branches), nullable)
	notes := []string{s.description}
	if s.description == "" && len(s.variants) > 0 {
		notes[0] = s.schema.text("title")
	}
	if value := s.schema.get("default"); value != nil && !s.revealsHidden(value) {
		notes = append(notes, "Default: "+string(encode(value)))
	}
	if examples := s.schema.list("examples"); examples != nil && !s.revealsHidden(examples) {
		notes = append(notes, "Examples: "+string(encode(examples)))
	}
	if note := sentences(notes...); note != "" {
		if out.has("$ref") { // takes no siblings
			out = objectOf("anyOf", []any{out})
		}
		out.set("description", sentences(note, out.text("description")))
	}
	return out
}

func union(branches []any, nullable bool) *object {
	if len(branches) == 0 {
		return objectOf("type", "null")
	}
	only := branches[0].(*object)
	switch {
	case len(branches) == 1 && !nullable:
		return only
	case len(branches) == 1 && only.has("type") && !only.has("enum"):
		only.set("type", []any{only.get("type"), "null"})
		return only
	case nullable:
		branches = append(branches, objectOf("type", "null"))
	}
	return objectOf("anyOf", branches)
}

func (r *renderer) variant(v *variant) *object {
	if v.ref != nil {
		if !r.strictDefs.has(v.refName) {
			r.strictDefs.set(v.refName, nil)
			r.strictDefs.set(v.refName, r.shape(v.ref, false))
			r.chars += len(v.refName)
		}
		return objectOf("$ref", defsPrefix+v.refName)
	}
	out := objectOf("type", v.typ)
	describe(out, v.description)
	if v.asText {
		out.set("type", "string")
		describe(out, r.textNote(v))
	} else {
		r.constraints(v, out)
	}
	return out
}

func (r *renderer) textNote(v *variant) string {
	note := "A JSON " + v.typ + ", written as a string."
	if v.typ == anyType {
		note = "Any JSON value, written as a string; text goes in JSON quotes."
	}
	rules := v.schema.without(annotations...)
	rules.remove("type")
	for _, keyword := range []string{"additionalProperties", "items"} {
		if rules.child(keyword).len() == 0 {
			rules.remove(keyword)
		}
	}
	if rules.len() == 0 {
		return note
	}
	return note + " Its JSON Schema: " + r.quote(rules)
}

// quote returns a schema as text for a description.
func (r *renderer) quote(schema *object) string {
	if r.quotedBytes > maxQuotedBytes {
		return "(too long to show)"
	}
	r.document.collectDefs(schema, r.quotedDefs)
	text := encode(schema)
	r.quotedBytes += len(text)
	return string(text)
}

// constraints copies the keywords that strict mode has, and describes the others.
func (r *renderer) constraints(v *variant, out *object) {
	rules := &object{}
	for keyword, value := range v.schema.all() {
		switch {
		case keyword == "enum" && r.admitEnum(v.enum):
			out.set(keyword, v.enum)
		case keyword == "enum":
			rules.set(keyword, v.enum)
		case keyword == "properties", keyword == "required", keyword == "items", keyword == "prefixItems",
			keyword == "additionalProperties", keyword == "patternProperties":
		case !slices.Contains(typeKeywords[v.typ], keyword) && !slices.Contains(inPlaceKeywords, keyword):
		case isStrictKeyword(keyword, value):
			out.set(keyword, value)
		case !mentions(value, v.hidden):
			rules.set(keyword, value)
		}
	}
	if unions := rules.list("allOf"); len(unions) == 1 {
		rules.remove("allOf")
		rules.set(unions[0].(*object).keys[0], branches(unions[0]))
	}
	if rules.len() > 0 {
		describe(out, "Must satisfy "+r.quote(rules))
	}
	switch v.typ {
	case "array":
		r.array(v, out)
	case "object":
		r.object(v, out)
	}
}

func isStrictKeyword(keyword string, value any) bool {
	switch keyword {
	case "format":
		return slices.Contains(strictFormats, value.(string))
	case "pattern":
		return !unportable.MatchString(value.(string))
	}
	return keyword == "minItems" || keyword == "maxItems" || slices.Contains(boundKeywords, keyword)
}

func (s *shape) revealsHidden(value any) bool {
	return len(s.variants) > 0 && mentions(value, s.variants[0].hidden)
}

func mentions(value any, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return strings.Contains(string(encode(value)), string(encode(name)))
	})
}

// admitEnum counts values against the limits, if strict mode can take them.
func (r *renderer) admitEnum(values []any) bool {
	chars := 0
	for _, value := range values {
		if text, ok := value.(string); ok && !isStrictLiteral(text) || hasType(value, "object") {
			return false
		}
		chars += len(fmt.Sprint(value))
	}
	// Half of the characters are left for names, which cannot move to a description.
	if r.enumValues+len(values) > strictEnumValues || r.chars+chars > strictChars/2 ||
		len(values) > strictLongEnum && chars > strictLongEnumChars {
		return false
	}
	r.enumValues += len(values)
	r.chars += chars
	return true
}

// array offers a tuple as a list of any of its members, with their order described.
func (r *renderer) array(v *variant, out *object) {
	if v.prefix == nil {
		out.set("items", r.shape(v.items, false))
		return
	}
	var members []any
	var order []string
	for _, s := range v.prefix {
		members = append(members, r.shape(s, false))
		order = append(order, strings.Join(s.appendTypes(nil), " or "))
		if s.description != "" {
			order[len(order)-1] += " (" + s.description + ")"
		}
	}
	if v.items != nil && len(v.items.variants) > 0 {
		members = append(members, r.shape(v.items, false))
		order = append(order, "then any number of "+strings.Join(v.items.appendTypes(nil), " or "))
	} else if v.items != nil && !out.has("maxItems") {
		out.set("maxItems", json.Number(strconv.Itoa(len(v.prefix))))
	}
	describe(out, "Items in order: "+strings.Join(order, ", ")+".")
	out.set("items", union(distinct(members), false))
}

func (r *renderer) object(v *variant, out *object) {
	properties := &object{}
	for _, f := range v.fields {
		if f.hidden {
			continue
		}
		s := *f.shape
		if f.alias != f.name {
			s.description = sentences(s.description, fmt.Sprintf("Stands for %q.", f.name))
		}
		properties.set(f.alias, r.shape(&s, !f.required))
	}
	if v.extras != "" {
		rules := &object{}
		for _, keyword := range []string{"patternProperties", "additionalProperties", "unevaluatedProperties"} {
			if value := v.schema.child(keyword); value.len() > 0 {
				rules.set(keyword, value)
			}
		}
		extras := &shape{description: "Any other properties.", variants: []*variant{{typ: "object", schema: rules, asText: true}}}
		properties.set(v.extras, r.shape(extras, true))
	}
	r.close(out, properties)
}

// close gives an object its properties: all required, and no others allowed.
func (r *renderer) close(out, properties *object) *object {
	required := []any{}
	for name := range properties.all() {
		required = append(required, name)
		r.properties++
		r.chars += len(name)
	}
	out.set("properties", properties)
	out.set("required", required)
	out.set("additionalProperties", false)
	return out
}

func describe(schema *object, note string) {
	if note != "" {
		schema.set("description", sentences(schema.text("description"), note))
	}
}

// sentences joins the parts that are not empty, one to a line.
func sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
