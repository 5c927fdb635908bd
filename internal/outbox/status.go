package outbox

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// callback is what a send carries in biz_opaque_callback_data, and its statuses bring back.
type callback struct {
	conversation       id.Conversation
	seq, part, attempt int
}

func (c callback) String() string {
	return fmt.Sprintf("%s/%d/%d/%d", c.conversation, c.seq, c.part, c.attempt)
}

func parseCallback(data string) (c callback, ok bool) {
	fields := strings.SplitN(data, "/", 4)
	if len(fields) != 4 || c.conversation.UnmarshalText([]byte(fields[0])) != nil {
		return c, false
	}
	for i, into := range []*int{&c.seq, &c.part, &c.attempt} {
		n, err := strconv.ParseInt(fields[i+1], 10, 32)
		if err != nil {
			return c, false
		}
		*into = int(n)
	}
	return c, true
}

// Track applies a status webhook. One about a message that we did not send changes nothing.
func Track(ctx context.Context, store *inbox.Store, route inbox.Route, status whatsapp.Status) error {
	about, ok := parseCallback(status.CallbackData)
	if !ok {
		return nil
	}
	err := store.Share(ctx, inbox.Ref{Tenant: route.Tenant, ID: about.conversation}, func(c *inbox.Change) error {
		if c.Revision != route.Revision {
			return inbox.ErrStaleRoute
		}
		for _, m := range c.Messages {
			if c.Channel == route.Channel && m.Part == about.part && m.Element != nil && m.Attempts > 0 {
				was := billed(m)
				if track(c, m, about.attempt, status); billed(m) && !was {
					recordFee(c, m, route.Agent)
				}
				break
			}
		}
		return nil
	}, inbox.At(about.seq))
	if fault.Is(err, fault.KindNotFound) { // erased, unless the number has moved to another tenant
		return store.Under(ctx, route, db.Step{})
	}
	return err
}

// billed reports whether Meta charges for m, which it does on delivery.
func billed(m *inbox.Message) bool {
	return m.Pricing != "" && m.Pricing != "free" && (m.State == inbox.Delivered || m.State == inbox.Read)
}

const sqlRecordFee db.Bulk = `
INSERT INTO usage (tenant_id, agent_id, episode_id, category) SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::text[])`

func recordFee(c *inbox.Change, m *inbox.Message, agent id.Agent) {
	if m.Author != inbox.ByAgent {
		agent = id.Agent{}
	}
	var episode id.Episode
	if m.CreatedAt.Before(c.WindowUntil) { // a later template is no part of that visit
		episode = c.Episode
	}
	c.Add(sqlRecordFee, c.Tenant, agent, episode, db.Text(m.Pricing))
}

// track only moves forward, since statuses come in any order and more than once.
func track(c *inbox.Change, m *inbox.Message, attempt int, status whatsapp.Status) {
	before := m.State
	reach := func(state inbox.State) {
		m.Delivery = inbox.Delivery{State: state, Wamid: status.MessageID, Attempts: m.Attempts, Pricing: m.Pricing}
	}
	switch arrived := before == inbox.Delivered || before == inbox.Read; {
	case status.State == whatsapp.StateRead:
		reach(inbox.Read)
	case arrived:
	case status.State == whatsapp.StateDelivered:
		reach(inbox.Delivered)
	// A wamid that we know is of a send already counted, which may have failed since.
	case status.State == whatsapp.StateSent && status.MessageID != m.Wamid:
		reach(inbox.Sent)
	case status.State == whatsapp.StateFailed && attempt == m.Attempts && (before == inbox.Sent || before == inbox.Unconfirmed):
		m.Wamid = status.MessageID
		refused(c, m, status.Error)
	}
	if status.Pricing != nil && m.Pricing == "" {
		m.Pricing = "free"
		if status.Pricing.Billable {
			m.Pricing = status.Pricing.Category
		}
	}
	if m.State != before && c.Work.UnsentSeq > 0 && m.Seq >= c.Work.UnsentSeq {
		c.Wake()
	}
}
