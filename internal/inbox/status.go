package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// Update is a person's change to a conversation.
type Update struct {
	// Status, unless empty, is the new status, and StatusName the tenant's own name for it.
	Status     Status
	StatusName string
	// Tags, unless nil, replace the conversation's. Then AddTags and RemoveTags apply.
	Tags, AddTags, RemoveTags []string
}

// Update applies a person's change. Once it returns with any status but Bot, no
// send of the agent starts. Bot answers what the customer wrote since the last
// message that went out, and Human assigns it to the person unless someone has it.
func (s *Store) Update(ctx context.Context, ref Ref, by Actor, update Update) error {
	if err := cmp.Or(checkTags("tags", update.Tags), checkTags("add_tags", update.AddTags)); err != nil {
		return err
	}
	var back HandBack
	claim := Assignment{To: by.User}
	return s.act(ctx, ref, by, func(c *Change) error {
		if update.Tags != nil {
			c.Tags = nil
		}
		c.Tag(slices.Concat(update.Tags, update.AddTags), update.RemoveTags)
		switch {
		case update.Status == "":
		case update.Status != Bot:
			c.TakeOver(update.Status, update.StatusName)
			claim.Claim(c)
		default:
			back.Apply(c, update.StatusName)
		}
		return nil
	}, back.Read, claim.Read, Outbox)
}

// sqlLastOut gives how far the last message that went out has answered. The agent's
// may have missed one that came while it was being written.
const sqlLastOut = `
SELECT coalesce((SELECT CASE author WHEN 'agent' THEN seen_seq ELSE seq END FROM messages
                 WHERE conversation_id = $1 AND tenant_id = $2 AND (element IS NOT NULL OR author = 'owner') AND author <> 'notice'
                   AND state NOT IN ('failed', 'cancelled', 'draft')
                 ORDER BY seq DESC LIMIT 1), 0)`

// TakeOver is a person's change to any status but Bot. It needs the Outbox.
// An unconfirmed message may have gone out, so it is left as it is.
// TakeoverSeq keeps it from being sent again.
func (c *Change) TakeOver(status Status, name string) {
	c.Move(status, name)
	c.TakeoverSeq = c.LastSeq
	if !c.Work.Turn.ID.IsZero() {
		c.Work.Turn.Interrupted = true
	}
	for _, m := range c.Messages {
		if m.Author == ByAgent && (m.State == Queued || m.State == Parked) {
			m.Withdraw()
		}
	}
	if !c.Work.DueAt.IsZero() {
		c.Wake()
	}
	c.notify() // ahead of what the person writes in the same change
}

// HandBack gives a conversation to the agent.
type HandBack struct{ lastOut int }

// Read is the Need that Apply has.
func (h *HandBack) Read(c *Change) {
	c.Query(sqlLastOut, func(row pgx.Rows) error { return row.Scan(&h.lastOut) }, c.ID, c.Tenant)
}

// Apply has the agent answer what the customer wrote since the last message that went out.
func (h *HandBack) Apply(c *Change, statusName string) {
	was := c.Status
	if c.Move(Bot, statusName); was == Bot {
		return
	}
	c.BusyUntil = time.Time{}
	// An answer that was cancelled or failed answered nothing.
	c.AnsweredSeq = min(c.AnsweredSeq, h.lastOut)
	if c.Unanswered() {
		if c.UnansweredSince.IsZero() {
			c.UnansweredSince = c.AskedAt
		}
		c.Wake()
	}
}
