package search

import (
	"slices"
	"strings"
)

// Words is a text made ready to be searched without the index.
type Words []string

// WordsOf gives a text's words, without case or accents and each once.
func WordsOf(text string) Words { return words(text) }

// Has reports whether a term, itself one of a query's Words, matches as it would in the index.
func (w Words) Has(term string) bool {
	at, whole := slices.BinarySearch(w, term)
	return whole || isPrefix(term) && at < len(w) && strings.HasPrefix(w[at], term)
}
