package effects

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// maxEncodings bounds how many times JSON is looked for inside a JSON string.
const maxEncodings = 8

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// echoes gives the keys in a call's arguments, which the model wrote. It reads
// them on first use, as most results have no keys to compare.
type echoes func() written

// written maps a key's name to each value that the arguments give it.
type written map[string][]any

func newEchoes(arguments []byte) echoes {
	return sync.OnceValue(func() written {
		found := written{}
		// An escape can spell either word.
		if text := string(arguments); strings.Contains(text, keyAtalia) || strings.Contains(text, keyEvent) || strings.Contains(text, `\u`) {
			found.searchText(text, 0)
		}
		return found
	})
}

// separate returns the members that hold keys of the tool's own, with only those
// keys. A member that is all echo is left out, and so stays in the data.
func (e echoes) separate(members []member) (own []member, echoed bool) {
	for _, m := range members {
		before := len(m.keys)
		m.keys = slices.DeleteFunc(m.keys, e().has)
		echoed = echoed || len(m.keys) < before
		if len(m.keys) > 0 || before == 0 {
			own = append(own, m)
		}
	}
	return own, echoed
}

// has compares decoded values, since a server that echoes also reorders names,
// respells numbers and escapes differently.
func (w written) has(k key) bool {
	if len(w[k.name]) == 0 {
		return false
	}
	var value any
	if json.Unmarshal([]byte(k.value.Raw), &value, lenient) != nil {
		return true // what cannot be compared is not trusted
	}
	return slices.ContainsFunc(w[k.name], func(other any) bool { return reflect.DeepEqual(value, other) })
}

// searchText finds the JSON objects in text, which may have prose around them.
func (w written) searchText(text string, encodings int) {
	if encodings > maxEncodings || !strings.ContainsAny(text, `{\`) {
		return
	}
	rest := []byte(text)
	var quoted string
	if json.Unmarshal(rest, &quoted, lenient) == nil {
		w.searchText(quoted, encodings+1)
		return
	}
	var decoder jsontext.Decoder
	for {
		start := bytes.IndexByte(rest, '{')
		if start < 0 {
			return
		}
		decoder.Reset(bytes.NewBuffer(rest[start:]), lenient)
		var value any
		_ = json.UnmarshalDecode(&decoder, &value) // what was decoded before a mistake is searched too
		w.search(value, encodings)
		rest = rest[start+max(1, int(decoder.InputOffset())):]
	}
}

func (w written) search(value any, encodings int) {
	switch value := value.(type) {
	case string:
		w.searchText(value, encodings+1)
	case []any:
		for _, item := range value {
			w.search(item, encodings)
		}
	case map[string]any:
		for name, inner := range value {
			w.note(name, inner)
			w.search(inner, encodings)
		}
	}
}

func (w written) note(name string, value any) {
	if object, ok := value.(map[string]any); ok && name == keyAtalia {
		for name, value := range object {
			w[name] = append(w[name], value)
		}
	} else if flat, isFlat := strings.CutPrefix(name, "atalia."); isFlat || name == keyAtalia || name == keyEvent {
		w[flat] = append(w[flat], value)
	}
}
