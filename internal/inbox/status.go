package inbox

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
)

// Update is a person's change to a conversation.
type Update struct {
	// Status, unless empty, is the new status, and StatusName the tenant's own name for it.
	Status     Status
	StatusName string
	// Tags, unless nil, replace the conversation's.
	Tags []string
}

// Update applies a person's change. Once it returns with any status but Bot, no
// send of the agent starts. Bot answers what the customer wrote since the last
// message that went out.
func (s *Store) Update(ctx context.Context, ref Ref, update Update) error {
	for i, tag := range update.Tags {
		if length := utf8.RuneCountInString(tag); strings.TrimSpace(tag) == "" || length > maxTagLength {
			return fault.Invalid(fmt.Sprintf("tags[%d]", i), "must have from 1 to %d characters", maxTagLength)
		}
	}
	var back HandBack
	return s.Apply(ctx, ref, func(c *Change) error {
		if update.Tags != nil {
			c.Tags = nil
			c.Tag(update.Tags, nil)
		}
		switch {
		case update.Status == "":
		case update.Status != Bot:
			c.TakeOver(update.Status, update.StatusName)
		default:
			back.Apply(c, update.StatusName)
		}
		return nil
	}, back.Read, Outbox)
}

const sqlLastOut = `
SELECT coalesce((SELECT seq FROM messages
                 WHERE conversation_id = $1 AND tenant_id = $2 AND (element IS NOT NULL OR author = 'owner') AND state NOT IN ('failed', 'cancelled', 'draft')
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
