package privacy

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	// passEvery is how often each of a tenant's conversations is looked at.
	passEvery = 24 * time.Hour
	// afterFailure keeps a tenant whose pass fails from holding up the others'.
	afterFailure = time.Hour
	// expireAtOnce bounds the messages, and the turns, that go under one lock of their conversation.
	expireAtOnce = 100
)

// ExpireJob is the periodic job that calls [Service.Expire].
type ExpireJob struct{}

// Kind implements river.JobArgs.
func (ExpireJob) Kind() string { return "expire_messages" }

// A tenant that is younger than its periods has nothing to lose.
const sqlNextPass = `
SELECT t.id, p.due_at, p.after_contact FROM tenants t LEFT JOIN retention_progress p ON p.tenant_id = t.id
WHERE t.closed_at IS NULL AND (p.due_at IS NULL OR p.due_at <= now()) AND t.created_at < ` + sqlTracesBefore + `
ORDER BY p.due_at NULLS FIRST LIMIT 1`

// It changes nothing if the periods were set meanwhile, which begins the pass again.
const sqlSavePass = `
INSERT INTO retention_progress AS p (tenant_id, due_at, after_contact) SELECT id, now() + $3, $4 FROM tenants WHERE id = $1
ON CONFLICT (tenant_id) DO UPDATE SET due_at = excluded.due_at, after_contact = excluded.after_contact WHERE p.due_at = $2`

// Expire removes the messages and traces that are past their tenants' periods, some contacts of each tenant in turn.
//
// No index orders a tenant's messages by age, since every turn would pay for it. So a daily pass
// goes through its conversations, and looks at the oldest message and the oldest trace of each.
func (s *Service) Expire(ctx context.Context) error {
	var failures error
	err := within(ctx, shift, func(ctx context.Context) error {
		for {
			var (
				tenant id.Tenant
				due    time.Time
				after  anyID
			)
			err := s.db.AcrossTenants().QueryRow(ctx, sqlNextPass).Scan(&tenant, db.Time(&due), &after)
			if errors.Is(err, pgx.ErrNoRows) {
				return nil
			} else if err != nil {
				return err
			}
			var wait time.Duration
			switch last, err := s.expireAfter(ctx, tenant, after); {
			case ctx.Err() != nil:
				return ctx.Err()
			case err != nil:
				wait, failures = afterFailure, errors.Join(failures, fmt.Errorf("tenant %s: %w", tenant, err))
			case last.IsZero():
				wait, after = passEvery, last
			default:
				after = last
			}
			if _, err := s.db.AcrossTenants().Exec(ctx, sqlSavePass, tenant, db.Time(&due), wait, after); err != nil {
				return err
			}
		}
	})
	return errors.Join(err, failures)
}

// These are null for a tenant t that keeps them for ever.
const (
	sqlMessagesBefore = `now() - make_interval(days => nullif(t.message_days, 0))`
	sqlTracesBefore   = `now() - make_interval(days => least(nullif(t.message_days, 0), nullif(t.trace_days, 0)))`

	// sqlConversation is fenced with OFFSET 0: a COALESCE in the condition would keep it off the index.
	sqlConversation = `SELECT id, coalesce(expired_until, '-infinity') AS expired_until FROM conversations WHERE tenant_id = $1 AND `
	sqlOldTurns     = `FROM turns WHERE conversation_id = c.id AND started_at > c.expired_until AND started_at < ` + sqlTracesBefore
)

const sqlWithExpired = `
SELECT c.id FROM tenants t, unnest($2::uuid[]) AS o (id),
LATERAL (` + sqlConversation + `contact_id = o.id OFFSET 0) c
WHERE t.id = $1 AND (EXISTS (SELECT ` + sqlOldTurns + ` OFFSET 0)
    OR t.message_days > 0 AND (SELECT created_at FROM messages WHERE conversation_id = c.id ORDER BY seq LIMIT 1) < ` + sqlMessagesBefore + `)`

// expireAfter does the next of a tenant's contacts. It gives the last of them, or zero if none was left.
func (s *Service) expireAfter(ctx context.Context, tenant id.Tenant, after anyID) (last anyID, err error) {
	contacts, err := s.contactsAfter(ctx, tenant, after)
	if err != nil || len(contacts) == 0 {
		return last, err
	}
	conversations, err := s.ids(ctx, tenant, sqlWithExpired, contacts)
	for _, conversation := range conversations {
		for more := true; more && err == nil; {
			began := time.Now()
			more, err = s.expire(ctx, inbox.Ref{Tenant: tenant, ID: id.Conversation(conversation)})
			rest(began)
		}
		if fault.Is(err, fault.KindNotFound) {
			err = nil
		}
	}
	return contacts[len(contacts)-1], err
}

