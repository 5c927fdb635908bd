// Package live streams a tenant's events to whoever is watching, on any replica.
//
// An event is saved with its change and numbered once it is committed. A tenant's
// positions therefore have no gaps, and a gap always means that something was missed.
package live

import (
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const sqlPublish db.Bulk = `
INSERT INTO live_events (tenant_id, type, data)
SELECT s.tenant_id, s.type, s.data
FROM unnest($1::uuid[], $2::text[], $3::text[]) WITH ORDINALITY AS s (tenant_id, type, data, n)
JOIN audiences a ON a.tenant_id = s.tenant_id AND a.live_until > now()
ORDER BY s.n`

// Publish saves an event with any step, if someone is watching the tenant.
// Within a conversation's change, [inbox.Change.Emit] is cheaper.
func Publish(q *db.Queue, tenant id.Tenant, kind string, data any) {
	q.Add(sqlPublish, tenant, kind, db.JSON{Value: data})
}

// PublishChange is an [inbox.Publisher].
func PublishChange(c *inbox.Change, events []inbox.Event) {
	if !c.Audience.Live {
		return
	}
	for _, event := range events {
		Publish(c.Queue, c.Tenant, event.Type, event.Data)
	}
}
