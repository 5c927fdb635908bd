package providers

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/id"
)

func (s *Store) seal(tenant id.Tenant, r *record, secret credentials) error {
	secret.APIKey = strings.TrimSpace(secret.APIKey) // a pasted key often ends in a line break
	if err := secret.check(); err != nil {
		return err
	}
	plain, err := json.Marshal(secret) //nolint:gosec // sealed below
	if err != nil {
		return err
	}
	r.sealed = s.box.Seal(plain, place(tenant, r.id))
	r.headerNames = slices.AppendSeq([]string{}, maps.Keys(secret.Headers))
	slices.Sort(r.headerNames)
	return nil
}

func (s *Store) open(tenant id.Tenant, r record) (secret credentials, err error) {
	plain, err := s.box.Open(r.sealed, place(tenant, r.id))
	if err != nil {
		return secret, fmt.Errorf("model provider %s: %w", r.id, err)
	}
	err = json.Unmarshal(plain, &secret)
	return secret, err
}

// reseal applies a patch's secrets. It opens the old ones only to keep some, so
// that giving them all again mends a provider sealed with a key that was lost.
func (s *Store) reseal(tenant id.Tenant, r *record, patch Patch) (err error) {
	if patch.APIKey == nil && patch.Headers == nil {
		return nil
	}
	var secret credentials
	if patch.APIKey == nil || (patch.Headers == nil && len(r.headerNames) > 0) {
		if secret, err = s.open(tenant, *r); err != nil {
			return err
		}
	}
	if patch.APIKey != nil {
		secret.APIKey = *patch.APIKey
	}
	if patch.Headers != nil {
		secret.Headers = patch.Headers
	}
	return s.seal(tenant, r, secret)
}

func place(tenant id.Tenant, provider id.Provider) string {
	return "providers/" + tenant.String() + "/" + provider.String()
}
