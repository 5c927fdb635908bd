package catalog

import (
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxWordBytes = 40
	// maxIndexed is how many of a product's words can be searched, its name's first.
	maxIndexed = 300
)

var fillers = strings.Fields("a o as os e de da do das dos em na no um uma para pra por com the an of and for with in")

// wordsOf splits text into folded words. A number is a word of its own, so that 500ml is 500 ml.
func wordsOf(text string) (words []string) {
	text = plain.Fold(text)
	start, digits := -1, false
	for i, r := range text + " " {
		digit := unicode.IsDigit(r)
		inWord := digit || unicode.IsLetter(r)
		if start >= 0 && (!inWord || digit != digits) {
			if i-start <= maxWordBytes {
				words = append(words, text[start:i])
			}
			start = -1
		}
		if inWord && start < 0 {
			start, digits = i, digit
		}
	}
	return words
}

func withoutFillers(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillers, word) })
}

var (
	plurals = [][2]string{{"oes", "ao"}, {"aes", "ao"}, {"ais", "al"}, {"eis", "el"}, {"ois", "ol"}, {"res", "r"}, {"zes", "z"}, {"ns", "m"}, {"re", "r"}, {"s", ""}}
	sounds  = strings.NewReplacer("ch", "x", "sh", "x", "ss", "s", "zz", "s", "z", "s", "y", "i", "ll", "l", "tt", "t")
)

// stem is the same for a word's singular and plural, and for spellings that sound alike.
func stem(word string) string {
	for _, plural := range plurals {
		if root, ok := strings.CutSuffix(word, plural[0]); ok && root != "" && len(word) > 3 {
			word = root + plural[1]
			break
		}
	}
	return sounds.Replace(word)
}

// lexeme is a word as the index has it. It holds only letters and digits, so it needs no quoting.
func lexeme(tenant id.Tenant, word string) string {
	return hex.EncodeToString(tenant[13:]) + stem(word)
}

// indexed gives the text of the product's tsvector. A word counts once, where it weighs most.
func (d Details) indexed(tenant id.Tenant) string {
	var vector strings.Builder
	seen := map[string]bool{}
	add := func(weight string, words []string) {
		for _, word := range words {
			if word = lexeme(tenant, word); !seen[word] && len(seen) < maxIndexed {
				seen[word] = true
				vector.WriteString(word + ":" + strconv.Itoa(len(seen)) + weight + " ")
			}
		}
	}
	// What a thing is comes first in Portuguese: "café" is more about "Café moído" than "Bolo de café".
	name := withoutFillers(wordsOf(d.Name))
	add("A", name[:min(1, len(name))])
	add("B", name)
	add("B", wordsOf(d.Code))
	add("C", withoutFillers(wordsOf(d.Category)))
	add("D", withoutFillers(wordsOf(d.Description)))
	return vector.String()
}

// mistypings gives every word that is one slip away: a letter missing, added, changed or swapped with the next.
func mistypings(word string) (near []string) {
	letters := []rune(word)
	if len(letters) < 4 || len(letters) > 20 || unicode.IsDigit(letters[0]) {
		return nil
	}
	for i := range len(letters) + 1 {
		before, after := string(letters[:i]), letters[i:]
		for letter := 'a'; letter <= 'z'; letter++ {
			near = append(near, before+string(letter)+string(after))
			if len(after) > 0 {
				near = append(near, before+string(letter)+string(after[1:]))
			}
		}
		if len(after) > 0 {
			near = append(near, before+string(after[1:]))
		}
		if len(after) > 1 {
			near = append(near, before+string(after[1])+string(after[0])+string(after[2:]))
		}
	}
	return near
}
