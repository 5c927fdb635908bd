// Package secrets seals the credentials that Prosa must read back, and makes
// and hashes the API keys that it need only recognise.
package secrets

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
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

	keyHint = "PROSA_SECRET_KEY must be 32 bytes in base64 (make one with `openssl rand -base64 32`)"
)

// Box seals values with XAES-256-GCM. A sealed value starts with the id of its
// key, in Tink's format, so that several keys can be in use during a rotation.
// A Box is safe for concurrent use.
type Box struct {
	aead   tink.AEAD
	prefix []byte
}

// NewKey returns a random key for [New].
func NewKey() string { return base64.StdEncoding.EncodeToString(random(keyBytes)) }

// New returns the Box for the value of PROSA_SECRET_KEY.
func New(base64Key string) (*Box, error) {
	raw, err := base64.StdEncoding.DecodeString(strings.TrimSpace(base64Key))
	if err != nil {
		return nil, errors.New(keyHint + ", but is not base64")
	}
	if len(raw) != keyBytes {
		return nil, fmt.Errorf("%s, but has %d bytes", keyHint, len(raw))
	}
	box, err := newBox(raw)
	if err != nil {
		return nil, fmt.Errorf("load PROSA_SECRET_KEY: %w", err)
	}
	return box, nil
}

func newBox(raw []byte) (*Box, error) {
	params, err := xaesgcm.NewParameters(xaesgcm.VariantTink, saltBytes)
	if err != nil {
		return nil, err
	}
	// The id comes from the key, so that the operator has only one value to keep.
	digest := sha256.Sum256(append([]byte("prosa key id:"), raw...))
	id := binary.BigEndian.Uint32(digest[:])
	key, err := xaesgcm.NewKey(secretdata.NewBytesFromData(raw, insecuresecretdataaccess.Token{}), id, params)
	if err != nil {
		return nil, err
	}
	keys := keyset.NewManager()
	if _, err := keys.AddKey(key); err != nil {
		return nil, err
	}
	if err := keys.SetPrimary(id); err != nil {
		return nil, err
	}
	handle, err := keys.Handle()
	if err != nil {
		return nil, err
	}
	primitive, err := aead.New(handle)
	if err != nil {
		return nil, err
	}
	return &Box{aead: primitive, prefix: key.OutputPrefix()}, nil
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
	switch {
	case err == nil:
		return plain, nil
	case len(sealed) > len(b.prefix) && !bytes.HasPrefix(sealed, b.prefix):
		return nil, errors.New("open secret: it was sealed with a different PROSA_SECRET_KEY")
	default:
		return nil, errors.New("open secret: it is damaged or belongs to another record")
	}
}
