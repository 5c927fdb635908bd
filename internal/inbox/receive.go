package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	window = 24 * time.Hour
	// maxQuote is how much of a quoted message is kept beside the one that quotes it.
	maxQuote = 500
	// perStep bounds what one conversation's flood adds to a commit that others wait for.
	perStep = 50
)

// sqlByWamid looks among the newest messages only, which spares every send an index entry.
const sqlByWamid db.Bulk = `
SELECT s.n, ` + messageColumns + `
FROM unnest($1::uuid[], $2::uuid[], $3::text[]) WITH ORDINALITY AS s (id, tenant_id, wamid, n),
LATERAL (SELECT * FROM (SELECT * FROM messages WHERE conversation_id = s.id AND tenant_id = s.tenant_id ORDER BY seq DESC LIMIT 2000) recent
         WHERE wamid = s.wamid LIMIT 1) m`

// Receive stores one customer's messages, and wakes the agent if they are its to
// answer. Those that were stored before change nothing.
func (s *Store) Receive(ctx context.Context, route Route, messages []whatsapp.Message) error {
	for some := range slices.Chunk(messages, perStep) {
		if err := s.receive(ctx, route, some); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) receive(ctx context.Context, route Route, messages []whatsapp.Message) error {
	seen := receipts{}
	read := func(c *Change) {
		clear(seen)
		for _, m := range messages {
			seen.read(c.Queue, route.Channel, m.ID)
			if m.Echo {
				Outbox(c)
			}
			if other := cmp.Or(m.Content.TargetID, m.Content.QuotedID); other != "" {
				c.Ask(sqlByWamid, c.scanMessage, c.ID, c.Tenant, other)
			}
		}
	}
	return s.WithCustomer(ctx, route, messages[0].Customer, messages, func(c *Change) error {
		asked := c.AskedSeq
		var amendments []whatsapp.Message // go last, since they may share their second with their message
		for _, m := range messages {
			fresh, early := seen.take(c, route.Channel, m)
			switch {
			case !fresh:
			case m.Content.TargetID != "":
				amendments = append(amendments, m)
			default:
				if c.receive(m, route.Agent); early != nil {
					c.amend(whatsapp.Message{Echo: m.Echo, Content: *early})
				}
			}
		}
		for _, m := range amendments {
			c.amend(m)
		}
		if route.CopilotAhead && c.AskedSeq > asked && c.Status != Bot {
			c.Job(AheadJob{c.Tenant, c.ID, c.AskedSeq})
		}
		return nil
	}, read)
}

func (c *Change) receive(m whatsapp.Message, agent id.Agent) {
	if m.Content.NumberChange != nil {
		c.changeNumber(m.Content.NumberChange)
		return
	}
	if !m.Content.WantsAnswer() {
		return
	}
	message := &Message{Author: ByCustomer, Content: &m.Content, State: Received, Wamid: m.ID}
	if quoted := c.byWamid(m.Content.QuotedID); quoted != nil && quoted.State != Deleted {
		message.Quote = plain.Clip(quoted.Text(), maxQuote)
	}
	c.Append(message)
	c.mediaChanged(message, m.Content.Media)
	if m.Echo {
		message.Author, c.By = ByOwner, Actor{Author: ByOwner}
		c.Answer(message.Seq)
		c.TakeOver(Human, "")
		return
	}

	// A phone that WhatsApp withholds this time still holds, unless the customer has a new id.
	if from := m.Customer; from.Phone != "" || from.UserID != c.UserID && c.UserID != "" {
		c.Phone = from.Phone
	}
	c.UserID = cmp.Or(m.Customer.UserID, c.UserID)
	returning := c.Episode.IsZero() || c.Status == Resolved || !c.WindowOpen()
	if written := earlier(m.At, c.Now); written.Add(window).After(c.WindowUntil) {
		c.WindowUntil = written.Add(window)
	}
	if asksToStop(&m.Content) {
		c.OptOut(true, m.At)
	}
	if !c.worthAnswering(&m.Content) {
		return
	}
	c.ask()
	c.By = Actor{Author: ByCustomer}
	c.FollowUps = 0
	if c.Status == Resolved || c.Reason == ReasonNoAgent {
		c.Move(Bot, "")
	}
	if returning || m.Content.Referral != nil {
		c.beginEpisode(agent, m.Content.Referral)
	}
	switch {
	case c.Status != Bot:
	case !agent.IsZero():
		c.Wake()
	default:
		c.Escalate(ReasonNoAgent, "")
	}
}

// amend applies a reaction, an edit or a deletion to the message that it is about.
func (c *Change) amend(m whatsapp.Message) {
	target := c.byWamid(m.Content.TargetID)
	if target == nil {
		c.keepForLater(m.Content)
		return
	}
	own := target.Content != nil && (target.Author == ByOwner) == m.Echo
	switch kind := m.Content.Kind; {
	case kind == whatsapp.KindReaction && !m.Echo:
		target.Reaction = m.Content.Text
	case kind == whatsapp.KindEdit && own && target.State != Deleted:
		target.Content.Text, target.Edited = m.Content.Text, true
	case kind == whatsapp.KindRevoke && own:
		file := target.Content.Media
		target.State, target.Content = Deleted, &whatsapp.Content{Kind: target.Content.Kind}
		c.mediaChanged(target, file)
		c.eraseQuotes(target)
	default:
		return
	}
	target.Amend()
	if open := &c.Work.Turn; m.Content.Kind != whatsapp.KindReaction && !m.Echo && target.Seq > c.AnsweredSeq && !open.ID.IsZero() {
		open.Restarts++ // it is answering words that no longer stand
		c.Wake()
	}
}

const sqlEraseQuotes = `
UPDATE messages SET quote = '' WHERE conversation_id = $1 AND tenant_id = $2 AND seq > $3 AND quote <> '' AND content->>'quoted_id' = $4`

// eraseQuotes keeps a deleted message's words from living on in the replies to it.
func (c *Change) eraseQuotes(deleted *Message) {
	c.Exec(sqlEraseQuotes, c.ID, c.Tenant, deleted.Seq, deleted.Wamid)
	for _, m := range c.Messages {
		if m.Content != nil && m.Content.QuotedID == deleted.Wamid {
			m.Quote = ""
		}
	}
}

func (c *Change) mediaChanged(m *Message, file *whatsapp.Media) {
	if file != nil && c.store.MediaChanged != nil {
		c.store.MediaChanged(c, m)
	}
}

func (c *Change) byWamid(wamid string) *Message {
	for _, m := range c.Messages {
		if wamid != "" && m.Wamid == wamid {
			return m
		}
	}
	return nil
}

func earlier(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// KeepMalformed stores the parts of a signed webhook that could not be read, so
// that acknowledging it loses nothing.
func (s *Store) KeepMalformed(ctx context.Context, route Route, items []whatsapp.Malformed) error {
	return s.Under(ctx, route, db.Step{Write: func(q *db.Queue) error {
		for _, item := range items {
			q.Add(sqlKeepMalformed, route.Tenant, route.Channel, item.Reason, item.Raw)
		}
		return nil
	}})
}

const sqlKeepMalformed db.Bulk = `
INSERT INTO malformed_items (tenant_id, channel_id, reason, raw, digest)
SELECT *, md5(raw)::uuid FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[]) AS s (tenant_id, channel_id, reason, raw)
ON CONFLICT DO NOTHING`

// ForgetReceipts removes the receipts of all tenants that are too old for Meta to
// deliver again, which it does for seven days.
func (s *Store) ForgetReceipts(ctx context.Context) error {
	_, err := s.db.AcrossTenants().Exec(ctx, `
DELETE FROM receipts WHERE created_at < now() - interval '14 days';
DELETE FROM malformed_items WHERE created_at < now() - interval '14 days'`)
	return err
}
