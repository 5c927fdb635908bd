package simulator

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// Request is something put to whoever is trying the agent.
type Request struct {
	approvals.Approval
	Pause bool `json:"pause" doc:"Only the simulator asks this, because the tool is not read-only and will really run. The turn stands still meanwhile, and the model knows nothing of it."`

	asked agents.Request
}

type toolName struct {
	Server id.Server
	Name   string
}

func (s *Session) ask(turn id.Turn, asked agents.Request, pause bool) {
	if s.request(asked.ID) == nil {
		request := &Request{Approval: approvals.New(asked), Pause: pause, asked: asked}
		request.TurnID, request.CreatedAt = turn, time.Now()
		s.Requests = append(s.Requests, request)
	}
}

func (s *Session) request(approval id.Approval) *Request {
	if i := slices.IndexFunc(s.Requests, func(r *Request) bool { return r.ID == approval }); i >= 0 {
		return s.Requests[i]
	}
	return nil
}

func (r *Request) holds() bool { return r.Pause && r.State == approvals.Pending }

func (s *Session) paused() bool { return slices.ContainsFunc(s.Requests, (*Request).holds) }

// gate lets a call that writes go only once the tester has allowed it. A customer's
// Confirm is part of the pretence, so it does not count.
func (s *Session) gate(turn id.Turn, call *agents.ToolCall) error {
	if !call.Writes {
		return nil
	}
	for _, r := range s.Requests {
		switch {
		case r.asked.Call == nil || r.asked.Call.Key != call.Key || r.Approver == agents.Customer:
		case r.State == approvals.Pending:
			return agents.ErrPaused
		case r.State == approvals.Denied:
			return errors.New(strings.TrimSpace("it was not allowed. " + r.Answer))
		default:
			r.State = approvals.Used
			return nil
		}
	}
	if slices.Contains(s.Trusted, toolName{call.Server, call.Tool}) {
		return nil
	}
	s.ask(turn, agents.Request{ID: id.New[id.Approval](), Agent: call.By.ID, Approver: agents.Attendant, Call: call}, true)
	return agents.ErrPaused
}

// Decide answers a request. always_allow ends the tool's pauses in this session, and changes no agent.
func (s *Session) Decide(approval id.Approval, by string, decision approvals.Decision) error {
	r := s.request(approval)
	if r == nil {
		return fault.NotFound("approval")
	}
	state, cue, err := decision.Outcome(r.Approval)
	withPeople := s.Conversation.Status == inbox.Waiting || s.Conversation.Status == inbox.Human
	switch {
	case err != nil:
		return err
	case r.State != approvals.Pending:
		return fault.Conflict("it is already %s", r.State)
	case !r.Pause && s.paused():
		return errPaused
	case !r.Pause && withPeople && state != approvals.Denied && !decision.HandBack:
		return fault.Conflict("the conversation is with people, so the agent cannot go on; give hand_back too")
	}
	r.State, r.Answer, r.DecidedBy, r.DecidedAt = state, decision.Answer, by, time.Now()
	if decision.Decision == "always_allow" {
		s.Trusted = append(s.Trusted, toolName{r.ServerID, r.Tool})
	}
	c := s.change()
	switch {
	case r.Pause:
	case withPeople && !decision.HandBack:
		c.Tell(by, cue)
	default:
		c.Move(inbox.Bot, "")
		c.Cue(by, cue)
	}
	s.keep(c)
	return nil
}

// waiting gives the agent's own open requests, after the customer's taps on them.
func (s *Session) waiting() []agents.Request {
	var open []agents.Request
	for _, r := range s.Requests {
		if r.Pause || r.State != approvals.Pending && r.State != approvals.Approved {
			continue
		}
		waiting := approvals.Waiting{Requests: []agents.Request{r.asked}}
		waiting.Requests[0].Approved = r.State == approvals.Approved
		for _, m := range s.Messages[s.Conversation.AnsweredSeq:] {
			if m.Content != nil && m.Content.Choice != nil {
				waiting.Tap(m.Content.Choice.ID)
			}
		}
		if open = append(open, waiting.Requests...); len(waiting.Requests) == 0 {
			r.State, r.DecidedBy, r.DecidedAt = approvals.Denied, agents.Customer, time.Now()
		}
	}
	return open
}
