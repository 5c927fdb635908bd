// Package plain has small helpers for plain text.
package plain

import "unicode/utf8"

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
