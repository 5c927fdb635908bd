// Package plain has small helpers for plain text.
package plain

import (
	"strings"
	"unicode/utf8"
)

// Clip cuts text to at most limit bytes, between characters, and marks the cut with an ellipsis.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// OneLine turns each run of white space into one space, and leaves none at either end.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Digits keeps only the characters 0 to 9.
func Digits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
