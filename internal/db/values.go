package db

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgtype/zeronull"
)

// Text makes outside text fit for a text column, which takes neither NUL nor invalid UTF-8.
func Text(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}

// Time scans or writes a timestamp whose zero value is NULL.
func Time(t *time.Time) *zeronull.Timestamptz { return (*zeronull.Timestamptz)(t) }

// JSON scans a json column into the value that Value points to, or writes that
// value as a text parameter for the statement to cast. A nil pointer is NULL.
//
// Outside text goes in json columns, never jsonb, which refuses NUL and sorts keys.
type JSON struct{ Value any }

var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// TextValue implements [pgtype.TextValuer].
func (j JSON) TextValue() (pgtype.Text, error) {
	if value := reflect.ValueOf(j.Value); value.Kind() == reflect.Pointer && value.IsNil() {
		return pgtype.Text{}, nil
	}
	text, err := json.Marshal(j.Value, lenient)
	return pgtype.Text{String: string(text), Valid: true}, err
}

// ScanBytes implements [pgtype.BytesScanner].
func (j JSON) ScanBytes(text []byte) error {
	if text == nil {
		return nil
	}
	return json.Unmarshal(text, j.Value, lenient)
}
