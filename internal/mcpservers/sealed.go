package mcpservers

import (
	"context"

	"github.com/prosahq/prosa/internal/keyring"
)

// Sealed lists the columns that a new key must reseal.
func (s *Store) Sealed() []keyring.Column {
	toServer := func(_ context.Context, row keyring.Row) (string, error) {
		return (&record{tenant: row.Tenant, ID: row.ID}).place(), nil
	}
	toOAuth := func(ctx context.Context, row keyring.Row) (string, error) {
		_, r, err := s.read(ctx, row.Tenant, row.ID)
		if err != nil {
			return "", err
		}
		return r.oauthPlace(row.Detail), nil
	}
	return []keyring.Column{
		{Table: "mcp_servers", Name: "secrets", Row: `id, ''`, Context: toServer},
		{Table: "mcp_states", Name: "oauth_client", Row: `server_id, 'client'`, Context: toOAuth},
		{Table: "mcp_sign_ins", Name: "pending", Row: `server_id, 'sign-in'`, Context: toOAuth},
		// A refresh stores its result only over the bytes that it read, and may do so a minute after its lease.
		{Table: "mcp_accounts", Name: "tokens", Row: `server_id, id::text`, Context: toOAuth,
			Busy: `refreshing_until > clock_timestamp() - interval '1 minute'`},
	}
}
