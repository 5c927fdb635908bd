package monitor

import (
	"context"
	"fmt"

	"github.com/prosahq/prosa/internal/db"
)

// The names of the operator's alerts.
const (
	noWorker            = "no_worker"
	workOverdue         = "work_overdue"
	turnsFailing        = "turns_failing"
	databaseUnreachable = "database_unreachable"
)

const (
	overdueSeconds = 60
	// Turns are failing from failingPercent until they are under recoveredPercent, so
	// that a share near the line does not come and go. Fewer than minFailed prove nothing.
	failingPercent   = 25
	recoveredPercent = 10
	minFailed        = 10
)

// condition is whether one kind of trouble holds, and what to say of it.
type condition struct {
	name   string
	firing bool
	text   string
}

func when(name string, firing bool, started, ended string) condition {
	if firing {
		return condition{name, true, started}
	}
	return condition{name, false, ended}
}

// Ids begin with the time, so the newest turns are at the end of the primary key. One that a halt stopped is no fault.
const sqlRecentTurns = `
SELECT count(*), count(*) FILTER (WHERE outcome = 'failed'), count(DISTINCT tenant_id) FILTER (WHERE outcome = 'failed'),
       coalesce(mode() WITHIN GROUP (ORDER BY reason) FILTER (WHERE outcome = 'failed'), ''),
       EXISTS (SELECT FROM operator_alerts WHERE name = $1 AND firing)
FROM (SELECT tenant_id, outcome, reason, ended_at FROM turns WHERE ended_at IS NOT NULL ORDER BY id DESC LIMIT 1000) newest
WHERE ended_at > now() - interval '5 minutes' AND reason NOT IN ('suspended', 'budget')`

// look judges the conditions that the database can tell.
func look(ctx context.Context, database *db.DB) ([]condition, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	work, err := readBacklog(ctx, database)
	if err != nil {
		return nil, err
	}
	var (
		ended, failed, tenants int
		reason                 string
		failing                bool
	)
	if err := database.AcrossTenants().QueryRow(ctx, sqlRecentTurns, turnsFailing).Scan(&ended, &failed, &tenants, &reason, &failing); err != nil {
		return nil, err
	}
	percent := 100 * failed / max(ended, 1)
	return []condition{
		when(noWorker, work.Workers == 0,
			"No worker is running, so no customer is answered. Their messages are kept.", "A worker is running again."),
		when(workOverdue, work.Overdue > overdueSeconds,
			fmt.Sprintf("Conversations have waited up to %.0f seconds for a worker (%d of them).", work.Overdue, work.Due), "Workers have caught up."),
		when(turnsFailing, failed >= minFailed && percent >= failingPercent || failing && percent >= recoveredPercent,
			fmt.Sprintf("%d of the last %d turns failed, most often with %s. Tenants affected: %d.", failed, ended, reason, tenants), "Turns have stopped failing."),
	}, nil
}
