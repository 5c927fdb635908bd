// Package webhooks tells a tenant's own systems what happened, as Standard Webhooks.
// A delivery is saved in the commit of the change that it reports, and is made at least once.
package webhooks

import (
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// EventConversionCreated reports a conversion.
const EventConversionCreated = "conversion.created"

// eventTypes are all that an endpoint can get. Any other is the panel's own.
var eventTypes = []string{inbox.EventMessageCreated, inbox.EventMessageUpdated, inbox.EventConversationUpdated, EventConversionCreated,
	EventAlertOpened, EventAlertClosed}

// Event is something to tell a tenant's endpoints.
type Event struct {
	// ID is the webhook-id. An endpoint's log is in its order, so it should come
	// from [id.New], as in id.Event(conversion.ID).
	ID   id.Event
	Type string
	At   time.Time
	Data any
}

func (e Event) payload() db.JSON {
	return db.JSON{Value: struct {
		ID        id.Event `json:"id"`
		Type      string   `json:"type"`
		Timestamp string   `json:"timestamp"`
		Data      any      `json:"data"`
	}{e.ID, e.Type, e.At.UTC().Format("2006-01-02T15:04:05.000000Z"), e.Data}} // of one width, to sort as text
}

const sqlPublish db.Bulk = `
INSERT INTO webhook_deliveries (endpoint_id, tenant_id, event_id, type, payload)
SELECT e.id, s.tenant_id, s.event_id, s.type, s.payload
FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[]) AS s (tenant_id, event_id, type, payload)
JOIN webhook_endpoints e ON e.tenant_id = s.tenant_id AND e.enabled AND s.type = ANY (e.events)
ON CONFLICT DO NOTHING`

// Publish queues an event, with any step, for each of the tenant's endpoints that
// wants its type. Publishing an ID again does nothing while the log remembers it.
func Publish(q *db.Queue, tenant id.Tenant, event Event) {
	q.Add(sqlPublish, tenant, event.ID, event.Type, event.payload())
}

// PublishChange is an [inbox.Publisher]. Events carry the change's time, which is
// read under the conversation's lock and so puts them in order.
func PublishChange(c *inbox.Change, events []inbox.Event) {
	if !c.Audience.Webhooks {
		return
	}
	for _, event := range events {
		if about, ok := event.Data.(inbox.MessageEvent); ok && about.Message.Author == inbox.BySystem {
			continue
		}
		if slices.Contains(eventTypes, event.Type) {
			Publish(c.Queue, c.Tenant, Event{ID: id.New[id.Event](), Type: event.Type, At: c.Now, Data: event.Data})
		}
	}
}
