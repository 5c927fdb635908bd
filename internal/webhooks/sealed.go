package webhooks

import (
	"context"

	"github.com/prosahq/prosa/internal/keyring"
)

// Sealed lists the columns that a new key must reseal.
func Sealed() []keyring.Column {
	sealedTo := func(_ context.Context, row keyring.Row) (string, error) {
		return sealedFor(row.ID), nil
	}
	return []keyring.Column{
		{Table: "webhook_endpoints", Name: "secret", Row: `id, ''`, Context: sealedTo},
		{Table: "webhook_endpoints", Name: "old_secret", Row: `id, ''`, Context: sealedTo},
	}
}
