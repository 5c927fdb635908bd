package knowledge

import (
	"slices"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/plain"
)

// The index holds what this file makes of words. After a change here, sources must be read again.

const (
	maxTermBytes = 40
	// minStem keeps an ending from eating a short word.
	minStem = 3
)

// stopWords are the Portuguese and English words that say nothing of a subject, and what chat adds to them.
var stopWords = slices.Sorted(strings.FieldsSeq(`
	a ai ainda ao aos aqui as ate com como consigo da das de dela dele do dos e ela elas ele eles em entao era essa esse esta estao este estou
	eu foi gente gostaria ha isso isto ja la lhe mais mas me meu meus mim minha minhas muito na nao nas ne nem no nos nossa nossas nosso nossos num numa o
	obrigada obrigado oi ola os ou para pela pelas pelo pelos pode podem por porque posso pq pra pro q quais qual quando que quem queria quero saber sao
	se sem ser seu seus so sua suas ta tambem tb te tem tenho ter to um uma umas uns vai vc vcs voce voces vou
	about am an and any are at be been but by can could did does don for from had has have hello hi how i if in is it its my not of on or our please
	s t thanks that the their them there they this us was we were what when which who will with would you your`))

// terms gives the stems of a text's words. Both languages share one set of rules, since a
// question is too short to tell its language, and the rules need no accents, which people leave out.
func terms(text string) (found []string) {
	for word := range strings.FieldsFuncSeq(plain.Fold(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' }) {
		if strings.Contains(word, "-") { // "wi-fi" is also written "wifi", and a code with or without its dashes
			found = appendTerm(found, strings.ReplaceAll(word, "-", ""))
		}
		for part := range strings.SplitSeq(word, "-") {
			found = appendTerm(found, part)
		}
	}
	return found
}

func appendTerm(found []string, word string) []string {
	if _, stop := slices.BinarySearch(stopWords, word); stop || word == "" || len(word) > maxTermBytes {
		return found
	}
	if !strings.ContainsAny(word, "0123456789") {
		word = stem(word)
	}
	return append(found, word)
}

// steps are applied in order. Of each, the first ending that fits is replaced.
var steps = [][]struct{ ending, becomes string }{
	{ // plurals
		{"oes", "ao"}, {"aes", "ao"}, {"ais", "al"}, {"eis", "el"}, {"ois", "ol"}, {"ies", "y"}, {"ss", "ss"}, {"s", ""},
	},
	{ // English endings
		{"ation", ""}, {"ment", ""}, {"ing", ""}, {"ied", ""}, {"eed", "eed"}, {"ed", ""}, {"ly", ""}, {"y", ""},
	},
	{ // Portuguese nouns, adverbs and verbs
		{"amento", ""}, {"imento", ""}, {"amente", ""}, {"mente", ""}, {"acao", ""}, {"ucao", "v"}, {"ario", ""}, {"aria", ""},
		{"ador", ""}, {"inho", ""}, {"inha", ""}, {"ando", ""}, {"endo", ""}, {"indo", ""}, {"aram", ""}, {"eram", ""}, {"iram", ""},
		{"ado", ""}, {"ada", ""}, {"ido", ""}, {"ida", ""}, {"amo", ""}, {"emo", ""}, {"imo", ""}, {"ava", ""}, {"agem", ""}, {"agen", ""},
		{"ar", ""}, {"er", ""}, {"ir", ""}, {"am", ""}, {"em", ""}, {"ou", ""}, {"ei", ""}, {"eu", ""}, {"iu", ""},
		{"ia", ""}, {"io", ""}, {"a", ""}, {"e", ""}, {"o", ""}, {"i", ""},
	},
	{ // spellings that change with the ending: troquei, paguei, itens, shipping
		{"qu", "c"}, {"gu", "g"}, {"m", "n"}, {"pp", "p"}, {"ll", "l"}, {"tt", "t"}, {"nn", "n"}, {"gg", "g"},
	},
}

func stem(word string) string {
	for _, step := range steps {
		for _, rule := range step {
			if root, ok := strings.CutSuffix(word, rule.ending); ok && len(root)+len(rule.becomes) >= minStem {
				word = root + rule.becomes
				break
			}
		}
	}
	return word
}
