package privacy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// atOnce is how long the call that closes a tenant goes on erasing it, which is enough for most.
const atOnce = 5 * time.Second

// What lets anyone in, or lets Prosa act in the tenant's name.
var sqlClose = []string{
	`DELETE FROM api_keys WHERE tenant_id = $1`,
	`DELETE FROM links WHERE tenant_id = $1`,
	`DELETE FROM visits WHERE tenant_id = $1`,
	`UPDATE channels SET disconnected_at = coalesce(disconnected_at, now()), secrets = NULL, agent_id = NULL, copilot_agent_id = NULL WHERE tenant_id = $1`,
	`UPDATE webhook_endpoints SET enabled = false WHERE tenant_id = $1`,
	`UPDATE mcp_servers SET enabled = false WHERE tenant_id = $1`,
}

// EraseTenant closes a tenant in one commit: nobody gets in, its numbers are free, and the users who
// had no other tenant are gone. It then erases its rows for a few seconds, and [Service.Purge] does the rest.
func (s *Service) EraseTenant(ctx context.Context, tenant id.Tenant) error {
	err := pgx.BeginFunc(ctx, s.db.AcrossTenants(), func(tx pgx.Tx) error {
		closed, err := tx.Exec(ctx, `UPDATE tenants SET closed_at = now() WHERE id = $1 AND closed_at IS NULL`, tenant)
		if err != nil || closed.RowsAffected() == 0 {
			return cmp.Or(err, fault.NotFound("tenant"))
		}
		for _, sql := range sqlClose {
			if _, err := tx.Exec(ctx, sql, tenant); err != nil {
				return err
			}
		}
		users, emails, err := accounts.Disband(ctx, tx, tenant)
		if err == nil {
			_, err = tx.Exec(ctx, sqlUnname, users, emails)
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := within(ctx, atOnce, func(ctx context.Context) error { return s.Finish(ctx, tenant) }); err != nil {
		slog.WarnContext(ctx, "a closed tenant is left for a worker to erase", "tenant", tenant, "error", err)
	}
	return nil
}

// sqlUnname takes erased users out of the installation's log.
const sqlUnname = `
UPDATE audit_log SET actor_name = CASE WHEN actor_id = ANY ($1) THEN '' ELSE actor_name END,
                     address = CASE WHEN actor_id = ANY ($1) THEN '' ELSE address END,
                     object_name = CASE WHEN object_id = ANY ($1) OR object_name = ANY ($2) THEN '' ELSE object_name END
WHERE tenant_id IS NULL AND (actor_id = ANY ($1) OR object_id = ANY ($1) OR object_name = ANY ($2))`

// CheckName refuses to go on unless typed is the tenant's name, as whoever means to erase it can tell.
func CheckName(name, typed string) error {
	if strings.TrimSpace(typed) != strings.TrimSpace(name) {
		return fault.Invalid("name", "is not the tenant's name")
	}
	return nil
}

// PurgeJob is the periodic job that calls [Service.Purge].
type PurgeJob struct{}

// Kind implements river.JobArgs.
func (PurgeJob) Kind() string { return "purge_tenants" }

// Purge goes on erasing the tenants that have been closed.
func (s *Service) Purge(ctx context.Context) error {
	rows, _ := s.db.AcrossTenants().Query(ctx, `SELECT id FROM tenants WHERE closed_at IS NOT NULL ORDER BY closed_at`)
	closed, err := pgx.CollectRows(rows, pgx.RowTo[id.Tenant])
	for _, tenant := range closed {
		err = errors.Join(err, within(ctx, shift/time.Duration(len(closed)), func(ctx context.Context) error { return s.Finish(ctx, tenant) }))
	}
	return err
}

// A job that is running finds nothing left, and ends.
const sqlForgetJobs = `DELETE FROM river_job WHERE args @> jsonb_build_object('tenant', $1::uuid) AND state <> 'running'`

// Finish erases the rest of a tenant that [Service.EraseTenant] has closed. It keeps no place: what is left is what there is to do.
func (s *Service) Finish(ctx context.Context, tenant id.Tenant) error {
	err := s.empty(ctx, scope{tenant: tenant})
	if err == nil {
		err = s.each(ctx, scope{tenant: tenant}, ofContact, func(contacts []anyID) error { return s.empty(ctx, scope{tenant, contacts}) })
	}
	// However little time is left: begun again each run, these would never end.
	for _, sql := range []string{sqlForgetJobs, `DELETE FROM tenants WHERE id = $1`} {
		if err == nil {
			_, err = s.db.AcrossTenants().Exec(context.WithoutCancel(ctx), sql, tenant)
		}
	}
	return err
}

// empty deletes the rows under a scope's contacts or, if it has none, the rows under no contact.
func (s *Service) empty(ctx context.Context, in scope) error {
	for _, t := range tables {
		if t.batch == 0 || t.under.isCustomers() != (in.contacts != nil) {
			continue
		}
		sql := fmt.Sprintf(`
WITH gone AS (DELETE FROM %s WHERE ctid = ANY (ARRAY(SELECT ctid FROM %[1]s WHERE tenant_id = $1 AND %s = ANY ($2) LIMIT $3)) RETURNING 1)
SELECT count(*) FROM gone`,
			t.name, cmp.Or(t.column, t.under.column))
		err := s.each(ctx, in, t.under, func(owners []anyID) (err error) {
			for deleted := t.batch; deleted == t.batch && err == nil; {
				began := time.Now()
				// Under the lock, two processes that erase one tenant take turns.
				err = s.batch(ctx, db.Step{Tenant: in.tenant, Lock: in.tenant.Lock(), Read: func(q *db.Queue) {
					q.Query(sql, func(row pgx.Rows) error { return row.Scan(&deleted) }, in.tenant, owners, t.batch)
				}})
				if deleted > 0 {
					rest(began)
				}
			}
			return err
		})
		if err != nil {
			return fmt.Errorf("erase %s: %w", t.name, err)
		}
	}
	return nil
}
