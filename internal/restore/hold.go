package restore

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/turns"
)

// Reason is why a conversation that was under way in the backup waits for a person.
const Reason = "restored"

const (
	reasonDetail = "Prosa was restored from a backup. The customer may have been answered, and tools called, after what is shown here."
	sendError    = "Prosa was restored from a backup in which this was still to be sent. The customer may have it."

	// together is how many conversations are changed at once, so that they share commits.
	together = 32
)

const sqlUnderWay = `
SELECT tenant_id, conversation_id FROM work UNION SELECT tenant_id, conversation_id FROM approvals WHERE state IN ('pending', 'approved')
UNION SELECT tenant_id, id FROM conversations WHERE reason IN ('suspended', 'budget')`

// sqlStopTheRest covers what would act with no new message. Counts of reminders go past
// any agent's limit: a conversation's is reset by its next message, and a new Pix has its own.
const sqlStopTheRest = `
UPDATE approvals SET expires_at = now() WHERE state IN ('pending', 'approved');
UPDATE consents SET state = 'unknown', detail = 'Prosa was restored from a backup, and this may have been done since.'
WHERE state IN ('pending', 'running');
UPDATE conversations SET follow_ups = 100 WHERE status = 'bot' AND window_until > now();
UPDATE charges SET reminders = 100 WHERE paid_at IS NULL AND created_at > now() - interval '24 hours';
UPDATE conversions c SET meta_state = 'unconfirmed', meta_error = 'Prosa was restored from a backup, and Meta may have it.'
FROM river_job j, conversion_settings s
WHERE j.kind = 'announce_conversion' AND j.finalized_at IS NULL AND c.id::text = j.args->>'conversion'
  AND s.tenant_id = c.tenant_id AND s.channel_id = c.channel_id AND s.enabled AND c.ad IS NOT NULL AND c.meta_state IN ('', 'pending')`

// holdBack keeps all that was under way from happening, and counts the conversations concerned.
func (s *Settler) holdBack(ctx context.Context, conn *pgx.Conn) (int, error) {
	rows, _ := conn.Query(ctx, sqlUnderWay)
	refs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[inbox.Ref])
	if err != nil {
		return 0, fmt.Errorf("find the conversations under way: %w", err)
	}
	var group errgroup.Group
	group.SetLimit(together)
	for _, ref := range refs {
		group.Go(func() error { return s.Inbox.Share(ctx, ref, hold, inbox.Outbox) })
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	if _, err := conn.Exec(ctx, sqlStopTheRest); err != nil {
		return 0, err
	}
	return len(refs), s.Approvals.Expire(ctx)
}

// hold gives a conversation to people without a word to the customer. Its open turn is
// closed and not replayed, which would record its conversions again.
func hold(c *inbox.Change) error {
	c.By.Quiet = true
	for _, m := range c.Messages {
		if m.State.Unsent() {
			m.State, m.RetryAt, m.Error = inbox.Failed, time.Time{}, sendError
		}
	}
	if turn := c.Work.Turn.ID; !turn.IsZero() {
		c.Exec(`UPDATE turns SET outcome = $2, reason = $3, reason_detail = $4, last_seq = $5, ended_at = now() WHERE id = $1`,
			turn, turns.Interrupted, Reason, reasonDetail, c.LastSeq)
	}
	c.Work = inbox.Work{}
	c.Escalate(Reason, reasonDetail)
	return nil
}
