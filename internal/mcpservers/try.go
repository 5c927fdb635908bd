package mcpservers

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// Test tries a server and saves nothing. One that is broken or out of bounds is
// a report; only invalid settings are an error.
func (s *Store) Test(ctx context.Context, tenant id.Tenant, in TestInput) (mcpcheck.Report, error) {
	in.Name = cmp.Or(in.Name, "unnamed")
	r, err := newRecord(tenant, Input(in))
	if err != nil {
		return mcpcheck.Report{}, err
	}
	var token tokenFunc
	if r.Auth.Grant == GrantClientCredentials {
		grant, err := s.clientCredentials(ctx, &r, earlier{})
		if err != nil {
			return mcpcheck.Failed(mcpclient.StepAuth, err), nil
		}
		token = func(context.Context, string) (string, error) { return grant.AccessToken, nil }
	}
	return s.test(ctx, &r, token), nil
}

// TestStored tries a saved server as its default account, and stores nothing.
func (s *Store) TestStored(ctx context.Context, tenant id.Tenant, server id.Server) (mcpcheck.Report, error) {
	found, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return mcpcheck.Report{}, err
	}
	return s.test(ctx, r, s.tokenFunc(r, DefaultAccount(found.Accounts))), nil
}

func (s *Store) test(ctx context.Context, r *record, token tokenFunc) (report mcpcheck.Report) {
	err := s.visit(ctx, r, token, func(config mcpclient.Config) error {
		report = mcpcheck.Run(ctx, config)
		return nil
	})
	if err != nil {
		return mcpcheck.Failed(mcpclient.StepConnect, err)
	}
	return report
}

// RunInput is a call made by hand. The tool is named here and not in a path,
// since its name may hold any character.
type RunInput struct {
	Tool         string          `json:"tool" example:"buscar_pedido" doc:"A tool of the last sync."`
	Arguments    json.RawMessage `json:"arguments,omitzero" doc:"An object that fits the tool's own input_schema."`
	AccountID    id.Account      `json:"account_id,omitzero" doc:"For an OAuth server. By default, the first that is signed in."`
	ChannelID    id.Channel      `json:"channel_id,omitzero" doc:"The channel whose Pix settings the preview uses."`
	ContactName  string          `json:"contact_name,omitzero" maxLength:"200" doc:"For the call's context."`
	ContactPhone string          `json:"contact_phone,omitzero" maxLength:"32" doc:"For the call's context."`
}

// Run calls a tool as an agent would, within the server's limits, and applies none
// of its effects. options need only what is not the server's to know: Pix and Statuses.
func (s *Store) Run(ctx context.Context, tenant id.Tenant, server id.Server, in RunInput, options mcpcheck.Options) (mcpcheck.Preview, error) {
	found, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return mcpcheck.Preview{}, err
	}
	if _, err := found.account(in.AccountID); err != nil && !in.AccountID.IsZero() {
		return mcpcheck.Preview{}, fault.Invalid("account_id", "%v", err)
	}
	connection := s.connection(found, r).As(cmp.Or(in.AccountID, DefaultAccount(found.Accounts)))
	tool, ok := connection.Tool(in.Tool)
	if !ok {
		return mcpcheck.Preview{}, fault.Invalid("tool", "the server has no usable tool %.200q; sync it if the tool is new", in.Tool)
	}
	options.Tenant, options.ThirdParty, options.ContactName, options.ContactPhone = tenant, r.ThirdParty, in.ContactName, in.ContactPhone
	return mcpcheck.Call(ctx, connection.Call, tool, in.Arguments, options), nil
}
