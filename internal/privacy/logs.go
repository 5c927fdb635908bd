package privacy

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/jobs"
)

// lookAgain outlasts a job that had read one of the conversation's conversions, and has yet to publish it.
const lookAgain = time.Minute

// LogsJob has an erased conversation removed from the logs that have no index by conversation, and may be long.
type LogsJob struct {
	Tenant       id.Tenant       `json:"tenant"`
	Conversation id.Conversation `json:"conversation"`
}

// Kind implements [river.JobArgs].
func (LogsJob) Kind() string { return "erase_events" }

// InsertOpts implements [river.JobArgsWithInsertOpts].
func (LogsJob) InsertOpts() river.InsertOpts { return river.InsertOpts{Queue: jobs.QueueErasures} }

var sqlEraseLogs = []string{
	`DELETE FROM webhook_deliveries WHERE endpoint_id IN (SELECT id FROM webhook_endpoints WHERE tenant_id = $1) AND strpos(payload, $2) > 0`,
	// A watcher that had yet to read one of these starts afresh.
	`DELETE FROM live_events WHERE tenant_id = $1 AND type <> '` + EventConversationDeleted + `' AND strpos(data, $2) > 0`,
	`DELETE FROM requests WHERE tenant_id = $1 AND strpos(reply::text, $2) > 0`,
}

// EraseLogs does a LogsJob.
func (s *Service) EraseLogs(ctx context.Context, job *river.Job[LogsJob]) error {
	tenant := job.Args.Tenant
	for _, sql := range sqlEraseLogs {
		err := s.inSlot(ctx, func() error {
			return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
				_, err := tx.Exec(ctx, sql, tenant, job.Args.Conversation.String())
				return err
			})
		})
		if err != nil {
			return err
		}
	}
	if time.Since(job.CreatedAt) < lookAgain {
		return river.JobSnooze(lookAgain)
	}
	return nil
}
