package followups

import (
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/inbox"
)

// Reminder is a conversation's newest follow-up, which may still be under way.
type Reminder struct {
	// cue is the Seq of its cue, and last that of the last message written for it. Either may be zero.
	cue, last int
	// out means that one of its messages has reached WhatsApp.
	out bool
}

// What the agent wrote once it had read a later question answers that question.
const sqlReminder = `
SELECT cue.seq, coalesce(max(m.seq), 0), bool_or(m.state IN ('sent', 'delivered', 'read')) IS TRUE
FROM (SELECT seq FROM messages WHERE conversation_id = $1 AND tenant_id = $2 AND author = 'system' AND sender = $3 ORDER BY seq DESC LIMIT 1) cue
LEFT JOIN messages m ON m.conversation_id = $1 AND m.seq > cue.seq AND m.author = 'agent' AND m.seen_seq >= cue.seq
     AND NOT EXISTS (SELECT FROM messages WHERE conversation_id = $1 AND seq > cue.seq AND seq <= m.seen_seq AND author IN ('customer', 'system'))
GROUP BY cue.seq`

// Read is the [inbox.Need] of Cancel.
func (r *Reminder) Read(c *inbox.Change) {
	*r = Reminder{}
	c.Query(sqlReminder, func(row pgx.Rows) error { return row.Scan(&r.cue, &r.last, &r.out) }, c.ID, c.Tenant, sender)
	c.ReadWhere(`m.author = 'system' AND m.sender = $3 ORDER BY m.seq DESC LIMIT 1`, sender)
}

// Cancel stops the reminder wherever it is: waiting for its turn, being written or
// queued. Only a request that is already on its way to Meta cannot be called back.
func (r *Reminder) Cancel(c *inbox.Change) {
	if r.cue == 0 {
		return
	}
	// The outbox withdraws these as it does after a takeover, even one that Meta refuses later.
	c.TakeoverSeq = max(c.TakeoverSeq, r.last)
	for _, m := range c.Messages {
		if m.Seq == r.cue && !r.out && (r.last > 0 || r.cue > c.AnsweredSeq) {
			m.State = inbox.Deleted // no later turn must act on it
		}
	}
	running := !c.Work.Turn.ID.IsZero() && r.cue > c.AnsweredSeq
	switch {
	case c.AskedSeq == r.cue:
		c.Answer(c.LastSeq)
		c.Work.Turn.Interrupted = c.Work.Turn.Interrupted || running
	case running: // it owes the customer an answer too, so it thinks again
		c.Cue(sender, "A payment has just been confirmed. Send no reminder, and answer the customer.")
	}
	if !c.Work.DueAt.IsZero() {
		c.Wake()
	}
}
