package db

import (
	"encoding/base64"
	"encoding/json"

	"github.com/prosahq/prosa/internal/fault"
)

// Page asks for part of a list.
type Page struct {
	Cursor string `query:"cursor" maxLength:"1000" doc:"The next_cursor of the page before."`
	Limit  int    `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

// List is part of a list.
type List[T any] struct {
	Items      []T     `json:"items" nullable:"false"`
	NextCursor *string `json:"next_cursor" doc:"Null on the last page."`
}

// After decodes the cursor into key, a pointer to what NewList's keyOf gave.
// On the first page it leaves key alone.
func (p Page) After(key any) error {
	if p.Cursor == "" {
		return nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(p.Cursor)
	if err != nil || json.Unmarshal(raw, key) != nil {
		return fault.Invalid("cursor", "not a next_cursor of this list")
	}
	return nil
}

// Fetch is the query's LIMIT: one row more than the page shows whether another follows.
func (p Page) Fetch() int { return p.Limit + 1 }

// NewList makes a page of the rows fetched. keyOf gives a row's place in the order.
func NewList[T, K any](rows []T, page Page, keyOf func(T) K) List[T] {
	if len(rows) <= page.Limit {
		return List[T]{Items: append([]T{}, rows...)}
	}
	return List[T]{Items: rows[:page.Limit], NextCursor: Cursor(keyOf(rows[page.Limit-1]))}
}

// Cursor encodes a key for [Page.After].
func Cursor(key any) *string {
	raw, _ := json.Marshal(key) // keys are ids, numbers, texts and times
	return new(base64.RawURLEncoding.EncodeToString(raw))
}
