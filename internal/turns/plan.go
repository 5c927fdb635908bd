package turns

import (
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/tenants"
)

const (
	// Someone who keeps typing is still answered, with a reply that has been dropped maxRestarts times.
	maxRestarts = 3
	// maxRecoveries stops a turn that brings down every worker that takes it.
	maxRecoveries = 10
)

// Reasons for which a turn fails before the engine can say why.
const (
	ReasonSettings = "settings"
	ReasonInternal = "internal"
)

var brokeDown = agents.Failure{Reason: ReasonInternal, Detail: "The turn broke down repeatedly. The worker's log has the cause."}

// Run is one go at a conversation's open turn.
type Run struct {
	turn    inbox.OpenTurn
	setup   *Setup
	want    Want
	contact id.Contact
	now     time.Time
	// early is nil unless it began inside the burst window.
	early *earlyStart

	answered, seen int
	// optional means that it answers only a follow-up, so silence is an answer too.
	optional bool
	// abandon means that the turn is only to be closed, with failure if that is set.
	abandon bool
	failure *agents.Failure

	// waiting is read only if hasRequests.
	hasRequests bool
	waiting     approvals.Waiting

	outcome agents.Outcome
	err     error
}

const sqlBegin db.Bulk = `
INSERT INTO turns (id, tenant_id, conversation_id, agent_id, first_seq, episode_id, mode, agent_version)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::uuid[], $5::int[], $6::uuid[], $7::text[], $8::int[]) ON CONFLICT DO NOTHING`

func begin(c *inbox.Change, turn inbox.OpenTurn, agent *agents.Agent) {
	c.Add(sqlBegin, turn.ID, c.Tenant, c.ID, agent.ID, turn.Seq, c.Episode, agent.Variant.Mode, agent.Version)
}

// Plan begins or resumes a turn if one is due and admit allows it. It says when to look again:
// when a turn will be due, or when to [Run.Release] the run.
func Plan(c *inbox.Change, setup *Setup, admit func() bool) (run *Run, wait time.Time) {
	var early time.Duration
	open := &c.Work.Turn
	failure := obstacle(c, setup)
	abandon := !open.ID.IsZero() && (open.Interrupted || failure != nil)
	if !abandon {
		if open.ID.IsZero() && (c.Status != inbox.Bot || !c.Unanswered()) {
			return nil, time.Time{}
		}
		if failure != nil {
			c.Escalate(failure.Reason, failure.Detail)
			return nil, time.Time{}
		}
		if early = windowLeft(c, setup); early > 0 && (open.Early >= maxEarly || open.Restarts >= maxRestarts) {
			return nil, c.Now.Add(early)
		}
		if !admit() {
			return nil, time.Time{}
		}
	}
	if open.ID.IsZero() {
		if !c.Paced() {
			c.Escalate(inbox.ReasonLoop, "The messages come too fast or too alike to be a person's.")
			return nil, time.Time{}
		}
		*open = inbox.OpenTurn{ID: id.New[id.Turn](), Seq: c.LastSeq, Versions: setup.Agent.Versions}
		begin(c, *open, setup.Agent)
	}
	run = &Run{turn: *open, setup: setup, want: Wanted(c), hasRequests: c.HasRequests, contact: c.Contact, now: c.Now,
		answered: c.AnsweredSeq, seen: c.LastSeq, optional: c.FollowUps > 0, abandon: abandon, failure: failure}
	if early > 0 {
		open.Early++
		run.early = startEarly(early)
	}
	return run, run.HeldUntil(c)
}

// obstacle says why the agent cannot answer, if it cannot.
func obstacle(c *inbox.Change, setup *Setup) *agents.Failure {
	switch {
	case c.Halt != "":
		return &agents.Failure{Reason: string(c.Halt)}
	case setup.Problem != nil:
		return &agents.Failure{Reason: ReasonSettings, Detail: setup.Problem.Error()}
	case setup.Agent == nil:
		return &agents.Failure{Reason: inbox.ReasonNoAgent}
	case !c.WindowOpen():
		return &agents.Failure{Reason: inbox.ReasonWindowClosed, Detail: "The customer wrote more than 24 hours ago, so only a template can reach them."}
	case c.Work.Turn.Recoveries > maxRecoveries:
		return &brokeDown
	}
	return nil
}

// Superseded reports whether the run should stop, for a person, a suspension, or a newer or edited message.
func (r *Run) Superseded(c *inbox.Change) bool {
	open := &c.Work.Turn
	return open.Interrupted || c.Halt == tenants.Suspended || r.turn.Restarts < maxRestarts && (c.AskedSeq > r.seen || open.Restarts > r.turn.Restarts)
}
