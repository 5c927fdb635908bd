package effects

import (
	"cmp"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

const (
	maxEventName       = 100
	maxEventID         = 256
	maxProperties      = 32 << 10
	maxPropertiesDepth = 32
)

var (
	eventFields  = []string{"name", "value", "currency", "id", "properties"}
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
	// hugeExponent matches numbers that PostgreSQL would write out in full, or refuse.
	hugeExponent = regexp.MustCompile(`[eE][+-]?0*[1-9]\d{3}|^.{1000}`)
)

// isConversion tells our event from a tool's own, such as a calendar's.
func isConversion(event gjson.Result) bool {
	if !event.IsObject() {
		return false
	}
	for name := range event.ForEach {
		if !slices.Contains(eventFields, name.Str) {
			return false
		}
	}
	return strings.TrimSpace(event.Get("name").Str) != ""
}

func readEvent(v elements.Value) *Event {
	if !isConversion(v.JSON) {
		v.Refuse("must be an object with a name, and no fields but %s", strings.Join(eventFields, ", "))
		return nil
	}
	before := len(*v.Problems)
	event := &Event{
		Name:     readName(v.Get("name"), maxEventName),
		ID:       v.Get("id").OptionalText(maxEventID),
		Currency: cmp.Or(strings.ToUpper(v.Get("currency").OptionalText(maxEventName)), "BRL"),
	}
	if event.Currency == "R$" {
		event.Currency = "BRL"
	}
	if !currencyCode.MatchString(event.Currency) {
		v.Get("currency").Refuse("must be a three-letter code, such as BRL")
	}
	if value := v.Get("value"); value.Given() {
		amount, _ := value.Amount()
		event.Value = &amount
	}
	// PHP writes an empty object as [].
	if properties := v.Get("properties"); properties.Given() && properties.JSON.Raw != "[]" && properties.Object() {
		event.Properties = []byte(properties.JSON.Raw)
		if err := storable(properties.JSON.Raw); err != nil {
			properties.Refuse("%v", err)
		}
	}
	if len(*v.Problems) > before {
		return nil
	}
	return event
}

// storable refuses JSON that would fail the commit of the turn that records it.
func storable(raw string) error {
	if len(raw) > maxProperties {
		return fmt.Errorf("%d bytes, limit %d", len(raw), maxProperties)
	}
	decoder := jsontext.NewDecoder(strings.NewReader(raw))
	for {
		token, err := decoder.ReadToken()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errors.New("must not contain duplicate names or invalid Unicode")
		case decoder.StackDepth() > maxPropertiesDepth:
			return fmt.Errorf("nested too deep, limit %d levels", maxPropertiesDepth)
		case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
			return errors.New("must not contain a NUL character")
		case token.Kind() == '0' && hugeExponent.MatchString(token.String()):
			return errors.New("contains a number that is out of range")
		}
	}
}
