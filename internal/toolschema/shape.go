package toolschema

import (
	"cmp"
	"slices"
	"strings"
)

const (
	anyType = "any"
	// maxSteps bounds one try at building shapes. A step is a subschema visited,
	// or bytesPerStep of the text that comes with it.
	maxSteps     = 50_000
	bytesPerStep = 64
)

// typeKeywords lists the keywords that apply to each type.
var typeKeywords = map[string][]string{
	"object":  strings.Fields("properties required additionalProperties patternProperties propertyNames minProperties maxProperties dependentRequired dependentSchemas"),
	"array":   strings.Fields("items prefixItems minItems maxItems uniqueItems contains minContains maxContains"),
	"string":  strings.Fields("pattern format minLength maxLength contentEncoding contentMediaType"),
	"number":  boundKeywords,
	"integer": boundKeywords,
}

// shape is how one value travels between the model and the tool: as any of its variants.
type shape struct {
	description string
	schema      *object // flattened, for its other annotations
	variants    []*variant
}

// variant is one type of a shape, or a reference to a recursive shape.
type variant struct {
	typ         string
	description string
	schema      *object // flattened
	enum        []any
	allowed     map[any]bool // enum, by enumKey
	asText      bool         // travels as a string that holds JSON
	besideText  bool         // and ordinary strings are valid too

	ref     *shape
	refName string

	prefix []*shape // of an array
	items  *shape

	fields  []*field          // of an object
	byName  map[string]*field // by name and by alias
	extras  string            // the property that carries undeclared ones, if they are welcome
	hidden  []string          // at the root
	refuses []string          // hidden parameters that belong only to other variants
}

type field struct {
	name     string
	alias    string // the name that the model sees
	schema   *object
	shape    *shape
	required bool
	hidden   bool
}

// builder makes the shapes of one document, to a given depth.
type builder struct {
	document *document
	hidden   []string
	maxDepth int
	defs     map[string]*shape
	steps    int
}

func newBuilder(d *document, hidden []string, maxDepth int) *builder {
	return &builder{document: d, hidden: hidden, maxDepth: maxDepth, defs: map[string]*shape{}}
}

func (b *builder) exhausted() bool { return b.steps > maxSteps }

func (b *builder) root() *shape {
	return b.shape(both(objectOf("type", []any{"object"}), b.document.root), 1)
}

// shape writes references out, except recursive ones: some providers take no $ref at all.
func (b *builder) shape(schema *object, depth int) *shape {
	flat := b.flatten(schema)
	s := &shape{description: flat.text("description"), schema: flat}
	if b.exhausted() {
		return s
	}
	if name := plainRef(schema); b.document.recursive[name] {
		s.variants = []*variant{{ref: b.definition(name), refName: name}}
		return s
	}
	alternatives := b.alternatives(flat)
	for _, alternative := range alternatives {
		branch := b.shape(alternative, depth)
		for _, v := range branch.variants {
			if v.ref == nil {
				v.description = cmp.Or(v.description, branch.description, branch.schema.text("title"))
			}
		}
		s.variants = append(s.variants, branch.variants...)
	}
	if alternatives == nil {
		for _, typ := range typesOf(flat) {
			if v := b.variant(typ.(string), flat, depth); v != nil {
				s.variants = append(s.variants, v)
			}
		}
	}
	if slices.ContainsFunc(s.variants, func(v *variant) bool { return v.typ == "string" }) {
		// Text that holds JSON is tried first, as any text would pass for a string.
		var texts, others []*variant
		for _, v := range s.variants {
			if v.besideText = v.asText; v.asText {
				texts = append(texts, v)
			} else {
				others = append(others, v)
			}
		}
		s.variants = append(texts, others...)
	}
	return s
}

// plainRef returns the definition that schema is only another name for, or "".
func plainRef(schema *object) string {
	if !schema.has("$ref") && !schema.has("allOf") {
		return ""
	}
	rest := schema.without(annotations...)
	if rest.len() != 1 {
		return ""
	}
	if parts := rest.list("allOf"); len(parts) == 1 {
		return plainRef(parts[0].(*object))
	}
	return refName(rest)
}

func (b *builder) definition(name string) *shape {
	if b.defs[name] == nil {
		s := &shape{}
		b.defs[name] = s
		s.variants = b.shape(b.document.defs.child(name), 2).variants
	}
	return b.defs[name]
}

// variant returns nil if no value of the type is valid.
func (b *builder) variant(typ string, flat *object, depth int) *variant {
	v := &variant{typ: typ, schema: flat}
	if flat.has("enum") {
		v.enum = slices.DeleteFunc(slices.Clone(flat.list("enum")), func(value any) bool { return !hasType(value, typ) })
		if len(v.enum) == 0 {
			return nil
		}
		v.allowed = enumSet(v.enum)
	}
	switch {
	case typ != "object" && typ != "array":
		v.asText = typ == anyType
	case depth > 1 && (depth > b.maxDepth || v.enum != nil):
		v.asText = true
	case typ == "array":
		b.array(v, depth)
	default:
		b.object(v, depth)
	}
	return v
}

func (b *builder) array(v *variant, depth int) {
	for _, schema := range v.schema.list("prefixItems") {
		v.prefix = append(v.prefix, b.shape(schema.(*object), depth+1))
	}
	items := v.schema.child("items")
	if v.asText = v.prefix == nil && items.len() == 0; items != nil && !v.asText {
		v.items = b.shape(items, depth+1)
	}
}

// object takes undeclared properties only where the schema invites them, or declares none.
func (b *builder) object(v *variant, depth int) {
	properties := b.properties(v.schema)
	rest := cmp.Or(v.schema.child("additionalProperties"), v.schema.child("unevaluatedProperties"))
	open := rest != nil && !isNever(rest) || v.schema.child("patternProperties").len() > 0
	declaresNone := v.schema.child("properties").len() == 0 && !v.schema.has("allOf")
	if depth > 1 && (declaresNone || properties.len() == 0) && (open || rest == nil) {
		v.asText = true
		return
	}
	v.byName = make(map[string]*field, properties.len())
	taken := func(name string) bool { return properties.has(name) || v.byName[name] != nil }
	required := enumSet(v.schema.list("required"))
	for name, schema := range properties.all() {
		f := &field{name: name, alias: name, schema: schema.(*object), required: required[name]}
		f.shape = b.shape(f.schema, depth+1)
		f.hidden = depth == 1 && slices.Contains(b.hidden, name)
		if name == "" || !isStrictLiteral(name) {
			f.alias = freeName(cmp.Or(legalName(name), "property"), taken)
		}
		v.fields = append(v.fields, f)
		v.byName[f.name], v.byName[f.alias] = f, f
	}
	if open {
		v.extras = freeName("additional_properties", taken)
	}
	if depth == 1 {
		v.hidden = b.hidden
		if isNever(rest) && !open {
			v.refuses = slices.DeleteFunc(slices.Clone(b.hidden), properties.has)
		}
	}
}

// appendTypes adds the shape's types that are not there yet.
func (s *shape) appendTypes(types []string) []string {
	for _, v := range s.variants {
		if v.ref != nil {
			types = v.ref.appendTypes(types)
		} else if !slices.Contains(types, v.typ) {
			types = append(types, v.typ)
		}
	}
	return types
}
