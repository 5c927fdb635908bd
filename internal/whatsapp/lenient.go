package whatsapp

import (
	"encoding/json/jsontext"
	"iter"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Meta's JSON is read with gjson rather than into structs, so that a field of
// an unexpected type costs that field and not the message or batch around it.

// str returns a string, or a number as written, in a form that PostgreSQL stores.
func str(value gjson.Result) string {
	switch {
	case value.Type == gjson.Number:
		return value.Raw
	case value.Type != gjson.String:
		return ""
	case strings.Contains(value.Str, "\uFFFD"):
		// gjson swallows the escape after a lone surrogate. jsontext keeps it,
		// and its error only reports the replacement.
		unquoted, _ := jsontext.AppendUnquote(nil, value.Raw)
		return clean(string(unquoted))
	}
	return clean(value.Str)
}

func field(object gjson.Result, path string) string { return str(object.Get(path)) }

func clean(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "")
}

// excerpt bounds outside text that is kept only for diagnosis.
func excerpt(s string) string {
	const maxBytes = 2048
	return clean(s[:min(len(s), maxBytes)])
}

// items yields the elements of an array. Any other value counts as an array of one.
func items(list gjson.Result) iter.Seq[gjson.Result] {
	return func(yield func(gjson.Result) bool) {
		if list.IsArray() {
			list.ForEach(func(_, item gjson.Result) bool { return yield(item) })
		} else if list.Type != gjson.Null {
			yield(list)
		}
	}
}

// timestamp reads Unix seconds. One that is missing or absurd is taken as now.
func timestamp(value gjson.Result) time.Time {
	if seconds := value.Int(); seconds > 0 && seconds < 1<<33 {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().UTC()
}
