package toolschema

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// indexIDs records the objects that a reference may name by $id or by anchor.
func indexIDs(value any, ids map[string]any) {
	switch value := value.(type) {
	case *object:
		for key, child := range value.all() {
			if id, ok := child.(string); ok && (key == "$id" || key == "id") {
				ids[strings.TrimSuffix(id, "#")] = value
			} else if ok && (key == "$anchor" || key == "$dynamicAnchor") {
				ids["#"+id] = value
			} else if !slices.Contains([]string{"enum", "const", "default", "examples"}, key) {
				indexIDs(child, ids)
			}
		}
	case []any:
		for _, child := range value {
			indexIDs(child, ids)
		}
	}
}

// resolve finds what ref points to among ids, where "" is the whole schema. The
// target is nil when a reference within the schema dangles.
func resolve(ref string, ids map[string]any) (any, error) {
	address, fragment, _ := strings.Cut(ref, "#")
	target, ok := ids[address]
	if !ok {
		return nil, externalRefError(address)
	}
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	if fragment != "" && fragment[0] != '/' {
		return ids["#"+fragment], nil
	}
	for _, step := range strings.Split(fragment, "/")[1:] {
		switch parent := target.(type) {
		case *object:
			target = parent.get(unescapePointer(step))
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(parent) {
				return nil, nil
			}
			target = parent[i]
		default:
			return nil, nil
		}
	}
	return target, nil
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~").Replace

func externalRefError(address string) error {
	kind := "a relative reference to another document"
	if u, err := url.Parse(address); err == nil {
		switch {
		case u.Scheme == "file":
			kind = "a file:// reference"
		case u.Host != "":
			kind = "a network reference"
		}
		u.User, u.RawQuery = nil, "" // either may hold a secret
		address = u.String()
	}
	return fmt.Errorf("$ref %q is %s, which is never opened; put the definition under $defs", shorten(address), kind)
}
