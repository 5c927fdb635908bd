package channels

import (
	"context"

	"github.com/prosahq/prosa/internal/keyring"
)

// Sealed lists the columns that a new key must reseal.
func Sealed() []keyring.Column {
	sealedTo := func(_ context.Context, row keyring.Row) (string, error) {
		return (&record{tenant: row.Tenant, PhoneNumberID: row.Detail}).sealedAs(), nil
	}
	return []keyring.Column{{Table: "channels", Name: "secrets", Row: `id, phone_number_id`, Context: sealedTo}}
}
