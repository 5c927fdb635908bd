package websearch

import (
	"context"

	"github.com/prosahq/prosa/internal/keyring"
)

// Sealed lists the columns that a new key must reseal.
func Sealed() []keyring.Column {
	sealedTo := func(_ context.Context, row keyring.Row) (string, error) {
		return sealedAs(row.Tenant), nil
	}
	return []keyring.Column{{Table: "web_search_settings", Name: "api_key", Row: `tenant_id, ''`, Context: sealedTo}}
}
