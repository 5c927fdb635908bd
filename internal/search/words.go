package search

import (
	"encoding/hex"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	// maxWord is how many characters of a word count.
	maxWord = 40
	// A shorter term matches only a whole word, since so many start with it.
	minPrefix = 3
	// A snippet has about snippetLead bytes before the first match, and snippetBytes in all.
	snippetLead  = 40
	snippetBytes = 200
)

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || isAccent(r) }

func isAccent(r rune) bool { return r >= 0x300 && r <= 0x36f }

// spans yields where each word of a text starts and ends. Words have only letters and
// digits, so nothing that a user types can act as a pattern.
func spans(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := -1
		for i, r := range text + " " {
			switch in := inWord(r); {
			case in && start < 0:
				start = i
			case !in && start >= 0:
				if !yield(start, i) {
					return
				}
				start = -1
			}
		}
	}
}

// fold gives the part of a word that counts, without case or accents.
func fold(word string) string {
	if word = plain.Fold(word); utf8.RuneCountInString(word) > maxWord {
		return string([]rune(word)[:maxWord])
	}
	return word
}

// words gives a text's folded words, sorted and each once.
func words(text string) []string {
	var all []string
	for start, end := range spans(text) {
		if word := fold(text[start:end]); word != "" {
			all = append(all, word)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func isPrefix(term string) bool { return utf8.RuneCountInString(term) >= minPrefix }

// lexeme is a word as PostgreSQL reads it in a tsvector or a tsquery, after its tenant's mark.
func lexeme(tenant id.Tenant, word string) string {
	return "'" + hex.EncodeToString(tenant[14:]) + word + "'"
}

func vector(tenant id.Tenant, text string) string {
	all := words(text)
	for i, word := range all {
		all[i] = lexeme(tenant, word)
	}
	return strings.Join(all, " ")
}

func tsquery(tenant id.Tenant, terms []string) string {
	all := make([]string, len(terms))
	for i, term := range terms {
		if all[i] = lexeme(tenant, term); isPrefix(term) {
			all[i] += ":*"
		}
	}
	return strings.Join(all, " & ")
}

// Fragment is a piece of a snippet.
type Fragment struct {
	Text  string `json:"text"`
	Match bool   `json:"match,omitzero"`
}

// snippet gives the part of a text around its first match, or nil unless every term is in it.
func snippet(text string, terms []string) (fragments []Fragment) {
	var matches [][2]int
	missing := slices.Clone(terms)
	for start, end := range spans(text) {
		word := fold(text[start:end])
		fits := func(term string) bool { return word == term || isPrefix(term) && strings.HasPrefix(word, term) }
		if slices.ContainsFunc(terms, fits) {
			matches, missing = append(matches, [2]int{start, end}), slices.DeleteFunc(missing, fits)
		}
	}
	if len(missing) > 0 || len(matches) == 0 {
		return nil
	}
	at, lead := 0, ""
	if matches[0][0] > snippetLead {
		for start := range spans(text) {
			if at, lead = start, "…"; start >= matches[0][0]-snippetLead {
				break
			}
		}
	}
	stop := at + snippetBytes
	for _, match := range matches {
		if match[0] >= stop {
			break
		}
		fragments = append(fragments, Fragment{Text: lead + text[at:match[0]]}, Fragment{plain.Clip(text[match[0]:match[1]], snippetBytes), true})
		at, lead = match[1], ""
	}
	fragments = append(fragments, Fragment{Text: plain.Clip(text[at:], max(stop-at, 0))})
	return slices.DeleteFunc(fragments, func(f Fragment) bool { return f.Text == "" })
}

// contactPatterns is SQL for the [ContactTerms] in $2 as patterns, the longest first.
const contactPatterns = `ARRAY(SELECT '%' || fold(term) || '%' FROM unnest($2::text[]) AS term ORDER BY length(term) DESC)`

// ContactMatches is SQL that holds for the contacts that have all the [ContactTerms] in $2. It uses no index.
const ContactMatches = `searchable LIKE ALL (` + contactPatterns + `)`

// ContactTerms reads a query as a phone, however it is formatted, or else as the words of a name.
func ContactTerms(query string) []string {
	var terms []string
	for start, end := range spans(query) {
		terms = append(terms, query[start:end])
	}
	digits := strings.Join(terms, "")
	switch {
	case digits == "" && strings.TrimSpace(query) != "": // only signs, which match nothing but themselves
		return []string{strings.NewReplacer(`\`, `\\`, "%", `\%`, "_", `\_`).Replace(strings.TrimSpace(query))}
	case digits == "" || strings.Trim(digits, "0123456789") != "":
		return terms
	case len(digits) > 10: // as dialled, with zeros before the area or the country
		digits = strings.TrimPrefix(strings.TrimPrefix(digits, "0"), "0")
	}
	return []string{digits}
}
