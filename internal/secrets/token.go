package secrets

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// Token returns a new API key: prefix as given, then 192 random bits in
// hexadecimal. The prefix lets people and secret scanners recognise it.
func Token(prefix string) string { return prefix + hex.EncodeToString(random(24)) }

// Hash returns what is stored in place of a [Token]. It is fast and unsalted,
// which suits random tokens and does not suit passwords.
func Hash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}

func random(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
