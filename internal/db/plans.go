package db

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// A step looks rows up by key. Left alone, the planner would choose a scan while a
// table is small and keep that plan as it grows.
const sqlStepSettings = `; SET LOCAL lock_timeout = '500ms'; SET LOCAL plan_cache_mode = force_generic_plan;
SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off`

const (
	slowCommit  = 50 * time.Millisecond
	replanEvery = 5 * time.Second
)

// replanIfSlow drops a connection's plans after a slow commit. Even with the settings
// above, a plan made for a table of a few rows may walk its whole index, and
// PostgreSQL would keep it until the next ANALYZE, a minute or more after a surge.
//
// That is no help for a table that is usually empty, whose statistics stay wrong.
// Look its rows up in a LATERAL subquery with OFFSET 0, which leaves no choice.
func replanIfSlow(ctx context.Context, conn *pgx.Conn, began time.Time) {
	notes := conn.PgConn().CustomData()
	if last, _ := notes["replanned"].(time.Time); time.Since(began) > slowCommit && time.Since(last) > replanEvery {
		notes["replanned"] = time.Now()
		_, _ = conn.Exec(ctx, "DISCARD PLANS") // if it fails, the pool drops the connection
	}
}
