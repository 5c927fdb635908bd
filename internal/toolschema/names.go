package toolschema

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const maxNameLength = 64

// Name identifies a tool among those of one agent.
type Name struct {
	Scope string // the server's id
	Name  string // as the server lists it
}

// Names returns what the model should call each tool, in the same order and all
// different. A name that providers accept and no other tool has is kept. Any other gets
// a suffix from its own scope and name, so it stays the same as tools come and go.
func Names(tools []Name) []string {
	uses := make(map[string]int, len(tools))
	for _, tool := range tools {
		uses[tool.Name]++
	}
	names := make([]string, len(tools))
	for i, tool := range tools {
		name := cmp.Or(legalName(tool.Name), "tool")
		if name != tool.Name || uses[name] > 1 {
			const room = len("_01234567_999") // for the hash, and a count if the tool is listed again
			sum := sha256.Sum256([]byte(tool.Scope + "\x00" + tool.Name))
			name = fmt.Sprintf("%.*s_%x", maxNameLength-room, name, sum[:4])
			name = freeName(name, func(name string) bool { return uses[name] > 0 })
			uses[name]++
		}
		names[i] = name
	}
	return names
}

// legalName fits name into the alphabet and length that providers allow.
func legalName(name string) string {
	name = strings.Map(func(r rune) rune {
		switch {
		case r == '-', r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r)):
			return r
		case unicode.Is(unicode.Mn, r): // an accent
			return -1
		}
		return '_'
	}, norm.NFD.String(name))
	return name[:min(len(name), maxNameLength)]
}

// freeName returns base, with a count if that is taken.
func freeName(base string, taken func(string) bool) string {
	name := base
	for n := 2; taken(name); n++ {
		name = fmt.Sprint(base, "_", n)
	}
	return name
}
