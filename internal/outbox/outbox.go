// Package outbox sends a conversation's messages one at a time, in order, and once.
//
// Meta has no idempotency key. So a message is marked unconfirmed before it is sent,
// and if the answer never comes, the outbox waits for Meta's status webhook before
// it sends again.
package outbox

import (
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	// confirmWait is how long a send with no answer waits for its status webhook.
	confirmWait = 10 * time.Second
	// maxUnconfirmed bounds the copies that a customer gets when Meta accepts
	// sends but neither its answers nor its webhooks reach us.
	maxUnconfirmed = 3
	// deliveryWait is how long a message waits for the one before it to be
	// delivered, since Meta does not keep their order.
	deliveryWait = 3 * time.Second
)

const sqlInsertCharge db.Bulk = `
INSERT INTO charges (conversation_id, tenant_id, seq, reference, centavos)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::text[], $5::bigint[])`

// A link that is no upload's adds no row.
const sqlSentUpload db.Bulk = `
INSERT INTO sent_uploads (conversation_id, tenant_id, seq, file_id)
SELECT s.id, s.tenant_id, s.seq, f.id FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::bytea[]) AS s (id, tenant_id, seq, link_hash)
CROSS JOIN LATERAL (SELECT id, tenant_id FROM files WHERE link_hash = s.link_hash OFFSET 0) f WHERE f.tenant_id = s.tenant_id`

// Enqueue adds the bubbles of an element to the conversation, each a copy of like.
// The caller wakes the conversation, unless it holds the lease.
func Enqueue(c *inbox.Change, like inbox.Message, element elements.Element) []*inbox.Message {
	var added []*inbox.Message
	for i, bubble := range whatsapp.Bubbles(element) {
		m := like
		m.Element, m.State, m.Follows = &bubble, inbox.Queued, like.Follows || i > 0
		c.Append(&m)
		include(c, &m)
		added = append(added, &m)
		if _, token, linked := strings.Cut(bubble.URL, media.LinkPath); linked {
			c.Add(sqlSentUpload, c.ID, c.Tenant, m.Seq, secrets.Hash(token))
		}
	}
	if element.Type == elements.TypePix && element.Reference != "" {
		c.Add(sqlInsertCharge, c.ID, c.Tenant, c.LastSeq, element.Reference, int64(element.Amount))
	}
	return added
}

// include makes the outbox start no later than m.
func include(c *inbox.Change, m *inbox.Message) {
	if c.Work.UnsentSeq == 0 || m.Seq < c.Work.UnsentSeq {
		c.Work.UnsentSeq = m.Seq
	}
}

// Claim marks the next message as being sent and returns it. If there is one but it
// must wait, Claim returns until when. The Change must have read [inbox.Outbox], and
// its caller must hold the lease and have no send under way.
func Claim(c *inbox.Change) (send *Send, wait time.Time) {
	var previous *inbox.Message
	for _, m := range c.Messages {
		if m.State.Unsent() {
			c.Work.UnsentSeq = m.Seq
			if mustWait(c, previous, m) {
				return nil, m.RetryAt
			}
			if mayGo(c, m) {
				if until := heldUntil(c); until.After(c.Now) {
					parkBehindHold(c)
					return nil, until
				}
				if m.State == inbox.Unconfirmed {
					c.Exec(`UPDATE messages SET repeats = repeats + 1 WHERE id = $1`, m.ID)
				}
				m.Delivery = inbox.Delivery{State: inbox.Unconfirmed, Attempts: m.Attempts + 1, Wamid: m.Wamid}
				return newSend(c, m), time.Time{}
			}
		}
		previous = m
	}
	c.Work.UnsentSeq = 0
	return nil, time.Time{}
}

func mustWait(c *inbox.Change, previous, m *inbox.Message) bool {
	wait := func(most time.Duration) {
		if m.RetryAt.IsZero() {
			m.RetryAt = c.Now.Add(most)
		}
	}
	switch {
	case m.State == inbox.Unconfirmed:
		wait(confirmWait)
	case withdrawn(c, m):
		return false
	case m.State == inbox.Parked:
	case previous != nil && previous.State == inbox.Sent && (m.Follows || previous.Element.Type == elements.TypeMedia):
		wait(deliveryWait)
		c.Work.UnsentSeq = previous.Seq // so that its status wakes us
	default:
		return false
	}
	return c.Now.Before(m.RetryAt)
}

// mayGo reports whether m may be sent. If not, it is given its last state.
func mayGo(c *inbox.Change, m *inbox.Message) bool {
	switch {
	case withdrawn(c, m):
		m.Withdraw()
		if !m.Follows && m.Seen == c.AnsweredSeq { // so that handing back answers again
			c.AnsweredSeq, c.UnansweredSince = min(c.AskedSeq, m.Seen)-1, c.AskedAt
		}
	case stale(c, m):
		expire(c, m)
	case m.State == inbox.Unconfirmed && m.Repeats+1 >= maxUnconfirmed:
		fail(c, m, inbox.ReasonUndeliverable, "Meta never confirmed this message. The customer may have it.")
	case !c.WindowOpen() && m.Element.Type != elements.TypeTemplate:
		fail(c, m, inbox.ReasonWindowClosed, "The customer last wrote more than 24 hours ago, so only a template can reach them.")
	default:
		return true
	}
	return false
}

func withdrawn(c *inbox.Change, m *inbox.Message) bool {
	return m.Author == inbox.ByAgent && m.Seq <= c.TakeoverSeq
}

// fail gives up on m. If it was the agent's, the customer is still owed an answer.
func fail(c *inbox.Change, m *inbox.Message, reason, detail string) {
	m.State, m.RetryAt, m.Error = inbox.Failed, time.Time{}, detail
	if m.Author == inbox.ByAgent && (!withdrawn(c, m) || c.Status == inbox.Bot) {
		c.Escalate(reason, detail)
	}
}
