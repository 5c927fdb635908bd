package inbox

import (
	"context"
	"errors"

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

// Persist is Share for a worker, which has nobody to report to: it outlasts a database that is away.
func (s *Store) Persist(ctx context.Context, ref Ref, fn func(*Change) error, needs ...Need) error {
	for {
		if err := s.Share(ctx, ref, fn, needs...); !db.Unavailable(err) || ctx.Err() != nil {
			return err
		}
	}
}
