package secrets_test

import (
	"bytes"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/secrets"
)

func newBox(t *testing.T, key string) *secrets.Box {
	t.Helper()
	box, err := secrets.New(key)
	if err != nil {
		t.Fatal(err)
	}
	return box
}

func TestNewRefusesBadKeys(t *testing.T) {
	t.Parallel()
	good := secrets.NewKey()
	for key, want := range map[string]string{"": "has 0 bytes", "c2hvcnQ=": "has 5 bytes", "not a key!": "not base64",
		good + ",": "key 2 of", good + ", " + good: "repeats"} {
		_, err := secrets.New(key)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "PROSA_SECRET_KEY") {
			t.Errorf("New(%q): got %v, want %q", key, err, want)
		}
	}
}

func TestAnotherProcessOpensWithTheSameKey(t *testing.T) {
	t.Parallel()
	key := secrets.NewKey()
	for _, plain := range []string{"", "senha secreta"} {
		sealed := newBox(t, key).Seal([]byte(plain), "channel")
		got, err := newBox(t, key+"\n").Open(sealed, "channel")
		if err != nil || string(got) != plain {
			t.Errorf("got %q, %v; want %q", got, err, plain)
		}
	}
}

func TestTheFirstKeySealsAndAnyOpens(t *testing.T) {
	t.Parallel()
	first, second := secrets.NewKey(), secrets.NewKey()
	both := newBox(t, first+", "+second)
	if got, err := both.Open(newBox(t, second).Seal([]byte("token"), ""), ""); string(got) != "token" {
		t.Errorf("under the second key: got %q, %v", got, err)
	}
	sealed := both.Seal([]byte("token"), "")
	if got, err := newBox(t, first).Open(sealed, ""); string(got) != "token" || secrets.KeyOf(sealed) != both.Keys()[0] {
		t.Errorf("got %q, %v under key %s of %v", got, err, secrets.KeyOf(sealed), both.Keys())
	}
}

func TestSealHidesTheValueAndItsRepetition(t *testing.T) {
	t.Parallel()
	box, plain := newBox(t, secrets.NewKey()), []byte("senha secreta")
	if sealed := box.Seal(plain, ""); bytes.Contains(sealed, plain) || bytes.Equal(sealed, box.Seal(plain, "")) {
		t.Errorf("sealed value %x gives its content away", sealed)
	}
}

func TestOpenNamesTheCause(t *testing.T) {
	t.Parallel()
	box := newBox(t, secrets.NewKey())
	sealed := box.Seal([]byte("token"), "channel")
	for name, tc := range map[string]struct {
		sealed []byte
		want   string
	}{
		"other key":     {newBox(t, secrets.NewKey()).Seal([]byte("token"), "channel"), "different PROSA_SECRET_KEY"},
		"other context": {box.Seal([]byte("token"), "provider"), "another record"},
		"cut short":     {sealed[:len(sealed)-1], "damaged"},
		"empty":         {nil, "damaged"},
	} {
		if _, err := box.Open(tc.sealed, "channel"); err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%s: got %v, want %q", name, err, tc.want)
		}
	}
}

func TestToken(t *testing.T) {
	t.Parallel()
	token := secrets.Token("prosa_")
	if !strings.HasPrefix(token, "prosa_") || len(token) != len("prosa_")+48 || token == secrets.Token("prosa_") {
		t.Errorf("got token %q", token)
	}
}

// Stored hashes must outlive an upgrade.
func TestHashIsStable(t *testing.T) {
	t.Parallel()
	const want = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
	if got := hex.EncodeToString(secrets.Hash("abc")); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
