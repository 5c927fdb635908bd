package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	// CheckInterval is how often to call [Store.CheckDue].
	CheckInterval = time.Minute
	// checkers is how many servers a round lists at once.
	checkers = 32
)

// Check lists a server's tools and notes how they differ from the stored ones,
// which it leaves alone. A server that cannot be listed shows that in its health.
func (s *Store) Check(ctx context.Context, tenant id.Tenant, server id.Server) (Server, error) {
	found, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return Server{}, err
	}
	listed, err := s.listStored(ctx, r, found.Accounts)
	if err == nil {
		err = s.change(ctx, tenant, server, func(tx pgx.Tx, stored Server, _ *record) error {
			if !stored.SyncedAt.Equal(found.SyncedAt) {
				return nil // a sync has overtaken this listing
			}
			var drift *ToolChanges
			if changes := compare(stored.Tools, listed.tools); len(changes.names()) > 0 {
				drift = &changes
			}
			return storeCheck(ctx, tx, r, listed.era, drift)
		})
	}
	if _, theirs := errors.AsType[*mcpclient.Error](err); err != nil && !theirs {
		return Server{}, err
	}
	return s.Get(ctx, tenant, server)
}

const sqlStoreCheck = `
UPDATE mcp_states SET era = $3, drift = $4::text::json, checked_at = now(), failing = false WHERE tenant_id = $1 AND server_id = $2`

func storeCheck(ctx context.Context, tx pgx.Tx, r *record, era mcpclient.Era, drift *ToolChanges) error {
	if _, err := tx.Exec(ctx, sqlStoreCheck, r.tenant, r.ID, era, db.JSON{Value: drift}); err != nil {
		return fmt.Errorf("store the check of an MCP server: %w", err)
	}
	return nil
}

// Claiming a server sets its next check, at a random time so that checks spread out.
const sqlClaimCheck = `
UPDATE mcp_states t SET check_at = now() + CASE WHEN failing THEN interval '10 minutes' ELSE interval '1 hour' END * (0.75 + random() / 2)
WHERE (tenant_id, server_id) = (
	SELECT tenant_id, server_id FROM mcp_states WHERE check_at <= now() ORDER BY check_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING tenant_id, server_id, (SELECT enabled FROM mcp_servers s WHERE s.tenant_id = t.tenant_id AND s.id = t.server_id)`

// CheckDue checks the enabled servers of any tenant whose time has come. It starts
// no check after CheckInterval: those left wait for the next round.
func (s *Store) CheckDue(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(checkers)
	defer group.Wait() //nolint:errcheck // a check logs its own error
	for end := time.Now().Add(CheckInterval); time.Now().Before(end); {
		var (
			tenant  id.Tenant
			server  id.Server
			enabled bool
		)
		switch err := s.db.AcrossTenants().QueryRow(ctx, sqlClaimCheck).Scan(&tenant, &server, &enabled); {
		case errors.Is(err, pgx.ErrNoRows):
			return nil
		case err != nil:
			return fmt.Errorf("claim an MCP server to check: %w", err)
		case !enabled:
			continue
		}
		group.Go(func() error {
			err := safe.Call(func() error {
				_, err := s.Check(ctx, tenant, server)
				return err
			})
			if err != nil && ctx.Err() == nil && !fault.Is(err, fault.KindNotFound) {
				slog.WarnContext(ctx, "cannot check an MCP server", "server", server, "error", err)
			}
			return nil
		})
	}
	return nil
}
