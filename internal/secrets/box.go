// Package secrets seals the credentials that Prosa must read back, and makes
// and hashes the API keys that it need only recognise.
package secrets

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tink-crypto/tink-go/v2/aead"
	"github.com/tink-crypto/tink-go/v2/aead/xaesgcm"
	"github.com/tink-crypto/tink-go/v2/insecuresecretdataaccess"
	"github.com/tink-crypto/tink-go/v2/keyset"
	"github.com/tink-crypto/tink-go/v2/secretdata"
	"github.com/tink-crypto/tink-go/v2/tink"
)

const (
	keyBytes = 32
	// With this much salt, one key can seal any number of values under random nonces.
	saltBytes = 12

	// A sealed value starts with Tink's version byte and then its key's id.
	tinkVersion = 1
	// HeadBytes is how much of a sealed value [KeyOf] needs.
	HeadBytes = 5

	keyHint = "must be 32 bytes in base64 (make one with `openssl rand -base64 32`)"
)

// Box seals values with XAES-256-GCM under its first key, and opens those of any of
// its keys. A Box is safe for concurrent use.
type Box struct {
	aead tink.AEAD
	keys []string
}

// NewKey returns a random key for [New].
func NewKey() string { return base64.StdEncoding.EncodeToString(random(keyBytes)) }

// New returns the Box for the value of PROSA_SECRET_KEY: a key, or several with commas between.
func New(base64Keys string) (*Box, error) {
	box, set, given := new(Box), keyset.NewManager(), strings.Split(base64Keys, ",")
	for i, text := range given {
		if err := box.add(set, text); err != nil {
			if len(given) > 1 {
				return nil, fmt.Errorf("key %d of PROSA_SECRET_KEY %w", i+1, err)
			}
			return nil, fmt.Errorf("PROSA_SECRET_KEY %w", err)
		}
	}
	handle, err := set.Handle()
	if err == nil {
		box.aead, err = aead.New(handle)
	}
	if err != nil {
		return nil, fmt.Errorf("load PROSA_SECRET_KEY: %w", err)
	}
	return box, nil
}

func (b *Box) add(set *keyset.Manager, base64Key string) error {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(base64Key))
	if err != nil {
		return errors.New(keyHint + ", but is not base64")
	}
	if len(raw) != keyBytes {
		return fmt.Errorf("%s, but has %d bytes", keyHint, len(raw))
	}
	params, err := xaesgcm.NewParameters(xaesgcm.VariantTink, saltBytes)
	if err != nil {
		return err
	}
	// The id comes from the key, so that the operator has only one value to keep.
	digest := sha256.Sum256(append([]byte("prosa key id:"), raw...))
	id := binary.BigEndian.Uint32(digest[:])
	key, err := xaesgcm.NewKey(secretdata.NewBytesFromData(raw, insecuresecretdataaccess.Token{}), id, params)
	if err != nil {
		return err
	}
	name := KeyOf(key.OutputPrefix())
	if slices.Contains(b.keys, name) {
		return errors.New("repeats an earlier one")
	}
	b.keys = append(b.keys, name)
	if _, err := set.AddKey(key); err != nil || len(b.keys) > 1 {
		return err
	}
	return set.SetPrimary(id)
}

// Keys gives the ids of the Box's keys, which are not secret. It seals with the first.
func (b *Box) Keys() []string { return slices.Clone(b.keys) }

// KeyOf gives the id of the key that sealed a value, or "" if it is not a sealed value.
func KeyOf(sealed []byte) string {
	if len(sealed) < HeadBytes || sealed[0] != tinkVersion {
		return ""
	}
	return hex.EncodeToString(sealed[1:HeadBytes])
}

// Seal encrypts plain. The context says where the value belongs, such as a
// tenant and a column: a value copied to another place does not open.
func (b *Box) Seal(plain []byte, context string) []byte {
	sealed, err := b.aead.Encrypt(plain, []byte(context))
	if err != nil {
		panic(fmt.Errorf("seal secret: %w", err)) // only past GCM's limit of 64 GiB
	}
	return sealed
}

// Open returns what [Box.Seal] was given with the same key and context.
func (b *Box) Open(sealed []byte, context string) ([]byte, error) {
	plain, err := b.aead.Decrypt(sealed, []byte(context))
	if err == nil {
		return plain, nil
	}
	if key := KeyOf(sealed); key != "" && !slices.Contains(b.keys, key) {
		return nil, errors.New("open secret: it was sealed with a different PROSA_SECRET_KEY")
	}
	return nil, errors.New("open secret: it is damaged or belongs to another record")
}
