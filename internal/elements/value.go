package elements

import (
	"encoding/json/jsontext"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxURL = 4096
	// maxQuoted bounds how much of someone's input a message repeats.
	maxQuoted = 60
)

// Value reads one piece of hand-written JSON. Its methods accept the usual
// variations (a number for a string, null for absent) and add what they refuse
// to a list of problems, so that one reading reports every mistake.
type Value struct {
	JSON     gjson.Result
	Path     string
	Problems *[]Problem
}

// ValidJSON reports whether raw is one JSON value. Duplicate names and invalid
// UTF-8 pass; nesting past 10,000 levels does not.
func ValidJSON(raw []byte) bool {
	return jsontext.Value(raw).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Refuse records a problem at the value's path.
func (v Value) Refuse(format string, args ...any) {
	*v.Problems = append(*v.Problems, Problem{Path: v.Path, Message: fmt.Sprintf(format, args...)})
}

// Given reports whether the value is neither absent, null nor a blank string.
func (v Value) Given() bool {
	return v.JSON.Type != gjson.Null && (v.JSON.Type != gjson.String || strings.TrimSpace(v.JSON.Str) != "")
}

// Get returns an object's member, which is not given if v is no object.
func (v Value) Get(name string) Value {
	member := Value{Path: strings.TrimPrefix(v.Path+"."+name, "."), Problems: v.Problems}
	if v.JSON.IsObject() {
		member.JSON = v.JSON.Get(name)
	}
	return member
}

// Object refuses anything but an object.
func (v Value) Object() bool {
	if !v.JSON.IsObject() {
		v.Refuse("must be an object")
	}
	return v.JSON.IsObject()
}

// List returns the items of a list that must have from least to most of them.
func (v Value) List(least, most int) []Value {
	if !v.required() {
		return nil
	}
	if !v.JSON.IsArray() {
		v.Refuse("must be a list")
		return nil
	}
	var items []Value
	count := 0
	for _, item := range v.JSON.ForEach {
		if count++; count <= most {
			items = append(items, Value{item, v.Path + "[" + strconv.Itoa(count-1) + "]", v.Problems})
		}
	}
	switch {
	case count < least:
		v.Refuse("%d given, at least %d needed", count, least)
	case count > most:
		v.Refuse("%d items, limit %d", count, most)
	default:
		return items
	}
	return nil
}

// Text returns a required string, trimmed, or "" if it was refused. A number is
// taken as it was written.
func (v Value) Text(limit int) string {
	if !v.required() {
		return ""
	}
	text := strings.ToValidUTF8(v.scalar(), "\uFFFD")
	switch length := Length(text); {
	case text == "":
		v.Refuse("must be a string")
	case length > limit:
		v.Refuse("%d characters, limit %d", length, limit)
	case strings.ContainsRune(text, 0):
		v.Refuse("must not contain a NUL character")
	default:
		return text
	}
	return ""
}

// OptionalText is [Value.Text] for a string that may be left out.
func (v Value) OptionalText(limit int) string {
	if !v.Given() {
		return ""
	}
	return v.Text(limit)
}

// Amount returns a required amount of money, and whether it could be read.
func (v Value) Amount() (amount Centavos, ok bool) {
	if !v.required() {
		return 0, false
	}
	if err := amount.UnmarshalJSON([]byte(v.JSON.Raw)); err != nil {
		v.Refuse("%v", err)
		return 0, false
	}
	return amount, true
}

// Choice returns which of choices the value is, whatever its case, or "".
func (v Value) Choice(choices ...string) string {
	if !v.required() {
		return ""
	}
	text := v.scalar()
	i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, text) })
	if i < 0 {
		v.Refuse("%q is not one of %s", plain.Clip(v.JSON.String(), maxQuoted), strings.Join(choices, ", "))
		return ""
	}
	return choices[i]
}

func (v Value) number(least, most float64) float64 {
	if !v.required() {
		return least
	}
	number, err := strconv.ParseFloat(strings.Replace(v.scalar(), ",", ".", 1), 64)
	if err != nil || math.IsNaN(number) || number < least || number > most {
		v.Refuse("must be a number from %v to %v", least, most)
		return least
	}
	return number
}

func (v Value) integer(least, most int) int {
	number := v.number(float64(least), float64(most))
	if number != math.Trunc(number) {
		v.Refuse("must be a whole number")
	}
	return int(number)
}

func (v Value) url() string {
	address := v.Text(maxURL)
	if address == "" {
		return ""
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		v.Refuse("must be a full http:// or https:// address")
	}
	return strings.ReplaceAll(address, " ", "%20")
}

func (v Value) required() bool {
	if !v.Given() {
		v.Refuse("required")
	}
	return v.Given()
}

func (v Value) scalar() string {
	if v.JSON.Type == gjson.Number {
		return v.JSON.Raw
	}
	return strings.TrimSpace(v.JSON.Str)
}

// objects reads each item of a list that is an object, and refuses the others.
func objects[T any](items []Value, read func(Value) T) []T {
	var all []T
	for _, item := range items {
		if item.Object() {
			all = append(all, read(item))
		}
	}
	return all
}
