package turns

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Runner runs turns.
type Runner struct {
	DB     *db.DB
	Inbox  *inbox.Store
	Setups *Setups
	Graph  *whatsapp.Client
}

// Do takes a Run as far as it goes. Pass it to End afterwards. When wanted ends, the
// model is cut short but running tools are not.
func (r *Runner) Do(ctx, wanted context.Context, lease inbox.Lease, run *Run) {
	run.err = safe.Call(func() error {
		turn, asked, err := r.read(ctx, lease.Ref, run)
		if err != nil {
			return err
		}
		// The customer may have deleted all that they had asked.
		if run.abandon || !slices.ContainsFunc(turn.Messages, func(m agents.Message) bool { return m.Role == models.User && m.Seq > run.answered }) {
			run.outcome = agents.Abandon(turn, run.failure)
			return nil
		}
		turn.Context.Agent, turn.Pix = run.setup.Agent.ID, run.setup.Channel.Pix
		turn.Journal = &journal{Runner: r, lease: lease, run: run, revision: run.setup.Revision}
		if asked != "" && !run.optional {
			defer r.showTyping(wanted, run.setup.Channel.Number, asked)()
		}
		run.outcome, err = run.setup.Agent.Run(ctx, wanted, turn)
		// Markdown that renders as nothing goes as it was written.
		run.outcome.Reply = cmp.Or(strings.TrimSpace(whatsapp.Format(run.outcome.Reply)), run.outcome.Reply)
		return err
	})
	if run.broke() && !errors.Is(run.err, inbox.ErrNotLeased) && !fault.Is(run.err, fault.KindNotFound) && ctx.Err() == nil {
		slog.ErrorContext(ctx, "a turn broke down", "conversation", lease.ID, "turn", run.turn.ID, "error", run.err)
	}
}

func (r *Run) broke() bool { return r.err != nil && !errors.Is(r.err, agents.ErrSuperseded) }

// journal saves a run's entries for as long as it holds the lease.
type journal struct {
	*Runner
	lease inbox.Lease
	run   *Run
	// revision is that of the agent in use.
	revision int64
}

func (j *journal) Claim(ctx context.Context, entries ...agents.Entry) error {
	return j.write(ctx, entries, func(c *inbox.Change) error {
		if j.run.Superseded(c) {
			return agents.ErrSuperseded
		}
		if c.Revision > j.revision {
			return agents.ErrStale
		}
		return nil
	})
}

func (j *journal) Record(ctx context.Context, entries ...agents.Entry) error {
	return j.write(ctx, entries, func(*inbox.Change) error { return nil })
}

func (j *journal) write(ctx context.Context, entries []agents.Entry, allowed func(*inbox.Change) error) error {
	return j.Inbox.Persist(ctx, j.lease.Ref, func(c *inbox.Change) error {
		if !j.lease.Holds(c) {
			return inbox.ErrNotLeased
		}
		if err := allowed(c); err != nil {
			return err
		}
		saveEntries(c, entries)
		return nil
	})
}

func (j *journal) Reload(ctx context.Context) (*agents.Agent, error) {
	var revision int64
	err := j.Inbox.Persist(ctx, j.lease.Ref, func(c *inbox.Change) error {
		revision = c.Revision
		return nil
	})
	if err != nil {
		return nil, err
	}
	setup, err := j.Setups.Get(ctx, j.lease.Tenant, j.run.channel, revision)
	if err != nil {
		return nil, err
	}
	if setup.Agent == nil || setup.Agent.ID != j.run.setup.Agent.ID {
		return nil, agents.ErrSuperseded
	}
	j.revision = setup.Revision
	return setup.Agent, nil
}

// An entry may come twice, when a commit's outcome was unknown.
const sqlSaveEntry db.Bulk = `
INSERT INTO journal (conversation_id, tenant_id, turn_id, n, seen_seq, remembered, entry, detail)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::int[], $5::int[], $6::bool[], $7::text[]::json[], $8::text[]::json[])
ON CONFLICT DO NOTHING`

func saveEntries(c *inbox.Change, entries []agents.Entry) {
	for i := range entries {
		entry := &entries[i]
		c.Add(sqlSaveEntry, c.ID, c.Tenant, entry.Turn, entry.N, entry.Seen, entry.Remembered(), db.JSON{Value: entry}, db.JSON{Value: entry.Detail})
	}
}
