package accounts

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"

	"github.com/prosahq/prosa/internal/fault"
)

const (
	minPassword = 10
	// minDistinct refuses the likes of "aaaaaaaaaa" and "1212121212".
	minDistinct = 5

	// The cost is the one that OWASP's password storage guide gives for argon2id.
	hashMemoryKiB = 19 << 10
	hashPasses    = 2
	hashFormat    = "$argon2id$v=19$m=%d,t=%d,p=1$"
	hashWait      = 10 * time.Second
)

// hashing bounds the memory and the cores that passwords take from a process.
var hashing = make(chan struct{}, 2)

// obvious are what people type first. So is any stretch of one, and a word with digits around it.
var obvious = []string{
	"01234567890123456789", "98765432109876543210", "abcdefghijklmnopqrstuvwxyz", "qwertyuiopasdfghjklzxcvbnm", "1q2w3e4r5t6y7u8i9o0p",
	"password", "minhasenha", "administrador", "administrator", "atendimento", "whatsapp", "prosa", "mudar", "brasil", "welcome", "iloveyou",
}

func checkPassword(field, password, email string) error {
	lower := strings.ToLower(password)
	word := strings.Trim(lower, "0123456789!@#$*._- ")
	distinct := slices.Compact(slices.Sorted(slices.Values([]rune(lower))))
	mailbox, _, _ := strings.Cut(email, "@")
	switch {
	case utf8.RuneCountInString(password) < minPassword:
		return fault.Invalid(field, "must have at least %d characters", minPassword)
	case lower == email || lower == mailbox || word == mailbox:
		return fault.Invalid(field, "must not be your e-mail address")
	case len(distinct) < minDistinct || slices.ContainsFunc(obvious, func(known string) bool {
		return strings.Contains(known, lower) || word != "" && strings.Contains(known, word)
	}):
		return fault.Invalid(field, "is too easy to guess; try a few unrelated words")
	}
	return nil
}

// newPassword applies the rules, and returns the hash to store.
func newPassword(ctx context.Context, field, password, email string) (string, error) {
	if err := checkPassword(field, password, email); err != nil {
		return "", err
	}
	salt := make([]byte, 16)
	rand.Read(salt)
	return hashPassword(ctx, password, salt, hashMemoryKiB, hashPasses)
}

// matches takes as long when nothing is stored, so that its speed tells nothing.
func matches(ctx context.Context, password, stored string) (bool, error) {
	var (
		memory, passes uint32 = hashMemoryKiB, hashPasses
		rest           string
	)
	if stored != "" {
		if _, err := fmt.Sscanf(stored, hashFormat+"%s", &memory, &passes, &rest); err != nil {
			return false, fmt.Errorf("read a password's hash: %w", err)
		}
	}
	encoded, _, _ := strings.Cut(rest, "$")
	salt, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil {
		return false, fmt.Errorf("read a password's salt: %w", err)
	}
	hash, err := hashPassword(ctx, password, salt, memory, passes)
	return err == nil && subtle.ConstantTimeCompare([]byte(hash), []byte(stored)) == 1, err
}

func hashPassword(ctx context.Context, password string, salt []byte, memory, passes uint32) (string, error) {
	select {
	case hashing <- struct{}{}:
		defer func() { <-hashing }()
	case <-time.After(hashWait):
		return "", &fault.Error{Kind: fault.KindThrottled, Message: "too many people are signing in; try again shortly"}
	case <-ctx.Done():
		return "", ctx.Err()
	}

	key := argon2.IDKey([]byte(normal(password)), salt, passes, memory, 1, 32)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat+"%s$%s", memory, passes, encode(salt), encode(key)), nil
}

// normal evens out the ways in which keyboards compose accents.
func normal(password string) string { return norm.NFKC.String(password) }
