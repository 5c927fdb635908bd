package inbox

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// ErrNotLeased means that another worker has the conversation, or that it needs none.
var ErrNotLeased = errors.New("the conversation is not this worker's")

// Lease is one worker's hold on a conversation. It lasts while the worker is alive.
type Lease struct {
	Ref
	Worker id.Worker
	Fence  int64
}

// Holds reports whether the lease is still the conversation's.
func (l Lease) Holds(c *Change) bool { return c.Work.Worker == l.Worker && c.Work.Fence == l.Fence }

// Take makes the lease the conversation's, if there is work and no other live worker has it.
// A worker must hold only one lease on a conversation at a time.
func (l Lease) Take(c *Change) bool {
	switch {
	case l.Holds(c):
		return true
	case c.Work.DueAt.IsZero(), c.Leased && c.Work.Worker != l.Worker:
		return false
	case !c.Work.Worker.IsZero() && !c.Work.Turn.ID.IsZero():
		c.Work.Turn.Recoveries++
	}
	// While it is held the work is due, so that the sweep finds it if the worker dies.
	c.Work.Worker, c.Work.Fence, c.Work.DueAt = l.Worker, l.Fence, earlier(c.Work.DueAt, c.Now)
	return true
}

// WakePrefix and a worker's id name the channel on which it hears the ids of
// conversations that were woken while it had their turn under way.
const WakePrefix = "prosa "

const sqlTellHolder db.Bulk = `SELECT pg_notify(channel, conversation::text) FROM unnest($1::text[], $2::uuid[]) AS s (channel, conversation)`

// alert has a worker look at a conversation that was woken. One that holds it
// with no turn open is told nothing: it looks again before it lets go.
func (c *Change) alert() {
	switch {
	case !c.woken:
	case c.Work.Worker.IsZero():
		c.Give(c.store.jobs, c.Ref)
	case !c.Work.Turn.ID.IsZero():
		c.Add(sqlTellHolder, WakePrefix+c.Work.Worker.String(), c.ID)
	}
}

const sqlFence db.Bulk = `
SELECT s.n, w.worker_id, w.fence FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (id, tenant_id, n),
LATERAL (SELECT worker_id, fence FROM work WHERE conversation_id = s.id AND tenant_id = s.tenant_id FOR KEY SHARE) w`

// Fenced commits statements that need nothing of the conversation but that the lease still holds.
func (s *Store) Fenced(ctx context.Context, lease Lease, write func(*db.Queue)) error {
	var current Lease
	return s.persist(ctx, db.Step{
		Tenant: lease.Tenant,
		Lock:   lease.ID.Lock(),
		Read: func(q *db.Queue) {
			current = Lease{Ref: lease.Ref}
			q.Ask(sqlFence, func(row pgx.Rows) error { return row.Scan(nil, &current.Worker, &current.Fence) }, lease.ID, lease.Tenant)
		},
		Write: func(q *db.Queue) error {
			if current != lease {
				return ErrNotLeased
			}
			write(q)
			return nil
		},
	})
}

// Persist is Share for a worker, which has nobody to report to: it outlasts a database that is away.
func (s *Store) Persist(ctx context.Context, ref Ref, fn func(*Change) error, needs ...Need) error {
	return s.persist(ctx, s.step(ref, fn, needs))
}

func (s *Store) persist(ctx context.Context, step db.Step) error {
	for {
		if err := s.db.Share(ctx, step); !db.Unavailable(err) || ctx.Err() != nil {
			return err
		}
	}
}
