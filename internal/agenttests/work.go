package agenttests

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

const (
	lookEvery = time.Second
	// lease is how long a killed worker keeps others from a test. A live one renews it every lookEvery.
	lease = 6 * time.Second
	// A tenant's tests share its provider's rate limit with its customers, so few run at once on all workers together.
	perTenant = 4
	perWorker = 16
	// maxAttempts stops a test that brings down every worker that takes it.
	maxAttempts = 5
)

// errFenced means that a test was cancelled, erased or taken by another worker.
var errFenced = errors.New("the test is no longer this worker's")

// claim is a worker's hold on one test of a run.
type claim struct {
	tenant  id.Tenant
	run     id.TestRun
	test    id.Test
	attempt int
}

// Work plays queued tests until ctx ends. Any number of workers may run it. A test
// has no side effects, so one whose worker stopped is simply played again.
func (s *Service) Work(ctx context.Context) {
	var playing sync.WaitGroup
	defer playing.Wait()
	ended := make(chan struct{}, perWorker)
	for busy := 0; ctx.Err() == nil; {
		if busy < perWorker {
			c, err := s.claim(ctx)
			if err == nil && c.attempt > 0 {
				busy++
				playing.Go(func() {
					s.serve(ctx, c)
					ended <- struct{}{}
				})
				continue
			}
			if err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "cannot look for tests to play", "error", err)
			}
		}
		select {
		case <-ended:
			busy--
		case <-time.After(lookEvery):
		case <-ctx.Done():
		}
	}
}

const (
	// Claims take turns, so that each counts those before it.
	sqlTakeTurn = `SELECT pg_advisory_xact_lock(hashtextextended('agent tests', 0)) WHERE EXISTS (SELECT FROM test_results WHERE ` + sqlIsOpen + `)`
	// The tenant with the fewest tests under way goes first.
	sqlClaim = `
WITH busy AS (SELECT tenant_id, count(*) FROM test_results WHERE state = 'running' AND leased_until > now() GROUP BY 1),
     next AS (SELECT tenant_id, run_id, test_id FROM test_results LEFT JOIN busy USING (tenant_id)
              WHERE ` + sqlIsOpen + ` AND (leased_until > now()) IS NOT TRUE AND coalesce(busy.count, 0) < $2
              ORDER BY coalesce(busy.count, 0), run_id, test_id LIMIT 1)
UPDATE test_results SET state = 'running', attempts = attempts + 1, leased_until = now() + $1::interval
WHERE (tenant_id, run_id, test_id) = (SELECT * FROM next) AND ` + sqlIsOpen + `
RETURNING tenant_id, run_id, test_id, attempts`
)

// claim gives the zero claim when nothing is due.
func (s *Service) claim(ctx context.Context) (c claim, err error) {
	var batch pgx.Batch // which is one transaction
	batch.Queue(sqlTakeTurn)
	batch.Queue(sqlClaim, lease, perTenant).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, []any{&c.tenant, &c.run, &c.test, &c.attempt}, func() error { return nil })
		return err
	})
	err = s.DB.AcrossTenants().SendBatch(ctx, &batch).Close()
	return c, err
}

// serve plays a claimed test, and renews the lease meanwhile. After a fault of ours the lease lapses.
func (s *Service) serve(ctx context.Context, c claim) {
	playing, stop := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	defer renewing.Wait()
	defer stop()
	renewing.Go(func() {
		for playing.Err() == nil {
			select {
			case <-playing.Done():
			case <-time.After(lookEvery):
				if errors.Is(s.set(ctx, c, `leased_until = now() + $5::interval`, lease), errFenced) {
					stop()
				}
			}
		}
	})
	err := safe.Call(func() error {
		verdict, traces, err := s.attempt(playing, c)
		if err != nil {
			return err
		}
		return s.set(playing, c, `state = $5, verdict = $6::text::json, traces = $7::text::json`, verdict.state(), db.JSON{Value: verdict}, db.JSON{Value: traces})
	})
	if err != nil && playing.Err() == nil && !errors.Is(err, errFenced) {
		slog.ErrorContext(ctx, "a test will be played again", "run", c.run, "test", c.test, "error", err)
	}
}

func (s *Service) attempt(ctx context.Context, c claim) (Verdict, []turns.Trace, error) {
	if c.attempt > maxAttempts {
		return Verdict{Error: "The test broke down repeatedly. The worker's log has the cause."}, nil, nil
	}
	var (
		config agents.Config
		draft  bool
	)
	test, err := s.Get(ctx, c.tenant, c.test)
	if err == nil {
		err = s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error {
			return tx.QueryRow(ctx, `SELECT config, draft FROM test_runs WHERE tenant_id = $1 AND id = $2`, c.tenant, c.run).Scan(db.JSON{Value: &config}, &draft)
		})
	}
	if err != nil {
		return Verdict{}, nil, err
	}
	stage, err := s.Simulator.Stage(ctx, c.tenant, id.New[id.Simulation](), test.Contact, func(tenant tenants.Tenant) (*agents.Agent, error) {
		return s.Simulator.Loader.LoadConfig(ctx, tenant, config, draft)
	})
	if _, gone := errors.AsType[*fault.Error](err); gone {
		return Verdict{Error: "The agent could not be loaded: " + err.Error()}, nil, nil
	} else if err != nil {
		return Verdict{}, nil, err
	}
	if err := stage.Halt.Err(); err != nil {
		return Verdict{Error: "The test was not played: " + err.Error()}, nil, nil
	}
	return play(ctx, stage, test.Spec)
}

// set changes a claimed result. Its parameters start at $5.
func (s *Service) set(ctx context.Context, c claim, assignments string, args ...any) error {
	return s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error {
		done, err := tx.Exec(ctx, `UPDATE test_results SET `+assignments+` WHERE tenant_id = $1 AND run_id = $2 AND test_id = $3 AND attempts = $4 AND state = 'running'`,
			append([]any{c.tenant, c.run, c.test, c.attempt}, args...)...)
		if err == nil && done.RowsAffected() == 0 {
			return errFenced
		}
		return err
	})
}
