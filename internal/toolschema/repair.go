package toolschema

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	boundKeywords = strings.Fields("minimum maximum exclusiveMinimum exclusiveMaximum multipleOf")
	countKeywords = strings.Fields("minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains")
	// typeNames has JSON Schema's types, and what people write for them by hand.
	typeNames = map[string]string{
		"string": "string", "str": "string", "text": "string",
		"number": "number", "float": "number", "double": "number", "decimal": "number",
		"integer": "integer", "int": "integer", "long": "integer",
		"boolean": "boolean", "bool": "boolean",
		"array": "array", "list": "array",
		"object": "object", "dict": "object", "map": "object",
		"null": "null",
	}
)

// repairer rewrites any draft, and hand-written near misses, as JSON Schema 2020-12.
// A keyword that makes no sense is dropped: the server still has the last word.
type repairer struct {
	ids   map[string]any
	names map[*object]string // definition names by reference target
	queue []*object          // targets, in the order of defs
	defs  *object
	err   error
	count int // of subschemas
	// lostRule is set once a pattern or a reference could not be kept. The subschema then
	// matches more than it should, which would make oneOf, not and if refuse valid values;
	// a second pass with relax set does without them.
	lostRule, relax bool
}

func repair(source *object) (*document, error) {
	ids := map[string]any{}
	indexIDs(source, ids)
	ids[""] = source
	for relax := false; ; relax = true {
		r := &repairer{ids: ids, names: map[*object]string{}, defs: &object{}, relax: relax}
		root := r.schema(source)
		for i := 0; i < len(r.queue); i++ {
			r.defs.set(r.names[r.queue[i]], r.schema(r.queue[i]))
		}
		if r.err != nil || relax || !r.lostRule {
			return &document{root: root, defs: r.defs}, r.err
		}
	}
}

// never returns the schema that no value matches.
func never() *object { return objectOf("not", &object{}) }

func isNever(schema *object) bool { return schema.has("not") && schema.child("not").len() == 0 }

func (r *repairer) schema(value any) *object {
	if r.count++; r.count > maxSubschemas && r.err == nil {
		r.err = fmt.Errorf("has more than %d subschemas", maxSubschemas)
	}
	if value == false || r.err != nil {
		return never()
	}
	in, _ := value.(*object)
	if name, ok := value.(string); ok { // "city": "string"
		in = objectOf("type", name)
	}
	out := &object{}
	for keyword, value := range in.all() {
		r.keyword(in, out, keyword, value)
	}
	if required := requiredNames(in); len(required) > 0 {
		out.set("required", required)
	}
	r.dropUnusablePatterns(out)
	if r.relax {
		relax(out)
	}
	if in.get("nullable") == true {
		return orNull(out)
	}
	return out
}

func (r *repairer) keyword(in, out *object, keyword string, value any) {
	list, isList := value.([]any)
	text, isText := value.(string)
	switch keyword {
	case "$ref", "$dynamicRef", "$recursiveRef":
		if isText {
			r.ref(out, text)
		}
	case "type":
		if types := repairTypes(value); len(types) == 1 {
			out.set(keyword, types[0])
		} else if types != nil {
			out.set(keyword, types)
		}
	case "description", "title", "format", "pattern", "contentEncoding", "contentMediaType":
		// The validator would judge a "regex" by Go's syntax.
		if text != "" && (keyword != "format" || text != "regex") {
			out.set(keyword, text)
		}
	case "default":
		out.set(keyword, value)
	case "const":
		out.set("enum", []any{value})
	case "enum", "examples":
		if len(list) > 0 && !out.has(keyword) {
			out.set(keyword, distinct(list))
		}
	case "uniqueItems":
		if value == true {
			out.set(keyword, value)
		}
	case "dependencies", "dependentRequired", "dependentSchemas":
		for name, dependency := range in.child(keyword).all() {
			if names, ok := dependency.([]any); ok {
				setWithin(out, "dependentRequired", name, distinct(stringsIn(names)))
			} else {
				setWithin(out, "dependentSchemas", name, r.schema(dependency))
			}
		}
	case "properties", "patternProperties":
		for name, property := range in.child(keyword).all() {
			setWithin(out, keyword, name, r.schema(property))
		}
	case "additionalItems":
		if len(in.list("items")) > 0 {
			out.set("items", r.schema(value))
		}
	default:
		if keyword == "items" && len(list) > 0 {
			keyword = "prefixItems"
		}
		switch {
		case slices.Contains(listKeywords, keyword) && len(list) > 0:
			schemas := make([]any, len(list))
			for i, item := range list {
				schemas[i] = r.schema(item)
			}
			out.set(keyword, schemas)
		case slices.Contains(schemaKeywords, keyword) && value != nil && (!isList || len(list) == 0):
			out.set(keyword, r.schema(value))
		case slices.Contains(boundKeywords, keyword), slices.Contains(countKeywords, keyword):
			repairNumber(in, out, keyword, value)
		}
	}
}

