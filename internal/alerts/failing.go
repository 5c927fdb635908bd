package alerts

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// The kinds of alert about what a tenant's agents call.
const (
	// ProviderFailing means that a model provider keeps failing.
	ProviderFailing Kind = "provider_failing"
	// ServerFailing means that an MCP server keeps failing.
	ServerFailing Kind = "server_failing"
)

const (
	// TendInterval is how often [TendJob] runs.
	TendInterval = 10 * time.Second
	// keepsFailing is how far apart two failures must be, with no success between, for an
	// alert. A restart is over sooner.
	keepsFailing = time.Minute
)

// TendJob is the periodic job that calls [Store.Tend] and tells webhook endpoints of alerts.
type TendJob struct{}

// Kind names the job for River.
func (TendJob) Kind() string { return "tend_alerts" }

// sqlTend closes what has recovered or is gone, and finds what has no alert. One that
// was dismissed opens again only after another failure.
const sqlTend = `
WITH failing AS (
    SELECT f.tenant_id, 'provider_failing' AS kind, f.provider_id, NULL::uuid AS server_id, p.name, f.last_error, f.failing_since, f.failed_at
    FROM provider_failures f JOIN providers p ON p.tenant_id = f.tenant_id AND p.id = f.provider_id
    UNION ALL
    SELECT f.tenant_id, 'server_failing', NULL, f.server_id, s.name, f.last_error, f.failing_since, f.failed_at
    FROM mcp_states f JOIN mcp_servers s ON s.tenant_id = f.tenant_id AND s.id = f.server_id WHERE f.failing AND s.enabled
), closed AS (
    UPDATE alerts a SET resolved_at = now()
    WHERE resolved_at IS NULL AND kind IN ('provider_failing', 'server_failing')
      AND NOT EXISTS (SELECT FROM failing f WHERE coalesce(f.provider_id, f.server_id) = coalesce(a.provider_id, a.server_id))
)
SELECT tenant_id, kind, provider_id, server_id, name || ': ' || last_error FROM failing f
WHERE failed_at >= failing_since + $1::interval AND NOT EXISTS (
    SELECT FROM alerts a
    WHERE a.tenant_id = f.tenant_id AND (a.provider_id = f.provider_id OR a.server_id = f.server_id) AND (a.resolved_at < f.failed_at) IS NOT TRUE)`

const sqlRaiseFailing = `
INSERT INTO alerts (tenant_id, id, kind, provider_id, server_id, message) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`

// Tend opens and closes the alerts about any tenant's providers and servers.
func (s *Store) Tend(ctx context.Context) error {
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlTend, keepsFailing)
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Tenant   id.Tenant
		Kind     string
		Provider id.Provider
		Server   id.Server
		Message  string
	}])
	if err != nil {
		return fmt.Errorf("look for failing providers and servers: %w", err)
	}
	for _, f := range found {
		if err := s.db.Run(ctx, db.Step{Tenant: f.Tenant, Write: func(q *db.Queue) error {
			q.Exec(sqlRaiseFailing, f.Tenant, id.New[id.Alert](), f.Kind, f.Provider, f.Server, f.Message)
			return nil
		}}); err != nil {
			return fmt.Errorf("raise an alert: %w", err)
		}
	}
	return nil
}
