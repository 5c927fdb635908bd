package agenttests

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/turns"
)

// keptRuns is how many runs an agent keeps, and so how many may be under way.
const keptRuns = 20

// The states of a test in a run. A run is Running, or else as its worst test.
const (
	Queued    = "queued"
	Running   = "running"
	Passed    = "passed"
	Failed    = "failed"
	Errored   = "errored"
	Cancelled = "cancelled"
)

// RunInput asks for a run.
type RunInput struct {
	Draft   bool      `json:"draft,omitzero" doc:"Tests the agent's draft. By default, the live version."`
	TestIDs []id.Test `json:"test_ids,omitzero" maxItems:"500" doc:"By default, all of the agent's."`
}

// Run is some tests played against an agent as it was when they were asked for.
type Run struct {
	ID        id.TestRun `json:"id"`
	AgentID   id.Agent   `json:"agent_id"`
	Version   int        `json:"version"`
	Draft     bool       `json:"draft" doc:"The draft's changes were laid over that version."`
	Author    string     `json:"author"`
	State     string     `json:"state" enum:"running,passed,failed,cancelled"`
	Total     int        `json:"total"`
	Done      int        `json:"done"`
	Passed    int        `json:"passed"`
	CreatedAt time.Time  `json:"created_at"`
	Results   []Outcome  `json:"results,omitzero"`
}

// Outcome is how one test stands in a run.
type Outcome struct {
	TestID id.Test `json:"test_id"`
	Name   string  `json:"name"`
	State  string  `json:"state" enum:"queued,running,passed,failed,errored,cancelled"`
	Verdict
}

// Report is an Outcome with its story.
type Report struct {
	Outcome
	Traces []turns.Trace `json:"traces" nullable:"false" doc:"One for each turn that was played. The last and the first to fail have their prompt."`
}

const (
	sqlIsOpen    = `state IN ('queued', 'running')`
	sqlInsertRun = `INSERT INTO test_runs (tenant_id, id, agent_id, config, version, draft, author) VALUES ($1, $2, $3, $4::text::json, $5, $6, $7)`
	sqlQueue     = `
INSERT INTO test_results (tenant_id, run_id, test_id)
SELECT $1, $2, id FROM agent_tests WHERE tenant_id = $1 AND agent_id = $3 AND (id = ANY ($4::uuid[]) OR coalesce(cardinality($4), 0) = 0) FOR KEY SHARE`
	sqlPushOut = `
WITH old AS (DELETE FROM test_runs WHERE tenant_id = $1 AND id IN (SELECT id FROM test_runs WHERE tenant_id = $1 AND agent_id = $2 ORDER BY id DESC OFFSET $3) RETURNING id)
SELECT EXISTS (SELECT FROM test_results WHERE tenant_id = $1 AND run_id IN (SELECT id FROM old) AND ` + sqlIsOpen + `)`
)

// Start queues a run for the workers.
func (s *Service) Start(ctx context.Context, tenant id.Tenant, agent id.Agent, in RunInput) (Run, error) {
	config, err := s.subject(ctx, tenant, agent, in.Draft)
	if err != nil {
		return Run{}, err
	}
	run, wanted := id.New[id.TestRun](), map[id.Test]bool{}
	for _, test := range in.TestIDs {
		wanted[test] = true
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := findAgent(ctx, tx, tenant, agent, true); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, sqlInsertRun, tenant, run, agent, db.JSON{Value: config}, config.Version, in.Draft, agents.Author(ctx)); err != nil {
			return err
		}
		switch queued, err := tx.Exec(ctx, sqlQueue, tenant, run, agent, in.TestIDs); {
		case err != nil:
			return err
		case queued.RowsAffected() < int64(len(wanted)):
			return fault.Invalid("test_ids", "not all are tests of this agent")
		case queued.RowsAffected() == 0:
			return fault.Conflict("the agent has no tests; save a conversation as one first")
		}
		var busy bool
		if err := tx.QueryRow(ctx, sqlPushOut, tenant, agent, keptRuns).Scan(&busy); err != nil || !busy {
			return err
		}
		return fault.Conflict("the oldest of this agent's %d runs is still under way; wait for it or cancel it", keptRuns)
	})
	if err != nil {
		return Run{}, err
	}
	return s.Run(ctx, tenant, run)
}