func (r *repairer) ref(out *object, ref string) {
	value, err := resolve(ref, r.ids)
	r.err = cmp.Or(r.err, err)
	target, ok := value.(*object)
	switch {
	case value == false:
		out.set("not", &object{})
	case !ok:
		r.lostRule = true
	default:
		if r.names[target] == "" {
			name := cmp.Or(legalName(ref[strings.LastIndexAny(ref, "/#")+1:]), "root")
			for r.defs.has(name) {
				name = fmt.Sprint(name, "_", r.defs.len())
			}
			r.names[target], r.queue = name, append(r.queue, target)
			r.defs.set(name, nil)
		}
		out.set("$ref", defsPrefix+r.names[target])
	}
}

// dropUnusablePatterns leaves patterns that Go cannot compile to the description.
func (r *repairer) dropUnusablePatterns(schema *object) {
	unusable := func(pattern, note string) bool {
		if _, err := regexp.Compile(pattern); err == nil {
			return false
		}
		r.lostRule = true
		schema.set("description", sentences(schema.text("description"), note+pattern))
		return true
	}
	if schema.has("pattern") && unusable(schema.text("pattern"), "Must match the pattern ") {
		schema.remove("pattern")
	}
	usable := &object{}
	for pattern, property := range schema.child("patternProperties").all() {
		if unusable(pattern, "Takes properties whose names match ") {
			schema.set("additionalProperties", &object{})
		} else {
			usable.set(pattern, property)
		}
	}
	if schema.has("patternProperties") {
		schema.set("patternProperties", usable)
	}
}

// relax removes the rules under which matching a subschema can make a value invalid.
func relax(schema *object) {
	if schema.has("oneOf") {
		schema.set("allOf", append(schema.list("allOf"), objectOf("anyOf", schema.get("oneOf"))))
		schema.remove("oneOf")
	}
	if schema.has("if") {
		// Failing "then" now leads to "else", so either outcome will do.
		schema.set("if", objectOf("allOf", []any{schema.child("if"), schema.child("then").without()}))
	}
	if !isNever(schema) {
		schema.remove("not")
	}
	schema.remove("maxContains")
}

func orNull(schema *object) *object {
	out := objectOf("anyOf", []any{schema.without(annotations...), objectOf("type", "null")})
	for _, keyword := range annotations {
		if value, ok := schema.lookup(keyword); ok {
			out.set(keyword, value)
		}
	}
	return out
}

// repairTypes returns a list of types, or nil if value allows one that is unknown.
func repairTypes(value any) []any {
	names, ok := value.([]any)
	if !ok {
		names = []any{value}
	}
	var types []any
	for _, name := range names {
		text, _ := name.(string)
		if name == nil && ok {
			text = "null"
		}
		known := typeNames[strings.ToLower(text)]
		if known == "" {
			return nil
		}
		types = append(types, known)
	}
	return distinct(types)
}

// repairNumber also reads quoted numbers, and draft 4's boolean exclusive bounds.
func repairNumber(in, out *object, keyword string, value any) {
	if text, ok := value.(string); ok {
		value, _ = decode([]byte(text))
	}
	literal, ok := value.(json.Number)
	if !ok {
		return
	}
	n, _ := literal.Float64()
	switch {
	case slices.Contains(countKeywords, keyword):
		if n >= 0 && n < 1<<31 {
			out.set(keyword, json.Number(strconv.Itoa(int(n))))
		}
	case keyword == "minimum" && in.get("exclusiveMinimum") == true:
		out.set("exclusiveMinimum", literal)
	case keyword == "maximum" && in.get("exclusiveMaximum") == true:
		out.set("exclusiveMaximum", literal)
	case keyword != "multipleOf" || n > 0:
		out.set(keyword, literal)
	}
}

// requiredNames also reads "required": true on a property, and the object that
// PHP writes for a filtered list.
func requiredNames(schema *object) []any {
	names := stringsIn(append(slices.Clone(schema.list("required")), schema.get("required")))
	for _, name := range schema.child("required").all() {
		names = append(names, name)
	}
	for name := range schema.child("properties").all() {
		if schema.child("properties").child(name).get("required") == true {
			names = append(names, name)
		}
	}
	return distinct(stringsIn(names))
}

func stringsIn(values []any) []any {
	return slices.DeleteFunc(slices.Clone(values), func(v any) bool { return typeOf(v) != "string" })
}

func distinct(values []any) []any {
	if len(values) < 2 {
		return values
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(value any) bool {
		text := string(encode(value))
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

func setWithin(schema *object, keyword, name string, value any) {
	if !schema.has(keyword) {
		schema.set(keyword, &object{})
	}
	schema.child(keyword).set(name, value)
}
