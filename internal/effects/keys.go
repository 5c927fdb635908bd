package effects

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxElements = 30
	maxTags     = 50
	maxTag      = 100
	maxProblems = 50
)

// readKeys validates the keys. Each stands alone: a refused one does not stop the others.
func readKeys(keys []key, options Options) (e Effects, problems []elements.Problem) {
	complete := true
	first := map[string]string{}
	for _, k := range keys {
		v := elements.Value{JSON: k.value, Path: k.name, Problems: &problems}
		before := len(problems)
		if raw, seen := first[k.name]; !seen {
			first[k.name] = k.value.Raw
			e.read(v, options)
		} else if raw != k.value.Raw {
			v.Path = printable(k.name)
			v.Refuse("given more than once: only the first counts")
		}
		complete = complete && (k.name != keySend || len(problems) == before)
	}
	e.Final = e.Final && complete && len(e.Send) > 0
	if more := len(problems) - maxProblems; more > 0 {
		problems = append(problems[:maxProblems], elements.Problem{Message: fmt.Sprintf("and %d more", more)})
	}
	return e, problems
}

func (e *Effects) read(v elements.Value, options Options) {
	switch v.Path {
	case keySend:
		e.Send = readSend(v, options.Pix)
	case keyFinal:
		e.Final = readFlag(v)
	case keyStatus:
		e.Status, e.StatusName = readStatus(v, options.Statuses)
	case keyTags:
		e.AddTags, e.RemoveTags = readTagChanges(v)
	case keyEvent:
		e.Event = readEvent(v)
	case keyAtalia:
		v.Refuse("must be an object at the top level of the result")
	default:
		v.Path = printable(v.Path)
		v.Refuse("not a result key: atalia takes send, final, status, tags and event")
	}
}

// printable makes a name from outside fit for a path, which is stored and shown.
func printable(name string) string {
	quoted := fmt.Sprintf("%q", plain.Clip(name, maxTag))
	return quoted[1 : len(quoted)-1]
}

// oneOrList reads a value that may stand for a list of one.
func oneOrList(v elements.Value, most int) []elements.Value {
	switch {
	case v.JSON.IsArray():
		return v.List(0, most)
	case v.Given():
		return []elements.Value{v}
	}
	return nil
}

func readSend(v elements.Value, pix elements.PixSettings) (send []elements.Element) {
	for _, item := range oneOrList(v, maxElements) {
		element, problems := elements.Parse([]byte(item.JSON.Raw), item.Path, pix)
		if len(problems) == 0 {
			send = append(send, element)
		}
		*v.Problems = append(*v.Problems, problems...)
	}
	return send
}

func readFlag(v elements.Value) bool {
	switch strings.ToLower(v.JSON.String()) {
	case "true", "1":
		return true
	case "false", "0", "":
	default:
		v.Refuse("must be true or false")
	}
	return false
}

func readStatus(v elements.Value, own map[string]string) (kind, name string) {
	if !v.Given() {
		return "", ""
	}
	kinds := []string{StatusBot, StatusWaiting, StatusHuman, StatusResolved}
	name = v.JSON.Str
	if _, exact := own[name]; !exact || slices.Contains(kinds, name) {
		name = v.Choice(slices.Concat(kinds, slices.Sorted(maps.Keys(own)))...)
	}
	if name == "" || slices.Contains(kinds, name) {
		return name, ""
	}
	return own[name], name
}

// readTagChanges keeps a tag that is both added and removed.
func readTagChanges(v elements.Value) (add, remove []string) {
	if !v.JSON.IsObject() {
		return readTags(v, nil), nil
	}
	for name := range v.JSON.ForEach {
		if name.Str != "add" && name.Str != "remove" {
			v.Refuse("takes only add and remove, not %q", plain.Clip(name.Str, maxTag))
			break
		}
	}
	add = readTags(v.Get("add"), nil)
	return add, readTags(v.Get("remove"), add)
}

func readTags(v elements.Value, except []string) (tags []string) {
	for _, item := range oneOrList(v, maxTags) {
		tag := readName(item, maxTag)
		if tag != "" && !slices.Contains(tags, tag) && !slices.Contains(except, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

// readName reads a required label of one line, or returns "".
func readName(v elements.Value, limit int) string {
	name := v.Text(limit)
	if strings.ContainsFunc(name, unicode.IsControl) {
		v.Refuse("must not contain line breaks or other control characters")
		return ""
	}
	return name
}
