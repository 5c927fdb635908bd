// Package restore makes a database that has gone back in time safe to work on.
// Whatever a backup shows as still to be done may have been done since.
package restore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/inbox"
)

// Backup is what is known of where the database came from.
type Backup int

const (
	// Detect takes a database that was restored from a dump for Older, and leaves any other alone.
	Detect Backup = iota
	// Older is a backup after which the installation went on running.
	Older
	// Final is a backup made after every process had stopped.
	Final
)

// Settler settles the restored data of all tenants.
type Settler struct {
	DB        *db.DB
	Inbox     *inbox.Store
	Approvals *approvals.Service
}

const (
	sqlReadWatermark  = `SELECT table_oid = tableoid AND written_by = xmin FROM watermark`
	sqlWriteWatermark = `WITH old AS (DELETE FROM watermark) INSERT INTO watermark VALUES ('watermark'::regclass, pg_current_xact_id()::xid)`

	// pg_restore turns row-level security on last, and by default goes on past errors.
	sqlUnprotected = `
SELECT coalesce(min(c.relname), '') FROM pg_class c JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'tenant_id'
WHERE c.relnamespace = current_schema()::regnamespace AND c.relkind = 'r' AND NOT c.relrowsecurity`
)

// CheckComplete refuses a database whose restore broke off, or is still going on.
func CheckComplete(ctx context.Context, database *db.DB) error {
	var table string
	if err := database.AcrossTenants().QueryRow(ctx, sqlUnprotected).Scan(&table); err != nil {
		return fmt.Errorf("check row-level security: %w", err)
	}
	if table != "" {
		return fmt.Errorf("the table %s has no row-level security, as when a restore did not finish; restore again, with --single-transaction", table)
	}
	return nil
}

// Settle is for a process that has yet to do any work. Those that start together wait
// for the first, and one that is cut short leaves it all for the next.
func (s *Settler) Settle(ctx context.Context, backup Backup) error {
	pooled, err := s.DB.AcrossTenants().Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	conn := pooled.Hijack()
	defer conn.Close(ctx) // which also frees the lock
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock(hashtext('prosa'), hashtext('restore'))`); err != nil {
		return fmt.Errorf("wait for other starting processes: %w", err)
	}
	var intact bool
	switch err = conn.QueryRow(ctx, sqlReadWatermark).Scan(&intact); {
	case errors.Is(err, pgx.ErrNoRows) && backup == Detect: // the first start
	case err != nil && !errors.Is(err, pgx.ErrNoRows):
		return fmt.Errorf("look for a restore: %w", err)
	case intact && backup == Detect:
		return nil
	default:
		if err := s.mend(ctx, conn, backup); err != nil {
			return fmt.Errorf("settle the restored database: %w", err)
		}
	}
	if _, err := conn.Exec(ctx, sqlWriteWatermark); err != nil {
		return fmt.Errorf("mark the database: %w", err)
	}
	return nil
}

func (s *Settler) mend(ctx context.Context, conn *pgx.Conn, backup Backup) error {
	// A dump has no statistics, without which the first queries get poor plans.
	if _, err := conn.Exec(ctx, `ANALYZE`); err != nil || backup == Final {
		return err
	}
	held, err := s.holdBack(ctx, conn)
	if err == nil {
		slog.WarnContext(ctx, "the database was restored from a backup; what was under way in it is left to people", "conversations", held)
	}
	return err
}
