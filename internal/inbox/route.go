package inbox

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// ErrStaleRoute means that the tenant's settings have changed since a Route was read.
var ErrStaleRoute = errors.New("the channel's settings have changed")

// Route is the channel that a webhook was verified for. It may come from a cache, so
// nothing is written under it, or dropped for it, before its Revision is checked.
type Route struct {
	Tenant  id.Tenant
	Channel id.Channel
	// Revision is that of the settings that verified the webhook.
	Revision int64
	Agent    id.Agent
	// CopilotAhead asks for a suggestion for each message that is left to people.
	CopilotAhead bool
}

const sqlRevision db.Bulk = `
SELECT s.n, t.revision FROM unnest($1::uuid[]) WITH ORDINALITY AS s (id, n) JOIN tenants t ON t.id = s.id`

// Under shares a step of the route's tenant, or gives ErrStaleRoute and writes nothing.
func (s *Store) Under(ctx context.Context, route Route, step db.Step) error {
	var revision int64
	return s.db.Share(ctx, db.Step{
		Tenant: route.Tenant,
		Lock:   step.Lock,
		Read: func(q *db.Queue) {
			revision = 0
			q.Ask(sqlRevision, func(row pgx.Rows) error { return row.Scan(nil, &revision) }, route.Tenant)
			if step.Read != nil {
				step.Read(q)
			}
		},
		Write: func(q *db.Queue) error {
			if revision != route.Revision {
				return ErrStaleRoute
			}
			if step.Write == nil {
				return nil
			}
			return step.Write(q)
		},
	})
}
