package toolschema

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// object is a JSON object that keeps its key order. The other JSON values are nil,
// bool, string, json.Number and []any. A nil object reads as an empty one.
type object struct {
	keys   []string
	values map[string]any
}

// objectOf takes keys and values in turn.
func objectOf(pairs ...any) *object {
	o := &object{}
	for pair := range slices.Chunk(pairs, 2) {
		o.set(pair[0].(string), pair[1])
	}
	return o
}

func (o *object) len() int {
	if o == nil {
		return 0
	}
	return len(o.keys)
}

func (o *object) lookup(key string) (value any, ok bool) {
	if o != nil {
		value, ok = o.values[key]
	}
	return value, ok
}

func (o *object) has(key string) bool      { _, ok := o.lookup(key); return ok }
func (o *object) get(key string) any       { v, _ := o.lookup(key); return v }
func (o *object) child(key string) *object { v, _ := o.get(key).(*object); return v }
func (o *object) list(key string) []any    { v, _ := o.get(key).([]any); return v }
func (o *object) text(key string) string   { v, _ := o.get(key).(string); return v }

func (o *object) all() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i := range o.len() {
			if !yield(o.keys[i], o.values[o.keys[i]]) {
				return
			}
		}
	}
}

func (o *object) set(key string, value any) {
	if o.values == nil {
		o.values = map[string]any{}
	}
	if o.values[key] = value; len(o.values) > len(o.keys) {
		o.keys = append(o.keys, key)
	}
}

func (o *object) remove(key string) {
	if o.has(key) {
		delete(o.values, key)
		o.keys = slices.DeleteFunc(o.keys, func(k string) bool { return k == key })
	}
}

// without returns a shallow copy that lacks the keys.
func (o *object) without(keys ...string) *object {
	if o == nil {
		return &object{}
	}
	c := &object{slices.Clone(o.keys), maps.Clone(o.values)}
	for _, key := range keys {
		c.remove(key)
	}
	return c
}

// decode reads one JSON value. Of duplicate keys the last counts.
func decode(text []byte) (any, error) {
	d := jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	value, err := decodeNext(d)
	if errors.Is(err, io.EOF) {
		return nil, errors.New("it is empty")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("%w at byte %d", syntax.Err, syntax.ByteOffset)
	}
	if err != nil {
		return nil, err
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("there is more text after the value")
	}
	return value, nil
}

func decodeNext(d *jsontext.Decoder) (any, error) {
	token, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if d.StackDepth() > maxNesting {
		return nil, fmt.Errorf("it is nested more than %d levels deep", maxNesting)
	}
	switch token.Kind() {
	case '"':
		return token.String(), nil
	case '0':
		return number(token.String())
	case 't', 'f':
		return token.Bool(), nil
	case '[':
		items := []any{}
		for d.PeekKind() != ']' {
			item, err := decodeNext(d)
			if err != nil {
				return nil, err
			}
			items = append(items, item)
		}
		_, err = d.ReadToken()
		return items, err
	case '{':
		o := &object{}
		for d.PeekKind() != '}' {
			if token, err = d.ReadToken(); err != nil {
				return nil, err
			}
			key := token.String()
			value, err := decodeNext(d)
			if err != nil {
				return nil, err
			}
			o.set(key, value)
		}
		_, err = d.ReadToken()
		return o, err
	}
	return nil, nil
}

// number bounds a literal, because the validator works out every digit of it.
func number(literal string) (json.Number, error) {
	const maxDigits = 400
	exponent := 0
	if i := strings.IndexAny(literal, "eE"); i >= 0 {
		exponent, _ = strconv.Atoi(literal[i+1:]) // saturates when out of range
	}
	if len(literal) > maxDigits || exponent > maxDigits || exponent < -maxDigits {
		return "", fmt.Errorf("a number has more than %d digits", maxDigits)
	}
	return json.Number(literal), nil
}

func encode(value any) []byte { return appendValue(make([]byte, 0, 128), value) }

func appendValue(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		out, _ = jsontext.AppendQuote(out, value) // invalid UTF-8 is replaced
		return out
	case json.Number:
		return append(out, value...)
	case bool:
		return strconv.AppendBool(out, value)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item)
		}
		return append(out, ']')
	case *object:
		out = append(out, '{')
		for i, key := range value.keys {
			if i > 0 {
				out = append(out, ',')
			}
			out, _ = jsontext.AppendQuote(out, key)
			out = appendValue(append(out, ':'), value.values[key])
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

// unordered returns value with maps for objects, as the validator takes it.
func unordered(value any) any {
	switch value := value.(type) {
	case *object:
		m := make(map[string]any, len(value.keys))
		for key, v := range value.values {
			m[key] = unordered(v)
		}
		return m
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = unordered(item)
		}
		return items
	}
	return value
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case json.Number:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	case *object:
		return "object"
	}
	return "null"
}

// hasType counts any number as an integer, and leaves fractions to the validator.
func hasType(value any, name string) bool {
	actual := typeOf(value)
	return name == actual || name == anyType || name == "integer" && actual == "number"
}