func (s *Service) subject(ctx context.Context, tenant id.Tenant, agent id.Agent, useDraft bool) (agents.Config, error) {
	if !useDraft {
		return s.Versions.Agents.Get(ctx, tenant, agent)
	}
	draft, err := s.Versions.Draft(ctx, tenant, agent)
	switch {
	case err != nil:
	case len(draft.Changed) == 0:
		err = fault.Conflict("the agent has no draft")
	case draft.Problem != "":
		err = fault.Conflict("%s", draft.Problem)
	}
	return draft.Agent, err
}

const sqlRuns = `
SELECT id, agent_id, version, draft, author, created_at, counted.* FROM test_runs r, LATERAL (
    SELECT CASE WHEN bool_or(` + sqlIsOpen + `) THEN 'running' WHEN bool_or(state IN ('failed', 'errored')) THEN 'failed'
                WHEN bool_and(state = 'passed') THEN 'passed' ELSE 'cancelled' END,
           count(*), count(*) FILTER (WHERE NOT ` + sqlIsOpen + `), count(*) FILTER (WHERE state = 'passed')
    FROM test_results WHERE tenant_id = r.tenant_id AND run_id = r.id) counted
WHERE tenant_id = $1 AND `

func scanRun(row pgx.CollectableRow) (r Run, err error) {
	err = row.Scan(&r.ID, &r.AgentID, &r.Version, &r.Draft, &r.Author, &r.CreatedAt, &r.State, &r.Total, &r.Done, &r.Passed)
	return r, err
}

// Runs lists an agent's runs without their results, the newest first.
func (s *Service) Runs(ctx context.Context, tenant id.Tenant, agent id.Agent, page db.Page) (list db.List[Run], err error) {
	var before id.TestRun
	if err := page.After(&before); err != nil {
		return list, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := findAgent(ctx, tx, tenant, agent, false); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlRuns+`agent_id = $2 AND ($3::uuid IS NULL OR id < $3) ORDER BY id DESC LIMIT $4`, tenant, agent, before, page.Fetch())
		found, err := pgx.CollectRows(rows, scanRun)
		list = db.NewList(found, page, func(r Run) id.TestRun { return r.ID })
		return err
	})
	return list, err
}

const fromResults = ` FROM test_results r JOIN agent_tests t ON t.tenant_id = r.tenant_id AND t.id = r.test_id WHERE r.tenant_id = $1 AND run_id = $2`

// Run returns a run with its results, which are at least as far along as its counts.
func (s *Service) Run(ctx context.Context, tenant id.Tenant, run id.TestRun) (r Run, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlRuns+`id = $2`, tenant, run)
		if r, err = pgx.CollectExactlyOneRow(rows, scanRun); err != nil {
			return err
		}
		rows, _ = tx.Query(ctx, `SELECT test_id, name, state, verdict`+fromResults+` ORDER BY test_id`, tenant, run)
		r.Results, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (o Outcome, err error) {
			err = row.Scan(&o.TestID, &o.Name, &o.State, db.JSON{Value: &o.Verdict})
			return o, err
		})
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return r, fault.NotFound("test run")
	}
	return r, err
}

// Report returns one test's result in a run, with its traces.
func (s *Service) Report(ctx context.Context, tenant id.Tenant, run id.TestRun, test id.Test) (r Report, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT test_id, name, state, verdict, traces`+fromResults+` AND test_id = $3`, tenant, run, test).
			Scan(&r.TestID, &r.Name, &r.State, db.JSON{Value: &r.Verdict}, db.JSON{Value: &r.Traces})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return r, fault.NotFound("test result")
	} else if err != nil {
		return r, err
	}
	prices, err := s.Simulator.Reports.Prices(ctx, tenant)
	for i := range r.Traces {
		r.Traces[i].Price(prices)
	}
	return r, err
}

// Cancel stops the tests of a run that have not ended.
func (s *Service) Cancel(ctx context.Context, tenant id.Tenant, run id.TestRun) (Run, error) {
	err := s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE test_results SET state = 'cancelled' WHERE tenant_id = $1 AND run_id = $2 AND `+sqlIsOpen, tenant, run)
		return err
	})
	if err != nil {
		return Run{}, err
	}
	return s.Run(ctx, tenant, run)
}
