package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	sqlInsertServer = `
WITH server AS (
	INSERT INTO mcp_servers (tenant_id, id, name, url, auth, header_names, secrets,
		third_party, enabled, timeout_ms, max_result_bytes, max_concurrent_calls, stdio)
	VALUES ($1, $2, $3, $4, $5::text::jsonb, $6, $7, $8, $9, $10, $11, $12, $13)
)
INSERT INTO mcp_states (tenant_id, server_id) VALUES ($1, $2)`

	sqlUpdateServer = `
UPDATE mcp_servers SET name = $3, url = $4, auth = $5::text::jsonb, header_names = $6, secrets = $7,
	third_party = $8, enabled = $9, timeout_ms = $10, max_result_bytes = $11, max_concurrent_calls = $12
WHERE tenant_id = $1 AND id = $2`

	sqlCountServers = `SELECT count(*) FROM mcp_servers WHERE tenant_id = $1`
)

// values are the arguments that sqlInsertServer and sqlUpdateServer share.
func (s *Store) values(r *record) []any {
	return []any{r.tenant, r.ID, r.Name, r.URL, db.JSON{Value: r.Auth}, r.HeaderNames, s.seal(r.secrets, r.place()),
		r.ThirdParty, r.Enabled, r.TimeoutMS, r.MaxResultBytes, r.MaxConcurrentCalls}
}

// Create adds a server with its tools, and refuses one that cannot be listed.
// One that a person must sign in to has no tools until then.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Server, error) {
	r, err := newRecord(tenant, in)
	if err != nil {
		return Server{}, err
	}
	var listed *listing
	if r.Auth.Type == AuthOAuth {
		err = s.checkURL(ctx, r.secrets.URL)
	} else {
		listed, err = s.list(ctx, &r, nil)
	}
	if err != nil {
		return Server{}, r.cannotList(err)
	}
	if err := s.insert(ctx, &r, listed); err != nil {
		return Server{}, err
	}
	if r.Auth.Grant == GrantClientCredentials {
		done, err := s.AddAccount(ctx, tenant, r.ID, AccountInput{})
		if done.ListError != "" {
			err = fault.Invalid("url", "%s", done.ListError)
		}
		if err != nil {
			return Server{}, errors.Join(err, s.Delete(context.WithoutCancel(ctx), tenant, r.ID))
		}
	}
	return s.Get(ctx, tenant, r.ID)
}

func (s *Store) insert(ctx context.Context, r *record, listed *listing) error {
	return s.db.InTenant(ctx, r.tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlInsertServer, append(s.values(r), r.Stdio)...)
		if db.Violates(err, "mcp_servers_stdio") {
			return fault.Conflict("the stdio server %q is already registered", r.Stdio)
		}
		if err != nil {
			return fmt.Errorf("insert MCP server: %w", err)
		}
		// The new revision has locked the tenant, so this count misses nobody.
		var count int
		if err := tx.QueryRow(ctx, sqlCountServers, r.tenant).Scan(&count); err != nil {
			return fmt.Errorf("count MCP servers: %w", err)
		}
		if count > maxServers {
			return fault.Conflict("a tenant can have at most %d MCP servers", maxServers)
		}
		if listed == nil {
			return nil
		}
		return storeTools(ctx, tx, r, listed)
	})
}

func (s *Store) checkURL(ctx context.Context, address string) error {
	if err := s.guard.CheckURL(ctx, strings.TrimSpace(address)); err != nil {
		return fault.Invalid("url", "%v", err)
	}
	return nil
}

// Update changes a server's settings without contacting it, so that one that is
// down can still be mended or disabled. Its tools stay as they were synced.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, server id.Server, patch Patch) (Server, error) {
	if patch.URL != nil {
		if err := s.checkURL(ctx, *patch.URL); err != nil {
			return Server{}, err
		}
	}
	err := s.change(ctx, tenant, server, func(tx pgx.Tx, _ Server, r *record) error {
		before := *r
		if err := r.apply(patch); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, sqlUpdateServer, s.values(r)...); err != nil {
			return fmt.Errorf("update MCP server: %w", err)
		}
		return dropOutdatedGrants(ctx, tx, &before, r, patch)
	})
	if err != nil {
		return Server{}, err
	}
	return s.Get(ctx, tenant, server)
}

const sqlDeleteServer = `DELETE FROM mcp_servers WHERE tenant_id = $1 AND id = $2`

// Delete removes a server, unless an agent uses it.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, server id.Server) error {
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, sqlDeleteServer, tenant, server)
		if err != nil {
			return fmt.Errorf("delete MCP server: %w", err)
		}
		if deleted.RowsAffected() == 0 {
			return fault.NotFound("MCP server")
		}
		agents, err := agentsUsing(ctx, tx, tenant, server)
		if len(agents) == 0 {
			return err
		}
		names := make([]string, len(agents))
		for i, agent := range agents {
			names[i] = strconv.Quote(agent.Name)
		}
		return fault.Conflict("agents use this server; remove its tools from them first: %s", strings.Join(names, ", "))
	})
	if err == nil {
		s.clients.forget(server)
	}
	return err
}
