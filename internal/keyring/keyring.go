// Package keyring keeps an installation's processes and stored secrets in step with
// PROSA_SECRET_KEY. It refuses a process that could meet a value that it cannot open,
// or seal one that another cannot, and it moves stored secrets to a new key.
package keyring

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"uuid"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/secrets"
)

// AnyKey, among the lost keys, stands for all that the process lacks.
const AnyKey = "any"

// ErrOtherKey refuses a process that could not open what the running ones seal.
var ErrOtherKey = errors.New("lacks the key that running processes seal with")

const (
	announceEvery = 10 * time.Second
	// goneAfter is how long a process that was killed still counts as running.
	goneAfter    = 3 * announceEvery
	stillCounted = "A process that was killed counts as running for 30 seconds"
)

// Ring is one process's keys, and the columns that hold what they seal.
type Ring struct {
	db      *db.DB
	box     *secrets.Box
	columns []Column
	process uuid.UUID
	leave   func()
}

// New returns a Ring that has yet to [Ring.Join].
func New(database *db.DB, box *secrets.Box, columns []Column) *Ring {
	return &Ring{db: database, box: box, columns: columns, process: uuid.New(), leave: func() {}}
}

const sqlAnnounce = `
WITH gone AS (DELETE FROM key_holders WHERE id IN (SELECT id FROM key_holders WHERE id <> $1 AND seen_at < now() - interval '1 day' FOR UPDATE SKIP LOCKED))
INSERT INTO key_holders (id, keys, seen_at) VALUES ($1, $2, now()) ON CONFLICT (id) DO UPDATE SET seen_at = now()`

// Join checks the process's keys against the stored secrets and the running processes,
// and then tells those that start later of them, until [Ring.Leave]. Secrets under
// the lost keys are allowed to stay unreadable.
func (r *Ring) Join(ctx context.Context, lost []string) error {
	err := pgx.BeginFunc(ctx, r.db.AcrossTenants(), func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('prosa'), hashtext('keys'))`); err != nil {
			return fmt.Errorf("wait for other starting processes: %w", err)
		}
		status, err := r.status(ctx, tx)
		if err == nil {
			err = status.refusal(lost)
		}
		if err == nil {
			_, err = tx.Exec(ctx, sqlAnnounce, r.process, r.box.Keys())
		}
		return err
	})
	if err != nil {
		return err
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	left := make(chan struct{})
	r.leave = func() { stop(); <-left }
	go func() {
		defer close(left)
		r.announce(running)
	}()
	return nil
}

// announce ignores failures: whatever else uses the database reports that it is away.
func (r *Ring) announce(ctx context.Context) {
	for ticks := time.Tick(announceEvery); ; {
		select {
		case <-ticks:
			_, _ = r.db.AcrossTenants().Exec(ctx, sqlAnnounce, r.process, r.box.Keys())
		case <-ctx.Done():
			leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
			_, _ = r.db.AcrossTenants().Exec(leaving, `DELETE FROM key_holders WHERE id = $1`, r.process)
			cancel()
			return
		}
	}
}

// Leave tells the other processes that this one has stopped.
func (r *Ring) Leave() { r.leave() }

// Alone fails if any other process is running.
func (r *Ring) Alone(ctx context.Context) error {
	status, err := r.Status(ctx)
	if err == nil && status.Processes > 0 {
		err = fmt.Errorf("stop every process that uses this database first: found %d. %s", status.Processes, stillCounted)
	}
	return err
}

// refusal says why this process must not start, if it must not.
func (s Status) refusal(lost []string) error {
	var given []string
	for _, key := range s.Keys {
		if key.Given {
			given = append(given, key.ID)
		}
	}
	has := strings.Join(given, ", ")
	for _, key := range s.Keys {
		switch {
		case key.Given:
		case key.Secrets > 0 && !slices.Contains(lost, key.ID) && !slices.Contains(lost, AnyKey):
			return fmt.Errorf("PROSA_SECRET_KEY (id %s) lacks the key that sealed %d of this database's secrets (id %s). "+
				"Give that key too, after a comma. If it is lost for good, set PROSA_LOST_KEYS=%[3]s, and tenants will have to give those secrets again",
				has, key.Secrets, key.ID)
		case key.Sealers > 0:
			return fmt.Errorf("PROSA_SECRET_KEY (id %s) %w (id %s). Give that key too, after a comma. %s",
				has, ErrOtherKey, key.ID, stillCounted)
		}
	}
	if first := s.Keys[0]; first.Holders < s.Processes {
		return fmt.Errorf("%d of the running processes could not open what this one would seal: they lack the first key of its PROSA_SECRET_KEY (id %s). "+
			"Give every process the new key in second place before any has it first. %s", s.Processes-first.Holders, first.ID, stillCounted)
	}
	return nil
}
