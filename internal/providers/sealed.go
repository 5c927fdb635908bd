package providers

import (
	"context"

	"github.com/prosahq/prosa/internal/keyring"
)

// Sealed lists the columns that a new key must reseal.
func Sealed() []keyring.Column {
	sealedTo := func(_ context.Context, row keyring.Row) (string, error) {
		return place(row.Tenant, row.ID), nil
	}
	return []keyring.Column{{Table: "providers", Name: "secrets", Row: `id, ''`, Context: sealedTo}}
}
