package outbox

import (
	"time"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/tenants"
)

const (
	// staleAfter is how old a message may grow in a suspension, and still be sent at its end.
	staleAfter = time.Hour
	// suspendedLook is how often a message that a suspension has parked is looked at.
	suspendedLook = time.Minute
)

// heldUntil is when the conversation may send again. It may be past.
func heldUntil(c *inbox.Change) time.Time {
	if c.Halt == tenants.Suspended {
		return c.Now.Add(suspendedLook)
	}
	return c.HeldUntil
}

func stale(c *inbox.Change, m *inbox.Message) bool {
	return c.Halt == tenants.Suspended && c.Now.Sub(m.CreatedAt) > staleAfter
}

// expire gives up on a stale message. An agent answers afresh when the suspension
// ends, unless the conversation was already waiting for a person.
func expire(c *inbox.Change, m *inbox.Message) {
	reason, detail := c.Reason, c.ReasonDetail
	waited := c.Status == inbox.Waiting
	fail(c, m, string(tenants.Suspended), "The account was suspended for too long for this message to be sent.")
	if waited {
		c.Reason, c.ReasonDetail = reason, detail
	}
}
