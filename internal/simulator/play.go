package simulator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

// Stage is who answers in a session, and in what circumstances.
type Stage struct {
	Agent   *agents.Agent
	Context agents.Context
	Pix     elements.PixSettings
	Locale  string
	// Now, unless zero, is the time that the agent is told.
	Now time.Time
	// Playback, if set, answers in place of the tools, so nothing has to ask first.
	Playback *agents.Playback
	// Halt, unless empty, is why no turn is to be played.
	Halt tenants.Halt

	// db records what turns use, since a pretend one is paid for too.
	db *db.DB
}

// Begin opens the turn that is due, unless it is open, and gives its trace so far.
func (s *Session) Begin(stage Stage) turns.Trace {
	if s.open() == nil {
		s.Turns = append(s.Turns, turns.Turn{ID: id.New[id.Turn](), ConversationID: stage.Context.Conversation, AgentID: stage.Agent.ID,
			AgentVersion: stage.Agent.Version, Draft: stage.Agent.Draft, Mode: agents.ModeSimulation, Outcome: running, StartedAt: time.Now()})
	}
	return s.trace(stage.Agent)
}

// Play runs the turn that Begin opened until it ends or pauses, and gives its trace.
// report gets the trace after each step, and may read the session. If it fails, no
// further call is made. After an error, call Interrupt.
func (s *Session) Play(ctx context.Context, stage Stage, report func(turns.Trace) error) (turns.Trace, error) {
	j := &journal{session: s, agent: stage.Agent, report: report}
	turn := &agents.Turn{
		ID: s.open().ID, Context: stage.Context, Now: cmp.Or(stage.Now, time.Now()), Pix: stage.Pix,
		Messages: turns.Transcript(s.Messages), Answered: s.Conversation.AnsweredSeq, Seen: s.Conversation.LastSeq,
		Entries: slices.Clone(s.Entries), Requests: s.waiting(), Journal: j, Playback: stage.Playback,
	}
	if stage.Playback == nil {
		turn.Gate = j.gate
	}
	outcome, err := stage.Agent.Run(ctx, ctx, turn)
	s.Entries = append(s.Entries, outcome.Unsaved...)
	if errors.Is(err, agents.ErrPaused) {
		return s.trace(stage.Agent), nil
	} else if err != nil {
		return s.trace(stage.Agent), err
	}

	for _, used := range outcome.ByModel {
		limits.Record(ctx, stage.db, limits.Spender{Tenant: stage.Context.Tenant, Agent: stage.Agent.ID}, used.Model, used.Usage)
	}
	c, open := s.change(), s.open()
	turns.Rehearse(c, turn, stage.Agent, stage.Locale, outcome)
	s.keep(c)
	for _, m := range s.Messages {
		if m.State == inbox.Queued {
			m.State = inbox.Delivered
		}
	}
	open.Outcome, open.EndedAt = turns.Answered, time.Now()
	if failure := outcome.Failure; failure != nil {
		open.Outcome, open.Reason, open.ReasonDetail = turns.Failed, failure.Reason, failure.Detail
	}
	for _, effect := range outcome.Effects {
		if effect.Event != nil {
			s.record(effect, open)
		}
		if effect.Request != nil {
			s.ask(open.ID, *effect.Request, false)
		}
	}
	defer s.forget()
	return s.trace(stage.Agent), nil
}

// Interrupt ends an open turn that nobody is playing any more. Its calls are not made
// again: the next turn reads that those with no result have an unknown outcome.
func (s *Session) Interrupt() {
	if open := s.open(); open != nil {
		open.Outcome, open.Reason, open.ReasonDetail = turns.Interrupted, turns.ReasonInternal, "The process that ran the turn stopped. Send another message."
		s.Conversation.Answer(s.Conversation.LastSeq)
		s.forget()
	}
	for _, r := range s.Requests {
		if r.State == approvals.Approved || r.holds() {
			r.State = approvals.Expired
		}
	}
}

// forget keeps only what later turns need.
func (s *Session) forget() {
	s.Entries = slices.DeleteFunc(s.Entries, func(entry agents.Entry) bool { return !entry.Remembered() })
	for i := range s.Entries {
		s.Entries[i].Detail = nil
	}
}

// trace explains the newest turn, and counts its tokens.
func (s *Session) trace(agent *agents.Agent) turns.Trace {
	turn := &s.Turns[len(s.Turns)-1]
	turn.InputTokens, turn.CachedTokens, turn.OutputTokens = 0, 0, 0
	var (
		own   []agents.Entry
		asked = -1
	)
	for i, entry := range s.Entries {
		if entry.Turn != turn.ID {
			continue
		}
		if own = append(own, entry); entry.Model != nil {
			used := entry.Model.Usage
			turn.InputTokens, turn.CachedTokens, turn.OutputTokens = turn.InputTokens+used.Input, turn.CachedTokens+used.Cached, turn.OutputTokens+used.Output
			if entry.Detail.Prompt != nil && entry.Under == (agents.Place{}) {
				asked = i
			}
		}
	}
	trace := turns.Trace{Turn: *turn, Steps: turns.Steps(own)}
	for _, r := range s.Requests {
		if r.holds() {
			showWaiting(trace.Steps, r)
		}
	}
	// The turn's own messages are the last.
	sent := len(s.Messages)
	for sent > 0 && s.Messages[sent-1].Turn == turn.ID {
		sent--
	}
	if trace.Messages = s.Messages[sent:]; asked >= 0 {
		trace.Prompt = &turns.Prompt{Instructions: agent.Instructions, Tools: agent.Offered,
			Messages: s.Entries[asked].Detail.Prompt.History(turns.Transcript(s.Messages[:sent]), s.Entries[:asked])}
	}
	return trace
}

func showWaiting(steps []turns.Step, pause *Request) {
	for _, step := range steps {
		for i := range step.Calls {
			call := &step.Calls[i]
			if showWaiting(call.Steps, pause); call.IdempotencyKey == pause.asked.Call.Key {
				call.Status, call.ApprovalID, call.Attempts = "waiting", pause.ID, 0
			}
		}
	}
}

// journal keeps a turn's entries in its session.
type journal struct {
	mu      sync.Mutex
	session *Session
	agent   *agents.Agent
	report  func(turns.Trace) error
}

func (j *journal) Claim(ctx context.Context, _ agents.Variant, entries ...agents.Entry) error {
	return j.Record(ctx, entries...)
}

func (j *journal) Record(_ context.Context, entries ...agents.Entry) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	s := j.session
	for _, entry := range entries {
		if entry.Model != nil && !entry.Model.Approval.IsZero() {
			s.request(entry.Model.Approval).State = approvals.Used
		}
	}
	s.Entries = append(s.Entries, entries...)
	return j.report(s.trace(j.agent))
}

func (j *journal) Reload(context.Context) (*agents.Agent, error) { return j.agent, nil }

func (j *journal) gate(call *agents.ToolCall) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.session.gate(j.session.open().ID, call)
}
