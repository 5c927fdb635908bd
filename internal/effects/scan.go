package effects

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

// The names of the keys, once "atalia." is taken off.
const (
	keySend   = "send"
	keyFinal  = "final"
	keyStatus = "status"
	keyTags   = "tags"
	keyEvent  = "event"
	// keyAtalia stands for an atalia member that is not an object.
	keyAtalia = "atalia"
)

// maxKeys bounds the keys read from one object. There are only five.
const maxKeys = 32

// key is one result key, however it was spelled.
type key struct {
	name  string
	value gjson.Result
}

func (k key) isEvent() bool { return k.name == keyEvent }

// keysIn returns the keys that one member of an object holds. Null is absent.
func keysIn(name string, value gjson.Result) (keys []key) {
	flat, isFlat := strings.CutPrefix(name, "atalia.")
	switch {
	case value.Type == gjson.Null:
	case name == keyAtalia && value.IsObject():
		for name, value := range value.ForEach {
			if value.Type != gjson.Null && len(keys) < maxKeys {
				keys = append(keys, key{name.Str, value})
			}
		}
	case isFlat || name == keyAtalia || name == keyEvent:
		keys = []key{{flat, value}}
	}
	return keys
}

// member is a top-level member that holds keys.
type member struct {
	// index is where its name starts in the block.
	index int
	keys  []key
}

func keysOf(members []member) (keys []key) {
	for _, m := range members {
		keys = append(keys, m.keys...)
	}
	return keys
}

// block is one text of a result.
type block struct {
	text    string
	members []member
	failed  bool
}

// scan finds the keys at the top level of text, or of the JSON inside a Python
// server's {"result": "<json>"}, which then stands for the whole.
func scan(text string) block {
	outer, wrapped := scanObject(text)
	if wrapped == "" {
		return outer
	}
	inner, _ := scanObject(wrapped)
	return inner
}

// scanObject skims text, and validates it only if the skim found something.
func scanObject(text string) (found block, wrapped string) {
	found.text = text
	if !startsObject(text) {
		return found, ""
	}
	count := 0
	for name, value := range gjson.Parse(text).ForEach {
		count++
		switch {
		case name.Str == "success":
			found.failed = value.Type == gjson.False
		case name.Str == "result" && startsObject(value.Str):
			wrapped = value.Str
		case len(found.members) == maxKeys:
		case name.Str == keyAtalia, strings.HasPrefix(name.Str, "atalia."), name.Str == keyEvent && isConversion(value):
			found.members = append(found.members, member{name.Index, keysIn(name.Str, value)})
		}
	}
	if count != 1 {
		wrapped = ""
	}
	if (found.failed || found.members != nil || wrapped != "") && !elements.ValidJSON([]byte(text)) {
		return block{text: text}, ""
	}
	return found, wrapped
}

func startsObject(text string) bool {
	return strings.HasPrefix(strings.TrimLeft(text, " \t\r\n"), "{")
}

// without returns the block less some of its members, given in order. The rest
// are copied as they are, which keeps their order and every digit.
func (b block) without(members []member) string {
	if len(members) == 0 {
		return b.text
	}
	var kept []string
	for name, value := range gjson.Parse(b.text).ForEach {
		if len(members) > 0 && members[0].index == name.Index {
			members = members[1:]
		} else {
			kept = append(kept, name.Raw+":"+value.Raw)
		}
	}
	return "{" + strings.Join(kept, ",") + "}"
}
