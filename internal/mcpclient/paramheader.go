package mcpclient

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
)

const markKeyword = "x-mcp-header"

// A headerMark says that the argument at path is also sent as Mcp-Param-<name>.
type headerMark struct {
	name string
	path []string
}

// headerMarks finds the x-mcp-header marks of an input schema, or says why one is invalid.
func headerMarks(schema []byte) ([]headerMark, error) {
	if !bytes.Contains(schema, []byte(markKeyword)) {
		return nil, nil
	}
	var root any
	if err := json.Unmarshal(schema, &root, lenient); err != nil {
		return nil, err
	}
	finder := markFinder{taken: map[string]bool{}}
	err := finder.walk(root, nil, true)
	return finder.marks, err
}

type markFinder struct {
	marks []headerMark
	taken map[string]bool
}

// walk visits a schema, or a list of them. direct is whether it was reached
// through "properties" alone.
func (f *markFinder) walk(node any, path []string, direct bool) (err error) {
	if list, ok := node.([]any); ok {
		for _, item := range list {
			if err := f.walk(item, nil, false); err != nil {
				return err
			}
		}
	}
	schema, _ := node.(map[string]any)
	for keyword, value := range schema {
		switch keyword {
		case markKeyword:
			err = f.add(value, schema["type"], path, direct)
		case "const", "default", "enum", "examples": // data, not schemas
		case "properties", "patternProperties", "dependentSchemas", "$defs", "definitions":
			named, _ := value.(map[string]any)
			for name, child := range named {
				if err := f.walk(child, append(path, name), direct && keyword == "properties"); err != nil {
					return err
				}
			}
		default:
			err = f.walk(value, nil, false)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *markFinder) add(mark, kind any, path []string, direct bool) error {
	name, _ := mark.(string)
	if list, ok := kind.([]any); ok {
		if list = slices.DeleteFunc(list, func(k any) bool { return k == "null" }); len(list) == 1 {
			kind = list[0]
		}
	}
	switch {
	case !isToken(name):
		return errors.New("the mark is not a header name")
	case !direct || len(path) == 0:
		return fmt.Errorf("%q is not on a property reached through \"properties\" alone", name)
	case kind != "string" && kind != "integer" && kind != "boolean":
		return fmt.Errorf("%q is not on a string, integer or boolean", name)
	case f.taken[strings.ToLower(name)]:
		return fmt.Errorf("%q is used twice", name)
	}
	f.taken[strings.ToLower(name)] = true
	f.marks = append(f.marks, headerMark{name, slices.Clone(path)})
	return nil
}

// setCallHeaders mirrors a call in headers, as the modern era requires.
func setCallHeaders(h http.Header, call *Call) {
	h["Mcp-Name"] = []string{headerValue(call.Tool.Name)}
	// With an invalid mark the server is left to refuse the call.
	marks, _ := headerMarks(call.Tool.InputSchema)
	for _, mark := range marks {
		if value, ok := argumentAt(call.Arguments, mark.path); ok {
			h.Set("Mcp-Param-"+mark.name, headerValue(value))
		}
	}
}

func argumentAt(value []byte, path []string) (string, bool) {
	for _, name := range path {
		var object map[string]jsontext.Value
		if json.Unmarshal(value, &object, lenient) != nil {
			return "", false
		}
		value = object[name]
	}
	if jsontext.Value(value).Kind() == '0' && bytes.ContainsAny(value, ".eE") {
		n, err := strconv.ParseFloat(string(value), 64) // 42.0 is an integer too
		return strconv.FormatFloat(n, 'f', -1, 64), err == nil
	}
	var t text
	ok := present(value) && json.Unmarshal(value, &t, lenient) == nil
	return string(t), ok
}

// headerValue wraps in base64 whatever a header could not carry unchanged.
func headerValue(s string) string {
	const prefix, suffix = "=?base64?", "?="
	if strings.ContainsFunc(s, func(r rune) bool { return r < ' ' || r > '~' }) || strings.TrimSpace(s) != s ||
		strings.HasPrefix(s, prefix) && strings.HasSuffix(s, suffix) {
		return prefix + base64.StdEncoding.EncodeToString([]byte(s)) + suffix
	}
	return s
}

// isToken reports whether s is an HTTP token (RFC 9110, section 5.6.2).
func isToken(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool {
		return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
	})
}
