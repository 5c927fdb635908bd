// Package toolschema offers an MCP tool's inputSchema to a model in OpenAI's strict
// form, and turns the model's arguments back into the ones the tool expects.
//
// A schema is first repaired into plain JSON Schema 2020-12, which arguments are
// validated against. From that come shapes, which are both rendered as the strict
// schema and followed to restore arguments, so the two directions cannot disagree.
// What strict mode cannot express travels as a string that holds JSON.
package toolschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// Limits past which a schema or a call's arguments are refused.
const (
	maxSchemaBytes   = 1 << 20
	maxArgumentBytes = 4 << 20
	maxNesting       = 128     // of JSON objects and arrays, in either
	maxSubschemas    = 10_000  // as written; the validator compiles them in quadratic time
	maxExpandedSize  = 100_000 // subschemas, with every $ref written out
)

// Schema is a compiled inputSchema. It is immutable and safe for concurrent use.
type Schema struct {
	document   *document
	validator  *jsonschema.Schema
	root       *shape
	envelope   string // the one parameter that holds the others, when the root cannot be offered as it is
	strict     json.RawMessage
	hidden     []string
	parameters []Parameter
}

// Compile prepares inputSchema for a model. The hidden top-level parameters are
// filled by the platform; one that the schema lacks is an *UnknownParameterError.
// References to other documents are refused and never opened.
func Compile(inputSchema json.RawMessage, hidden []string) (*Schema, error) {
	s := &Schema{hidden: slices.Clone(hidden)}
	if err := s.compile(inputSchema); err != nil {
		return nil, fmt.Errorf("input schema: %w", err)
	}
	for _, name := range hidden {
		if len(s.root.declarations(name)) == 0 {
			return nil, &UnknownParameterError{name}
		}
	}
	s.parameters = s.root.parameters()
	return s, nil
}

func (s *Schema) compile(inputSchema []byte) (err error) {
	if s.document, err = parseDocument(inputSchema); err != nil {
		return err
	}
	if s.validator, err = s.document.validator(s.document.root); err != nil {
		return err
	}
	// Each try offers fewer levels natively, and the rest as JSON in a string.
	for _, depth := range []int{strictDepth, 6, 4, 2, 1} {
		b := newBuilder(s.document, s.hidden, depth)
		s.root = b.root()
		if b.exhausted() {
			continue
		}
		if len(s.root.variants) == 0 {
			return errors.New("does not accept an object, which a tool's arguments always are")
		}
		r := &renderer{document: s.document}
		strict, envelope := r.root(s.root)
		if !r.fits() {
			if depth > 1 {
				continue
			}
			strict, envelope = r.rootAsText(s.root, strict)
		}
		s.strict, s.envelope = slices.Clip(encode(strict)), envelope
		return nil
	}
	return errors.New("is too large once its references and unions are multiplied out")
}

// Strict returns the schema to offer to the model: always the same bytes, in the
// original's key order, without the hidden parameters. The caller must not change them.
func (s *Schema) Strict() json.RawMessage { return s.strict }

// Parameters lists the top-level parameters in order, hidden ones included.
func (s *Schema) Parameters() []Parameter { return slices.Clone(s.parameters) }

// Arguments turns what the model wrote into valid arguments for the tool. Plain
// values from a provider that ignores strict mode are accepted too. Properties that
// the schema does not provide for are dropped, and fixed values always win. Null for
// an optional property means "omitted", even where the tool would take a null.
//
// The error is written for the model, and never holds a fixed value.
func (s *Schema) Arguments(fromModel string, fixed map[string]json.RawMessage) (json.RawMessage, error) {
	given, err := decodeArguments([]byte(fromModel))
	if err != nil {
		return nil, err
	}
	if given, err = s.unwrap(given); err != nil {
		return nil, err
	}
	work := newBudget(len(fromModel))
	result := s.root.restore(given, &work)
	if work < 0 {
		return nil, errTooComplex
	}
	if result.fault != nil {
		return nil, invalid([]problem{*result.fault})
	}
	arguments, size := result.value.(*object), len(fromModel)
	names := slices.Sorted(maps.Keys(fixed))
	for _, name := range names {
		value, err := decode(fixed[name])
		if err != nil {
			return nil, invalid([]problem{fixedProblem(name)})
		}
		size += len(fixed[name])
		// Last also in the text, for servers that match names without regard to case.
		arguments.remove(name)
		if !slices.Contains(result.variant.refuses, name) {
			arguments.set(name, value)
		}
	}
	if err := validate(s.validator, arguments, size, append(names, s.hidden...)); err != nil {
		return nil, err
	}
	return encode(arguments), nil
}

// unwrap takes the arguments out of the envelope, if there is one and the model used it.
func (s *Schema) unwrap(given *object) (*object, error) {
	if s.envelope != "" {
		switch inner := given.get(s.envelope).(type) {
		case *object:
			return inner, nil
		case string:
			return decodeArguments([]byte(inner))
		}
	}
	return given, nil
}

// Check validates arguments that are already in the tool's own form.
func (s *Schema) Check(arguments json.RawMessage) error {
	given, err := decodeArguments(arguments)
	if err != nil {
		return err
	}
	return validate(s.validator, given, len(arguments), nil)
}

// CheckFixed reports whether value is valid for a top-level parameter, leaving aside
// rules that tie it to others. An unknown name is an *UnknownParameterError.
func (s *Schema) CheckFixed(name string, value json.RawMessage) error {
	var schemas []any
	for _, f := range s.root.declarations(name) {
		schemas = append(schemas, f.schema)
	}
	if schemas == nil {
		return &UnknownParameterError{name}
	}
	decoded, err := decode(value)
	if err != nil {
		return fmt.Errorf("the value of %q is not valid JSON: %w", name, err)
	}
	validator, err := s.document.validator(objectOf("properties", objectOf(name, objectOf("anyOf", schemas))))
	if err != nil {
		return err
	}
	return validate(validator, objectOf(name, decoded), len(value), nil)
}

func decodeArguments(text []byte) (*object, error) {
	if len(text) > maxArgumentBytes {
		return nil, fmt.Errorf("the arguments are larger than %d MiB", maxArgumentBytes>>20)
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return &object{}, nil
	}
	value, err := decode(text)
	if err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if value == nil {
		return &object{}, nil
	}
	arguments, ok := value.(*object)
	if !ok {
		return nil, fmt.Errorf("the arguments must be a JSON object, but got %s", typeOf(value))
	}
	return arguments, nil
}
