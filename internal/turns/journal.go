package turns

import (
	"context"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/inbox"
)

// journal saves a run's entries for as long as it holds the lease.
type journal struct {
	*Runner
	lease inbox.Lease
	run   *Run
	// wanted ends when the run is overtaken.
	wanted context.Context //nolint:containedctx // a journal lasts for one run
	// aside means that the run is Copilot's: it has no lease, and later turns do not see it.
	aside bool
}

func (j *journal) Claim(ctx context.Context, variant agents.Variant, entries ...agents.Entry) error {
	if !j.run.awaitRelease(j.wanted) {
		return agents.ErrSuperseded
	}
	var (
		use   approvals.Use
		needs []inbox.Need
	)
	for _, entry := range entries {
		if entry.Model != nil && !entry.Model.Approval.IsZero() {
			use.ID, needs = entry.Model.Approval, append(needs, use.Read)
		}
	}
	return j.Inbox.Persist(ctx, j.lease.Ref, func(c *inbox.Change) error {
		switch {
		case !j.aside && !j.lease.Holds(c):
			return inbox.ErrNotLeased
		case !j.aside && j.run.Superseded(c):
			return agents.ErrSuperseded
		case c.Revision > variant.Revision || c.Switches != variant.Switches:
			return agents.ErrStale
		case len(needs) > 0 && !use.Apply(c): // it was denied, or has expired
			return agents.ErrSuperseded
		}
		saveEntries(c.Queue, c.Ref, entries, j.aside)
		return nil
	}, needs...)
}

func (j *journal) Record(ctx context.Context, entries ...agents.Entry) error {
	save := func(q *db.Queue) { saveEntries(q, j.lease.Ref, entries, j.aside) }
	if !j.aside {
		return j.Inbox.Fenced(ctx, j.lease, save)
	}
	return j.Inbox.Persist(ctx, j.lease.Ref, func(c *inbox.Change) error {
		save(c.Queue)
		return nil
	})
}

func (j *journal) Reload(ctx context.Context) (*agents.Agent, error) {
	want := j.run.want
	err := j.Inbox.Persist(ctx, j.lease.Ref, func(c *inbox.Change) error {
		want.Revision, want.Switches = c.Revision, c.Switches
		return nil
	})
	if err != nil {
		return nil, err
	}
	setup, err := j.Setups.Get(ctx, want)
	if err != nil {
		return nil, err
	}
	if setup.Agent == nil || setup.Agent.ID != j.run.setup.Agent.ID {
		return nil, agents.ErrSuperseded
	}
	return j.Setups.pinned(ctx, want, setup, j.run.turn.Versions)
}

// An entry may come twice, when a commit's outcome was unknown.
const sqlSaveEntry db.Bulk = `
INSERT INTO journal (conversation_id, tenant_id, turn_id, n, seen_seq, remembered, entry, detail)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::int[], $5::int[], $6::bool[], $7::text[]::json[], $8::text[]::json[])
ON CONFLICT DO NOTHING`

func saveEntries(q *db.Queue, ref inbox.Ref, entries []agents.Entry, aside bool) {
	for i := range entries {
		entry := &entries[i]
		q.Add(sqlSaveEntry, ref.ID, ref.Tenant, entry.Turn, entry.N, entry.Seen, entry.Remembered() && !aside, db.JSON{Value: entry}, db.JSON{Value: entry.Detail})
	}
}
