package toolschema

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// problem is one thing wrong with the arguments.
type problem struct {
	path    []string // from the top-level parameter down; empty for the arguments as a whole
	message string
}

func (p problem) String() string {
	if len(p.path) == 0 {
		return shorten(p.message)
	}
	return fmt.Sprintf("%q: %s", shorten(strings.Join(p.path, ".")), shorten(p.message))
}

func fixedProblem(name string) problem {
	return problem{[]string{name}, "is set by the platform, whose value is missing or does not suit this call; you cannot change it"}
}

// invalid reports the first few problems, in an order that does not vary.
func invalid(problems []problem) error {
	const most = 8
	lines := make([]string, len(problems))
	for i, p := range problems {
		lines[i] = p.String()
	}
	slices.Sort(lines)
	if lines = slices.Compact(lines); len(lines) > most {
		lines = append(lines[:most], fmt.Sprintf("and %d more", len(lines)-most))
	}
	return errors.New("invalid arguments: " + strings.Join(lines, "; "))
}

// conceal replaces what is said about secret parameters, as it may quote their values.
func conceal(problems []problem, secret []string) []problem {
	for i, p := range problems {
		if len(p.path) > 0 && slices.Contains(secret, p.path[0]) {
			problems[i] = fixedProblem(p.path[0])
		}
	}
	return problems
}

// explain turns the validator's tree of failures into problems.
func explain(failure *jsonschema.ValidationError) []problem {
	keyword := path.Base(failure.KeywordLocation)
	if len(failure.Causes) > 0 && keyword != "minContains" {
		if failure.Message == keyword+" failed" && (keyword == "anyOf" || keyword == "oneOf") {
			return explainUnion(failure)
		}
		var problems []problem
		for _, cause := range failure.Causes {
			problems = append(problems, explain(cause)...)
		}
		return problems
	}
	at, message := location(failure), failure.Message
	switch keyword {
	case "required":
		var problems []problem
		for name := range strings.SplitSeq(message[len("missing properties: '"):len(message)-1], "', '") {
			if unquoted, err := strconv.Unquote(`"` + strings.NewReplacer(`\'`, `'`, `"`, `\"`).Replace(name) + `"`); err == nil {
				name = unquoted
			}
			problems = append(problems, problem{append(slices.Clip(at), name), "is required"})
		}
		return problems
	case "not":
		message = "is not allowed here"
		if len(at) == 0 {
			message = "this combination of parameters is not allowed"
		}
	case "oneOf":
		message = "matches more than one of the alternatives; give the values of exactly one"
	}
	return []problem{{at, message}}
}

func location(failure *jsonschema.ValidationError) []string {
	steps := strings.Split(failure.InstanceLocation, "/")[1:]
	for i, step := range steps {
		step, _ = url.PathUnescape(step) // the validator escaped it
		steps[i] = unescapePointer(step)
	}
	return steps
}

// explainUnion keeps the branches that the value came closest to.
func explainUnion(failure *jsonschema.ValidationError) []problem {
	depth := strings.Count(failure.InstanceLocation, "/")
	var closest []problem
	least := -1
	for _, cause := range failure.Causes {
		problems, distance := explain(cause), 0
		for _, p := range problems {
			switch {
			case len(p.path) == depth && strings.HasPrefix(p.message, "expected "): // another type
				distance += 1 << 20
			case len(p.path) == depth+1 && strings.HasPrefix(p.message, "value must be "): // another tag
				distance += 1 << 10
			default:
				distance++
			}
		}
		if least < 0 || distance < least {
			closest, least = problems, distance
		} else if distance == least && len(problems) == 1 && len(closest) == 1 {
			closest[0] = either(closest[0], problems[0])
		}
	}
	return closest
}

// either joins two problems of which fixing one is enough.
func either(a, b problem) problem {
	switch samePath := slices.Equal(a.path, b.path); {
	case len(a.message) > maxQuoted:
	case samePath && strings.HasPrefix(a.message, "expected ") && strings.HasPrefix(b.message, "expected "):
		if types, _, _ := strings.Cut(a.message, ","); !strings.Contains(b.message, types[len("expected "):]) {
			a.message = types + " or " + b.message[len("expected "):]
		}
	case samePath && !strings.Contains(a.message, b.message):
		a.message += ", or " + b.message
	case !samePath && b.message == "is required": // says nothing of a value, which may be secret
		a.message += ", or else " + b.String()
	}
	return a
}

// maxQuoted bounds the bytes of outside text in one part of an error.
const maxQuoted = 400

// shorten cuts out the middle, as a message may quote a value before it gives the rule.
func shorten(text string) string {
	if len(text) <= maxQuoted {
		return text
	}
	return strings.ToValidUTF8(text[:maxQuoted*3/4]+"…"+text[len(text)-maxQuoted/4:], "")
}