// The periods are read under the lock, so that lengthening one stops its loss at once. Turns
// that began together go together, and a turn's entries are within 300 messages of its end.
const sqlExpired = `
SELECT m.through, m.count, u.until, u.count, u.last_seq + 300,
       EXISTS (SELECT FROM approvals WHERE conversation_id = c.id AND state IN ('pending', 'approved'))
FROM tenants t, (` + sqlConversation + `id = $2 OFFSET 0) c,
LATERAL (SELECT coalesce(max(seq), 0) AS through, count(*)
         FROM (SELECT seq, bool_and(created_at < ` + sqlMessagesBefore + `) OVER (ORDER BY seq) AS old
               FROM (SELECT seq, created_at FROM messages WHERE conversation_id = c.id AND part = 0 ORDER BY seq LIMIT $3) oldest) oldest WHERE old) m,
LATERAL (SELECT max(started_at) AS until, count(*), coalesce(max(coalesce(last_seq, first_seq)), 0) AS last_seq
         FROM (SELECT * ` + sqlOldTurns + ` ORDER BY started_at FETCH FIRST ($3) ROWS WITH TIES) oldest) u
WHERE t.id = $1`

// The turn's row stays, with its figures.
const sqlExpireTraces = `
WITH expired AS (
    UPDATE turns SET reason_detail = ''
    WHERE conversation_id = $2 AND started_at <= $3
      AND started_at > (SELECT coalesce(expired_until, '-infinity') FROM conversations WHERE tenant_id = $1 AND id = $2)
    RETURNING id
), entries AS (DELETE FROM journal WHERE conversation_id = $2 AND seen_seq <= $4 AND turn_id = ANY (ARRAY(SELECT id FROM expired)))
UPDATE conversations SET expired_until = $3 WHERE tenant_id = $1 AND id = $2`

const (
	sqlDeleteMessages      = `DELETE FROM messages WHERE tenant_id = $1 AND conversation_id = $2 AND seq <= $3`
	sqlDeleteSearchEntries = `DELETE FROM search_entries WHERE tenant_id = $1 AND conversation_id = $2 AND seq <= $3`
)

// What goes with the messages up to the place $3.
var sqlExpireMessages = []string{
	`DELETE FROM images WHERE tenant_id = $1 AND conversation_id = $2
	 AND created_at <= (SELECT created_at FROM messages WHERE conversation_id = $2 AND seq = $3 AND part = 0)`,
	sqlDeleteMessages, sqlDeleteSearchEntries,
	`DELETE FROM sent_uploads WHERE tenant_id = $1 AND conversation_id = $2 AND seq <= $3`,
	`DELETE FROM charges WHERE tenant_id = $1 AND conversation_id = $2 AND seq <= $3`,
	`DELETE FROM activities WHERE tenant_id = $1 AND conversation_id = $2 AND after_seq <= $3`,
	`DELETE FROM suggestions WHERE tenant_id = $1 AND conversation_id = $2 AND asked_seq <= $3`,
	`DELETE FROM approvals WHERE tenant_id = $1 AND conversation_id = $2 AND (SELECT first_seq FROM turns WHERE id = turn_id) <= $3`,
}

// expire removes the oldest of what a conversation has kept too long, and reports whether more may be left.
// One that has a turn, a send or an approval open is left whole until the next pass.
func (s *Service) expire(ctx context.Context, ref inbox.Ref) (more bool, err error) {
	var (
		through, messages, turns, lastEntry int
		until                               time.Time
		awaitsApproval                      bool
	)
	err = s.inbox.Apply(ctx, ref, func(c *inbox.Change) error {
		if more = false; awaitsApproval || !c.Work.DueAt.IsZero() {
			return nil
		}
		more = messages >= expireAtOnce || turns >= expireAtOnce
		if turns > 0 {
			c.Exec(sqlExpireTraces, c.Tenant, c.ID, until, lastEntry)
		}
		if messages > 0 {
			for _, sql := range sqlExpireMessages {
				c.Exec(sql, c.Tenant, c.ID, through)
			}
		}
		if through > c.AnsweredSeq { // or the agent would be asked to answer what is no longer there
			c.Answer(through)
		}
		if through == c.LastSeq {
			c.ReasonDetail = ""
		}
		return nil
	}, func(c *inbox.Change) {
		c.Query(sqlExpired, func(row pgx.Rows) error {
			return row.Scan(&through, &messages, db.Time(&until), &turns, &lastEntry, &awaitsApproval)
		}, c.Tenant, c.ID, expireAtOnce)
	})
	return more, err
}
