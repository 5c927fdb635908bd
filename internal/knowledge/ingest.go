package knowledge

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/safe"
)

const (
	lookEvery = time.Second
	// claimFor is how long a killed worker keeps others from a source.
	claimFor = 6 * time.Second
	// parallelSteps bounds what a worker spends on knowledge. A tenant gets one of them.
	parallelSteps = 4
)

// errFenced means that a source was replaced, deleted or claimed by another worker.
var errFenced = errors.New("the source is no longer this worker's")

// claim is a worker's hold on a source, for one step: reading it, or embedding some of it.
type claim struct {
	tenant        id.Tenant
	source        SourceID
	fence         int64
	unread        bool
	attempts      int
	url, filename string
	embedded      int
	// percent is how far the reading has come.
	percent atomic.Int32
}

// Ingest reads and embeds the sources that are due, until ctx ends. Any number of workers may run it.
func (s *Store) Ingest(ctx context.Context) {
	var steps sync.WaitGroup
	defer steps.Wait()
	slots, ended := make(chan struct{}, parallelSteps), make(chan struct{}, 1)
	for ctx.Err() == nil {
		if len(slots) < parallelSteps {
			c, err := s.claim(ctx)
			if err == nil {
				slots <- struct{}{}
				steps.Go(func() {
					s.step(ctx, c)
					<-slots
					select {
					case ended <- struct{}{}:
					default:
					}
				})
				continue
			}
			if !errors.Is(err, pgx.ErrNoRows) && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot look for knowledge to read", "error", err)
			}
		}
		select {
		case <-ended:
		case <-time.After(lookEvery):
		case <-ctx.Done():
		}
	}
}

// Tenants are drawn by lot, so one with a thousand files does not hold up the rest. Reading comes before embedding.
const sqlClaim = `
WITH due AS MATERIALIZED (SELECT tenant_id, id, unread, due_at, claimed_until, fence FROM knowledge_sources WHERE due_at <= now()),
     next AS (SELECT DISTINCT ON (tenant_id) id, fence FROM due
              WHERE tenant_id NOT IN (SELECT tenant_id FROM due WHERE claimed_until > now())
              ORDER BY tenant_id, unread DESC, due_at)
UPDATE knowledge_sources s SET claimed_until = now() + $1::interval, fence = s.fence + 1, attempts = attempts + 1
WHERE id = (SELECT id FROM knowledge_sources JOIN next USING (id, fence) ORDER BY random() LIMIT 1 FOR UPDATE OF knowledge_sources SKIP LOCKED)
RETURNING tenant_id, id, fence, unread, attempts, url, filename, embedded`

func (s *Store) claim(ctx context.Context) (*claim, error) {
	c := new(claim)
	return c, s.DB.AcrossTenants().QueryRow(ctx, sqlClaim, claimFor).
		Scan(&c.tenant, &c.source, &c.fence, &c.unread, &c.attempts, &c.url, &c.filename, &c.embedded)
}

// step does the work under a claim, and renews the claim meanwhile. After a fault of ours the claim lapses.
func (s *Store) step(ctx context.Context, c *claim) {
	working, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for working.Err() == nil {
			select {
			case <-working.Done():
			case <-time.After(lookEvery):
				if errors.Is(s.set(ctx, c, `claimed_until = now() + $4::interval, progress = $5::real / 100`, claimFor, c.percent.Load()), errFenced) {
					stop()
				}
			}
		}
	})
	err := safe.Call(func() error {
		if c.unread {
			return s.read(working, c)
		}
		return s.embedSome(working, c)
	})
	cutShort := working.Err() != nil
	stop()
	renewing.Wait()
	switch {
	case ctx.Err() != nil: // a worker that is told to stop does not count against the source
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), lookEvery)
		defer cancel()
		_ = s.set(leaving, c, sqlRestart) // or else the claim lapses
	case err != nil && !cutShort && !errors.Is(err, errFenced):
		slog.ErrorContext(ctx, "a knowledge source will be tried again", "tenant", c.tenant, "source", c.source, "error", err)
	}
}

// sqlRelease ends a claim, so that no late renewal holds the source.
const sqlRelease = `claimed_until = DEFAULT, fence = fence + 1`

// set changes a claimed source, and holds its row until the commit. Its parameters start at $4.
func (c *claim) set(ctx context.Context, tx pgx.Tx, assignments string, args ...any) error {
	done, err := tx.Exec(ctx, `UPDATE knowledge_sources SET `+assignments+` WHERE tenant_id = $1 AND id = $2 AND fence = $3`,
		append([]any{c.tenant, c.source, c.fence}, args...)...)
	if err == nil && done.RowsAffected() == 0 {
		return errFenced
	}
	return err
}

func (s *Store) set(ctx context.Context, c *claim, assignments string, args ...any) error {
	return s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error { return c.set(ctx, tx, assignments, args...) })
}
