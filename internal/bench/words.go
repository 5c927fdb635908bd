package bench

import (
	"math/rand/v2"
	"strings"
)

const (
	vocabulary = 100_000
	// A seeded message is two phrases.
	maxPhrases, phraseWords = 60_000, 6
)

// word gives the made-up word of a rank, from 0 for the commonest. None starts with another.
func word(rank int) string {
	const consonants, vowels = "bcdfglmnprstv", "aeiou"
	var letters []byte
	for n := rank; n > 0 || letters == nil; n /= len(consonants) * len(vowels) {
		letters = append(letters, consonants[n%len(consonants)], vowels[n/len(consonants)%len(vowels)])
	}
	return string(letters) + "z"
}

// phrases gives the same texts every time. Their words follow Zipf's law: the commonest is
// in about half of the messages, and that of rank 100 in about one in a hundred.
func phrases(n int) []string {
	ranks := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.05, 2, vocabulary)
	all := make([]string, min(n, maxPhrases))
	for i := range all {
		words := make([]string, phraseWords)
		for j := range words {
			words[j] = word(int(ranks.Uint64()))
		}
		all[i] = strings.Join(words, " ")
	}
	return all
}
