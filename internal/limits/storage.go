package limits

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const megabyte = 1e6

const sqlRoom = `
SELECT (SELECT coalesce(sum(bytes), 0)::bigint FROM stored_bytes WHERE tenant_id = $1), (limits->'storage_mb')::bigint FROM tenants WHERE id = $1`

// CheckRoom gives a conflict if size more bytes would take a tenant past its storage.
// It reserves nothing, so files that are stored at the same time may pass it together.
func CheckRoom(ctx context.Context, database *db.DB, tenant id.Tenant, size int64) error {
	var used, most int64
	err := database.InTenant(ctx, tenant, func(tx pgx.Tx) error { return tx.QueryRow(ctx, sqlRoom, tenant).Scan(&used, &most) })
	if err == nil && used+size > most*megabyte {
		return fault.Conflict("the account's storage has no room for this file: %.1f of %d MB are in use", float64(used)/megabyte, most)
	}
	return err
}

// Rows that an erasure holds are left for the next time, so that the job waits for none.
const sqlFold = `
WITH folded AS (
    DELETE FROM stored_bytes WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM stored_bytes WHERE (tenant_id, kind) IN (SELECT tenant_id, kind FROM stored_bytes GROUP BY 1, 2 HAVING count(*) > 1)
        AND tenant_id IN (SELECT id FROM tenants WHERE id = tenant_id FOR KEY SHARE SKIP LOCKED) FOR UPDATE SKIP LOCKED))
    RETURNING *)
INSERT INTO stored_bytes SELECT tenant_id, kind, sum(bytes) FROM folded GROUP BY 1, 2`

// foldStorage leaves each tenant a row of each kind, which keeps its sum cheap.
func (s *Service) foldStorage(ctx context.Context) error {
	_, err := s.DB.AcrossTenants().Exec(ctx, sqlFold)
	return err
}
