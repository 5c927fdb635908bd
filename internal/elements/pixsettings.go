package elements

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The values of [Element.KeyType], as Meta spells them.
const (
	KeyCPF    = "CPF"
	KeyCNPJ   = "CNPJ"
	KeyEmail  = "EMAIL"
	KeyPhone  = "PHONE"
	KeyRandom = "EVP"
)

// PixSettings are a channel's defaults for Pix charges, and its limits on who
// may be paid.
type PixSettings struct {
	// MerchantName, Key and KeyType are shown when neither the element nor its code gives them.
	MerchantName string `json:"merchant_name,omitzero"`
	Key          string `json:"key,omitzero"`
	KeyType      string `json:"key_type,omitzero"`

	// AllowedKeys are the keys that a static code may pay, and AllowedHosts the
	// payment providers that a dynamic code may point to. With both empty any
	// code is sent; once either has an entry, only a code that is listed.
	AllowedKeys  []string `json:"allowed_keys,omitzero"`
	AllowedHosts []string `json:"allowed_hosts,omitzero"`
}

const (
	maxKey     = 77
	maxAllowed = 200
)

var (
	keyTypes = []string{KeyCPF, KeyCNPJ, KeyEmail, KeyPhone, KeyRandom}

	randomKey = regexp.MustCompile(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	phoneKey  = regexp.MustCompile(`^\+[1-9]\d{9,14}$`)
	cpfKey    = regexp.MustCompile(`^\d{11}$`)
	cnpjKey   = regexp.MustCompile(`^[0-9A-Z]{12}\d{2}$`)
	hostName  = regexp.MustCompile(`^(?i)[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63}){1,8}$`)

	errNotKey = errors.New("must be a Pix key: a CPF, a CNPJ, an e-mail, a phone starting with +55 or a random key")
)

// Validate names the first setting that is wrong.
func (s PixSettings) Validate() error {
	switch {
	case Length(s.MerchantName) > maxName || strings.ContainsRune(s.MerchantName, 0):
		return fmt.Errorf("merchant_name: must be text of at most %d characters", maxName)
	case s.KeyType != "" && !slices.Contains(keyTypes, strings.ToUpper(s.KeyType)):
		return fmt.Errorf("key_type: must be one of %s", strings.Join(keyTypes, ", "))
	case s.KeyType != "" && s.Key == "":
		return errors.New("key: required with key_type")
	case len(s.AllowedKeys) > maxAllowed || len(s.AllowedHosts) > maxAllowed:
		return fmt.Errorf("allowed_keys and allowed_hosts: limit %d each", maxAllowed)
	}
	if _, _, err := parseKey(s.Key, s.KeyType); s.Key != "" && err != nil {
		return fmt.Errorf("key: %w", err)
	}
	for i, key := range s.AllowedKeys {
		if _, _, err := parseKey(key, ""); err != nil {
			return fmt.Errorf("allowed_keys[%d]: %w", i, err)
		}
	}
	for i, host := range s.AllowedHosts {
		if !hostName.MatchString(host) {
			return fmt.Errorf("allowed_hosts[%d]: must be a host name with no scheme or path, such as pix.banco.example", i)
		}
	}
	return nil
}

// permit checks everyone whom the code can pay. One list alone also shuts out
// the other kind of code, or a forger would simply use that kind.
func (s PixSettings) permit(code BRCode) error {
	if len(s.AllowedKeys)+len(s.AllowedHosts) == 0 {
		return nil
	}
	if code.Key != "" && !s.listsKey(code.Key) {
		return fmt.Errorf("pays the key %q, which is not in the channel's allowed_keys", code.Key)
	}
	for _, host := range code.Hosts {
		if !slices.ContainsFunc(s.AllowedHosts, func(allowed string) bool { return strings.ToLower(allowed) == host }) {
			return fmt.Errorf("points to %q, which is not in the channel's allowed_hosts", host)
		}
	}
	return nil
}

func (s PixSettings) listsKey(key string) bool {
	key, _, err := parseKey(key, "")
	return err == nil && slices.ContainsFunc(s.AllowedKeys, func(allowed string) bool {
		allowed, _, _ = parseKey(allowed, "")
		return allowed == key
	})
}

// parseKey returns a key as banks write it, and its type. The claimed type may
// be empty; it is needed only to tell a phone without "+55" from a CPF.
func parseKey(written, claimed string) (key, keyType string, err error) {
	claimed = strings.ToUpper(claimed)
	lower := strings.ToLower(strings.TrimSpace(written))
	bare := strings.ToUpper(strings.ReplaceAll(phonePunctuation.Replace(lower), "/", ""))
	if claimed == KeyPhone && !strings.HasPrefix(bare, "+") {
		if len(bare) <= 11 { // an area code and a number
			bare = "55" + bare
		}
		bare = "+" + bare
	}
	switch {
	case len(lower) > maxKey:
		return "", "", errNotKey
	case isEmail(lower):
		key, keyType = lower, KeyEmail
	case randomKey.MatchString(lower):
		key, keyType = lower, KeyRandom
	case phoneKey.MatchString(bare):
		key, keyType = bare, KeyPhone
	case cpfKey.MatchString(bare):
		key, keyType = bare, KeyCPF
	case cnpjKey.MatchString(bare):
		key, keyType = bare, KeyCNPJ
	default:
		return "", "", errNotKey
	}
	if cmp.Or(claimed, keyType) != keyType {
		return "", "", fmt.Errorf("has the form of %s, but key_type is %s", keyType, claimed)
	}
	return key, keyType, nil
}
