package turns

import (
	"context"
	"errors"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// Consultation is a turn whose outcome is returned instead of applied.
type Consultation struct {
	Turn id.Turn
	// AskedSeq is the customer's newest message that it saw.
	AskedSeq int
	Outcome  agents.Outcome
	// Entries are all that it did.
	Entries []agents.Entry
}

// Consult has a conversation's Copilot do a task. It takes no lease, and nothing in it
// can send or change the conversation; only its trace is saved.
func (r *Runner) Consult(ctx context.Context, ref inbox.Ref, task string, readOnly bool) (Consultation, error) {
	var state inbox.Change
	if err := r.Inbox.Apply(ctx, ref, func(c *inbox.Change) error { state = *c; return c.Halt.Err() }); err != nil {
		return Consultation{}, err
	}
	want := Want{Tenant: ref.Tenant, Channel: state.Channel,
		Revision: state.Revision, Mode: agents.ModeCopilot, ReadOnly: readOnly, Switches: state.Switches}
	setup, err := r.Setups.Get(ctx, want)
	switch {
	case err != nil:
		return Consultation{}, err
	case setup.Problem != nil:
		return Consultation{}, fault.Conflict("Copilot cannot be loaded: %v", setup.Problem)
	case setup.Agent == nil:
		return Consultation{}, fault.Conflict("the channel has no agent to be its Copilot; set its agent_id or copilot_agent_id")
	}

	run := &Run{turn: inbox.OpenTurn{ID: id.New[id.Turn](), Seq: state.LastSeq, Versions: setup.Agent.Versions}, want: want, setup: setup, contact: state.Contact,
		now: state.Now, answered: state.AnsweredSeq, seen: state.LastSeq}
	turn, _, err := r.read(ctx, ctx, ref, run)
	if err != nil {
		return Consultation{}, err
	}
	turn.Task, turn.Answered, turn.Seen, turn.Pix = task, state.LastSeq, state.LastSeq+1, setup.Channel.Pix
	turn.Journal = &journal{Runner: r, lease: inbox.Lease{Ref: ref}, run: run, aside: true}
	earlier := len(turn.Entries)
	err = r.Inbox.Apply(ctx, ref, func(c *inbox.Change) error {
		begin(c, run.turn, setup.Agent)
		return nil
	})
	if err != nil {
		return Consultation{}, err
	}

	// A caller that gives up stops the model, but what a tool is doing is still recorded.
	lasting := context.WithoutCancel(ctx)
	outcome, err := setup.Agent.Run(lasting, ctx, turn)
	result := Answered
	if err != nil {
		result, outcome = Interrupted, agents.Abandon(turn, nil, outcome.Unsaved...)
	} else if outcome.Failure != nil {
		result = Failed
	}
	saved := r.Inbox.Apply(lasting, ref, func(c *inbox.Change) error {
		saveEntries(c.Queue, c.Ref, outcome.Unsaved, true)
		finish(c, run.turn.ID, result, outcome, turn.Seen)
		return nil
	})
	if errors.Is(err, agents.ErrSuperseded) && ctx.Err() == nil {
		err = fault.Conflict("the channel's Copilot was changed meanwhile; ask again")
	}
	return Consultation{run.turn.ID, state.AskedSeq, outcome, turn.Entries[earlier:]}, errors.Join(err, saved)
}
