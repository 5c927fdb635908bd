package toolschema

import (
	"bytes"
	"errors"
	"io"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

var errTooComplex = errors.New("the arguments are too complex to check; send fewer or less deeply nested values")

// validator compiles root, which may refer to the document's definitions.
func (d *document) validator(root *object) (*jsonschema.Schema, error) {
	const address = "mem:///tool.json"
	root = root.without()
	root.set("$defs", d.defs)
	if d.annotatesFormat {
		root.set("$schema", "https://json-schema.org/draft/2020-12/schema")
	}
	compiler := jsonschema.NewCompiler()
	// No reference that leaves the document survives repair, but the default opens files.
	compiler.LoadURL = func(address string) (io.ReadCloser, error) { return nil, externalRefError(address) }
	if err := compiler.AddResource(address, bytes.NewReader(encode(root))); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}

// validate checks arguments, which took size bytes as text. The error says nothing of
// the values of the secret parameters.
func validate(validator *jsonschema.Schema, arguments *object, size int, secret []string) error {
	value, work := unordered(arguments), newBudget(size)
	if work.spendOn(validator, value); work < 0 {
		return errTooComplex
	}
	err := validator.Validate(value)
	if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return invalid(conceal(explain(failure), secret))
	}
	return err
}

// budget is the number of steps left for one call's arguments. The validator has no
// deadline and tries every branch, so under a recursive union its work doubles with
// each level of the value; this keeps it in proportion to the value's size.
type budget int

func newBudget(size int) budget { return budget(200_000 + 2*size) }

func (b *budget) spend(steps int) bool {
	*b -= budget(steps)
	return *b >= 0
}

// spendOn counts the subschemas that validating value could visit.
func (b *budget) spendOn(s *jsonschema.Schema, value any) {
	if s == nil || !b.spend(1+len(s.Enum)/64) {
		return
	}
	if len(s.Types) == 1 && (s.Types[0] == "object" || s.Types[0] == "array") {
		_, isObject := value.(map[string]any)
		if _, isArray := value.([]any); !isObject && !isArray {
			return
		}
	}
	for _, group := range [][]*jsonschema.Schema{{s.Ref, s.Not, s.If, s.Then, s.Else}, s.AllOf, s.AnyOf, s.OneOf} {
		for _, sub := range group {
			b.spendOn(sub, value)
		}
	}
	switch value := value.(type) {
	case map[string]any:
		additional, _ := s.AdditionalProperties.(*jsonschema.Schema)
		b.spend(len(value) / 4)
		for name, member := range value {
			if property := s.Properties[name]; property != nil {
				b.spendOn(property, member)
			} else {
				b.spendOn(additional, member)
				b.spendOn(s.UnevaluatedProperties, member)
			}
			for pattern, property := range s.PatternProperties {
				if b.spend(1) && pattern.MatchString(name) {
					b.spendOn(property, member)
				}
			}
			b.spendOn(s.PropertyNames, nil)
			if dependent := s.DependentSchemas[name]; dependent != nil {
				b.spendOn(dependent, value)
			}
		}
	case []any:
		b.spend(len(value) / 4)
		for i, item := range value {
			if i < len(s.PrefixItems) {
				b.spendOn(s.PrefixItems[i], item)
			} else {
				b.spendOn(s.Items2020, item)
				b.spendOn(s.UnevaluatedItems, item)
			}
			b.spendOn(s.Contains, item)
		}
	}
}
