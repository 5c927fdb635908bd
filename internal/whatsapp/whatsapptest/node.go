package whatsapptest

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
)

// node is a value in a request. A shape is a function that reads all the nodes
// that Meta documents; whatever it does not read is reported as unknown.
type node struct {
	gjson.Result
	path   string
	report *report
}

type report struct {
	problems []string
	read     map[string]bool
}

func check(body gjson.Result, shape func(node)) []string {
	root := node{Result: body, path: "body", report: &report{read: map[string]bool{}}}
	shape(root)
	root.rejectUnread()
	return root.report.problems
}

func (n node) rejectUnread() {
	var keys []string
	if n.IsObject() {
		keys = slices.Sorted(maps.Keys(n.Map()))
	} else if n.IsArray() {
		for i := range n.Array() {
			keys = append(keys, fmt.Sprint(i))
		}
	}
	for _, key := range keys {
		if path := n.path + "." + key; n.report.read[path] {
			n.at(key).rejectUnread()
		} else {
			n.report.problems = append(n.report.problems, path+" is not allowed")
		}
	}
}

func (n node) at(keys ...string) node {
	for _, key := range keys {
		n = node{Result: n.Get(gjson.Escape(key)), path: n.path + "." + key, report: n.report}
		n.report.read[n.path] = true
	}
	return n
}

func (n node) has(key string) bool { return n.Get(key).Exists() }

func (n node) must(ok bool, format string, args ...any) {
	if !ok {
		n.report.problems = append(n.report.problems, n.path+" must "+fmt.Sprintf(format, args...))
	}
}

// unlimited is for a text or list on which Meta states no limit.
const unlimited = 1 << 20

func (n node) text(limit int) string {
	length := len(utf16.Encode([]rune(n.Str)))
	n.must(strings.TrimSpace(n.Str) != "", "be text")
	n.must(length <= limit, "have at most %d characters, not %d", limit, length)
	return n.Str
}

func (n node) optionalText(limit int) {
	if n.Exists() {
		n.text(limit)
	}
}

func (n node) is(choices ...string) string {
	n.must(slices.Contains(choices, n.Str), "be %s", strings.Join(choices, " or "))
	return n.Str
}

func (n node) matches(pattern *regexp.Regexp) string {
	n.must(pattern.MatchString(n.Str), "match %s", pattern)
	return n.Str
}

func (n node) between(least, most float64) {
	n.must(n.Type == gjson.Number && least <= n.Num && n.Num <= most, "be a number from %v to %v", least, most)
}

func (n node) integer(least int64) int64 {
	n.must(n.Type == gjson.Number && !strings.ContainsAny(n.Raw, ".eE") && n.Int() >= least, "be an integer of at least %d", least)
	return n.Int()
}

func (n node) list(least, most int) (items []node) {
	count := int(n.Get("#").Int())
	n.must(n.IsArray() && least <= count && count <= most, "be a list of %d to %d", least, most)
	for i := range min(count, most) {
		items = append(items, n.at(fmt.Sprint(i)))
	}
	return items
}

// unique checks a text that must differ from those already seen.
func (n node) unique(limit int, seen map[string]bool) {
	n.must(!seen[n.text(limit)], "be unique")
	seen[n.Str] = true
}
