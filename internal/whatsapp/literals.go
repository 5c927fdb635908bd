package whatsapp

import (
	"regexp"
	"strconv"
	"strings"
)

// span is a range of bytes that must reach the customer exactly as written.
type span struct {
	start, end int
	pix        bool
}

const (
	pixStart        = "000201"
	maxPixCodeBytes = 1024 // the standard allows 512 characters
	maxPixFields    = 32   // a code has about a dozen
)

var literalPattern = regexp.MustCompile(strings.Join([]string{
	`(?i:https?://|www\.)(?:[^\s<>()\[\]|\x60]|\([^\s()]*\)|\[[^\s\[\]]*\])+`, // a URL, with only balanced brackets
	`[A-Za-z0-9][\w.%+-]*@[\w-]+(?:\.[\w-]+)+`,                                // an e-mail address
	`\*{3}\.\d{3}\.\d{3}-\*{2}`,                                               // a CPF as banks mask it
	pixStart,
}, "|"))

// literals finds the URLs, e-mail addresses and Pix codes in text, in order.
func literals(text string) (spans []span) {
	done := 0
	for _, match := range literalPattern.FindAllStringIndex(text, -1) {
		s := span{start: match[0], end: match[1]}
		if s.start < done {
			continue
		}
		found := text[s.start:s.end]
		switch length := pixLength(text[s.start:]); {
		case length > 0:
			s.end, s.pix = s.start+length, true
		case found == pixStart:
			continue
		case found[0] != '*': // what trails an address belongs to the sentence
			s.end = s.start + len(strings.TrimRight(found, `*_~.,;:!?'"`))
		}
		spans, done = append(spans, s), s.end
	}
	return spans
}

// pixLength returns the length in bytes of the Pix code that text starts with,
// or zero. A code has spaces and asterisks, so only its fields show where it ends.
func pixLength(text string) int {
	if !strings.HasPrefix(text, pixStart) {
		return 0
	}
	text = text[:min(len(text), maxPixCodeBytes)]
	// Issuers disagree on whether a name with accents is counted in characters or bytes.
	for _, skip := range []func(string, int) int{fit, func(s string, n int) int { return min(n, len(s)) }} {
		for at, fields := 0, 0; at+8 <= len(text) && fields < maxPixFields; fields++ {
			if text[at:at+4] == "6304" {
				return at + 8
			}
			header, err := strconv.ParseUint(text[at:at+4], 10, 16)
			if err != nil {
				break
			}
			at += 4 + skip(text[at+4:], int(header%100))
		}
	}
	return 0
}
