package plain

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold drops a text's case and accents, so that "Pão" compares equal to "pao".
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(text))
}
