// Package privacy exports and erases what Prosa holds of a contact or of a tenant, and
// removes messages and traces that are older than a tenant keeps them.
//
// It is the one package that reads and deletes other features' rows: [tables] says what
// becomes of each. All that grows is done in batches, a short transaction each.
package privacy

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/media"
)

const (
	// Interval is how often [Service.Purge] and [Service.Expire] should run.
	Interval = time.Minute
	// shift is how long each of those works before it leaves the rest to its next run.
	shift = 50 * time.Second
	// connections is how many of the pool's this package uses at once, however many exports run.
	connections = 2
)

// Service exports, erases and expires.
type Service struct {
	db    *db.DB
	inbox *inbox.Store
	media *media.Store
	slots *semaphore.Weighted
}

// NewService returns a Service.
func NewService(database *db.DB, inbox *inbox.Store, media *media.Store) *Service {
	return &Service{db: database, inbox: inbox, media: media, slots: semaphore.NewWeighted(connections)}
}

// batch runs one step of a long job.
func (s *Service) batch(ctx context.Context, step db.Step) error {
	return s.inSlot(ctx, func() error { return s.db.Run(ctx, step) })
}

func (s *Service) inSlot(ctx context.Context, use func() error) error {
	if err := s.slots.Acquire(ctx, 1); err != nil {
		return err
	}
	defer s.slots.Release(1)
	return use()
}

// rest waits for as long as a deletion took, which leaves the database half its time at least.
func rest(began time.Time) { time.Sleep(time.Since(began)) }

// within does as much of a job that can be resumed as fits in a time.
func within(ctx context.Context, limit time.Duration, job func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if err := job(ctx); !errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return err
	}
	return nil
}

// anyID is the id of an object of any kind.
type anyID = id.Of[any]
