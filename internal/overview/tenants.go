package overview

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/tenants"
)

// Tenant is one tenant as its operator sees it.
type Tenant struct {
	ID               id.Tenant     `json:"id"`
	Name             string        `json:"name"`
	Trouble          string        `json:"trouble" enum:"number_paused,budget,failing_server,unanswered,alert,suspended,none" doc:"The worst that it has, in this order, but suspended hides the others. number_paused is a dead token or the like, and unanswered takes 5 minutes."`
	OldestUnanswered time.Time     `json:"oldest_unanswered_at,omitzero" doc:"Since when a customer has been owed an answer, by an agent or a person."`
	Waiting          int           `json:"waiting" doc:"Conversations that wait for a person."`
	Alerts           []Alert       `json:"alerts"`
	FailingServers   []Server      `json:"failing_servers"`
	Month            reports.Spend `json:"month" doc:"Since the month began in the tenant's time zone."`
}

// Alert is an open alert of the tenant, or of one of its numbers.
type Alert struct {
	Kind      string    `json:"kind" enum:"number_paused,sends_refused,account,budget_near,budget_spent,storage_near,storage_full,suspended,provider_failing"`
	Channel   string    `json:"channel" doc:"Its name. Empty in an alert about the whole tenant."`
	Message   string    `json:"message"`
	CreatedAt time.Time `json:"created_at"`
}

// Server is an MCP server that is switched on, and fails or has an account that must sign in again.
type Server struct {
	ID    id.Server `json:"id"`
	Name  string    `json:"name"`
	Error string    `json:"error"`
}

// Query asks for a page of tenants.
type Query struct {
	Search string `query:"q" maxLength:"200" doc:"A part of the name, or the id."`
	db.Page
}

const sqlTenants = `
WITH owed AS (
    SELECT tenant_id, min(unanswered_since) FILTER (WHERE asked_seq > answered_seq AND (snoozed_until > now()) IS NOT TRUE) AS oldest,
           count(*) FILTER (WHERE status = 'waiting') AS waiting
    FROM conversations WHERE status IN ('bot', 'waiting', 'human') AND last_message_at IS NOT NULL GROUP BY tenant_id
), alerted AS (
    SELECT a.tenant_id, bool_or(a.kind = 'number_paused') AS paused,
           json_agg(json_build_object('kind', a.kind, 'channel', c.name, 'message', a.message, 'created_at', a.created_at) ORDER BY a.id) AS alerts
    FROM alerts a LEFT JOIN channels c ON c.id = a.channel_id
    WHERE a.resolved_at IS NULL AND c.disconnected_at IS NULL AND a.server_id IS NULL GROUP BY a.tenant_id
), failing AS (
    SELECT s.tenant_id, json_agg(json_build_object('id', s.id, 'name', s.name, 'error', f.error) ORDER BY s.id) AS servers
    FROM (SELECT tenant_id, server_id, max(error) AS error FROM (
              SELECT tenant_id, server_id, last_error FROM mcp_states WHERE failing
              UNION ALL SELECT tenant_id, server_id, problem FROM mcp_accounts WHERE problem <> '' AND signed_in_at IS NOT NULL
          ) e (tenant_id, server_id, error) GROUP BY tenant_id, server_id) f
    JOIN mcp_servers s ON s.tenant_id = f.tenant_id AND s.id = f.server_id AND s.enabled GROUP BY s.tenant_id
)
SELECT t.id, t.name, t.time_zone, (ARRAY['number_paused', 'budget', 'failing_server', 'unanswered', 'alert', 'suspended', 'none'])[rank], oldest, coalesce(waiting, 0), alerts, servers
FROM tenants t LEFT JOIN owed ON owed.tenant_id = t.id LEFT JOIN alerted ON alerted.tenant_id = t.id LEFT JOIN failing ON failing.tenant_id = t.id,
LATERAL (SELECT CASE WHEN t.halt = 'suspended' THEN 6 WHEN paused THEN 1 WHEN t.halt = 'budget' THEN 2 WHEN servers IS NOT NULL THEN 3
                     WHEN oldest < now() - interval '5 minutes' THEN 4 WHEN alerts IS NOT NULL THEN 5 ELSE 7 END) AS worst (rank)
WHERE t.closed_at IS NULL AND (strpos(lower(t.name), lower($1)) > 0 OR t.id::text = $1)
ORDER BY rank, oldest, waiting DESC NULLS LAST, t.name, t.id LIMIT $2 OFFSET $3`

// Tenants lists every tenant: the worst trouble first, and then the longest wait.
func (s *Service) Tenants(ctx context.Context, query Query) (list db.List[Tenant], err error) {
	// The order changes from moment to moment, so the cursor is only a count.
	var skip int
	if err := query.After(&skip); err != nil {
		return list, err
	} else if skip < 0 {
		return list, fault.Invalid("cursor", "is not one that this list gave")
	}
	var listed []tenants.Tenant
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlTenants, db.Text(query.Search), query.Fetch(), skip)
	found, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (t Tenant, err error) {
		var zone string
		err = row.Scan(&t.ID, &t.Name, &zone, &t.Trouble, db.Time(&t.OldestUnanswered), &t.Waiting, db.JSON{Value: &t.Alerts}, db.JSON{Value: &t.FailingServers})
		listed = append(listed, tenants.Tenant{ID: t.ID, TimeZone: zone})
		return t, err
	})
	if err != nil {
		return list, fmt.Errorf("rank tenants: %w", err)
	}
	spent, err := s.Reports.ThisMonth(ctx, listed)
	for i := range found {
		found[i].Month = spent[found[i].ID]
	}
	return db.NewList(found, query.Page, func(Tenant) int { return skip + query.Fetch() - 1 }), err
}
