package httpapi

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
)

const (
	maxDepth = 64
	badText  = "text must be valid UTF-8 with no NUL character"
)

var jsonFormat = huma.Format{Marshal: encode, Unmarshal: decode}

func encode(w io.Writer, value any) error {
	return json.MarshalEncode(jsontext.NewEncoder(w, jsontext.AllowInvalidUTF8(true)), value, json.Deterministic(true))
}

// decode is called twice for a body: into an any, to check it against the schema,
// where an error is a 400; then into its type, where an error is a 422. Errors
// read "location: message", and never quote a value.
func decode(body []byte, into any) error {
	if _, untyped := into.(*any); untyped {
		return reword(json.Unmarshal(body, into, jsontext.AllowInvalidUTF8(true)))
	}
	if err := checkTokens(body); err != nil {
		return err
	}
	return reword(json.Unmarshal(body, into))
}

// checkTokens refuses what is JSON and yet could not be stored.
func checkTokens(body []byte) error {
	tokens := jsontext.NewDecoder(bytes.NewReader(body))
	for {
		token, err := tokens.ReadToken()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return refuseAt(syntax.JSONPointer, badText) // the first reading found any other fault
		}
		switch {
		case err != nil:
			return nil //nolint:nilerr // the end of the body
		case token.Kind() == '"' && strings.ContainsRune(token.String(), 0):
			return refuseAt(tokens.StackPointer(), badText)
		case tokens.StackDepth() > maxDepth:
			return refuseAt("", fmt.Sprintf("nested more than %d deep", maxDepth))
		}
	}
}

func reword(err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		if errors.Is(err, jsontext.ErrDuplicateName) {
			return refuseAt(syntax.JSONPointer, "given twice")
		}
		return refuseAt("", fmt.Sprintf("not valid JSON at byte %d", syntax.ByteOffset))
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	switch {
	case !ok:
		return refuseAt("", "not valid JSON")
	case isID(meaning.GoType):
		return refuseAt(meaning.JSONPointer, "not an id")
	}
	return refuseAt(meaning.JSONPointer, "not a value that this field takes")
}

// refuseAt writes a place as huma does: body.tools[2].name.
func refuseAt(place jsontext.Pointer, message string) error {
	var location strings.Builder
	for step := range place.Tokens() {
		if _, err := strconv.Atoi(step); err == nil {
			location.WriteString("[" + step + "]")
		} else {
			location.WriteString("." + step)
		}
	}
	return errors.New("body" + location.String() + ": " + message)
}
