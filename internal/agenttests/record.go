package agenttests

import (
	"cmp"
	"context"
	"slices"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/turns"
)

// recordedMessages is how far back in a real conversation a recording looks.
const recordedMessages = 500

// Recording asks for a conversation to be saved as a test.
type Recording struct {
	Name      string   `json:"name,omitzero" doc:"By default, when the conversation began."`
	AgentID   id.Agent `json:"agent_id,omitzero" doc:"By default, the agent that last answered."`
	LastTurns int      `json:"last_turns,omitzero" minimum:"1" maximum:"50" doc:"Takes only so many of the newest turns."`
}

// FromConversation saves a real conversation as a test, which is erased with it.
func (s *Service) FromConversation(ctx context.Context, ref inbox.Ref, in Recording) (Test, error) {
	summary, err := s.Traces.Inbox.Get(ctx, ref)
	if err != nil {
		return Test{}, err
	}
	var messages []*inbox.Message
	err = s.DB.Run(ctx, db.Step{Tenant: ref.Tenant, Read: func(q *db.Queue) {
		inbox.ReadMessages(q, ref, summary.LastSeq-recordedMessages, summary.LastSeq, &messages)
	}})
	if err != nil {
		return Test{}, err
	}
	taken, err := s.Traces.List(ctx, ref, db.Page{Limit: recordedMessages})
	if err != nil {
		return Test{}, err
	}
	slices.Reverse(taken.Items)
	contact := summary.Contact
	test := Test{ConversationID: ref.ID, Contact: simulator.Contact{Name: contact.Name, Phone: contact.Phone, Fields: contact.Fields}}
	return s.record(ctx, ref.Tenant, in, test, messages, taken.Items, func(turn id.Turn) (*turns.Trace, error) {
		trace, err := s.Traces.Get(ctx, ref.Tenant, turn)
		return &trace, err
	})
}

// FromSimulation saves a simulation as a test, which outlives it.
func (s *Service) FromSimulation(ctx context.Context, tenant id.Tenant, simulation id.Simulation, in Recording) (Test, error) {
	played, err := s.Simulator.Get(ctx, tenant, simulation)
	if err != nil {
		return Test{}, err
	}
	return s.record(ctx, tenant, in, Test{Contact: played.Contact}, played.Messages, played.Turns, func(turn id.Turn) (*turns.Trace, error) {
		return s.Simulator.Trace(ctx, tenant, simulation, turn)
	})
}

// record gives test the newest of the turns taken, which come oldest first, and saves it.
func (s *Service) record(ctx context.Context, tenantID id.Tenant, in Recording, test Test, messages []*inbox.Message, taken []turns.Turn,
	traceOf func(id.Turn) (*turns.Trace, error),
) (Test, error) {
	taken = slices.DeleteFunc(taken, func(turn turns.Turn) bool {
		return turn.Mode == agents.ModeCopilot || turn.Outcome != turns.Answered && turn.Outcome != turns.Failed
	})
	room := maxSpecBytes - sizeOf(test.Spec) - 1000 // leaves some for the name
	for i := len(taken) - 1; i >= 0 && len(test.Turns) < cmp.Or(in.LastTurns, maxTurns); i-- {
		var before turns.Turn
		if i > 0 {
			before = taken[i-1]
		}
		trace, err := traceOf(taken[i].ID)
		if err != nil {
			return test, err
		}
		if trace.Expired { // as have all before it
			break
		}
		turn := propose(read(messages, before, taken[i]), trace)
		if _, problem := turn.problem(); problem != "" { // the customer has deleted what it answered
			continue
		}
		if room -= sizeOf(turn) + 1; room < 0 {
			break
		}
		test.Turns, test.AgentID = slices.Insert(test.Turns, 0, turn), cmp.Or(test.AgentID, in.AgentID, taken[i].AgentID)
	}
	if room < 0 && len(test.Turns) == 0 {
		return test, fault.Conflict("the last turn's tool results are larger than a test can be (%d KiB)", maxSpecBytes>>10)
	} else if len(test.Turns) == 0 {
		return test, fault.Conflict("no agent has finished a turn here, or its trace has expired, so there is nothing to test")
	}
	tenant, err := s.Simulator.Tenants.Get(ctx, tenantID)
	if err != nil {
		return test, err
	}
	layout := map[string]string{"pt-BR": "Conversa de 02/01/2006 15:04", "en": "Conversation of 2006-01-02 15:04"}[tenant.Locale]
	test.Name = cmp.Or(in.Name, test.Turns[0].At.In(tenant.Zone()).Format(layout))
	if test, err = s.create(ctx, tenantID, test); fault.Is(err, fault.KindNotFound) {
		return test, fault.Invalid("agent_id", "%v", err)
	}
	return test, err
}

// seenBy gives the Seq of the newest message that a turn answered.
func seenBy(messages []*inbox.Message, turn turns.Turn) (seen int) {
	for _, m := range messages {
		if m.Turn == turn.ID && m.Seen > 0 {
			return m.Seen
		}
		if !m.CreatedAt.After(turn.StartedAt) { // for a turn that sent nothing
			seen = m.Seq
		}
	}
	return seen
}

// read gives what a turn answered: all that others wrote since the turn before.
func read(messages []*inbox.Message, before, turn turns.Turn) (found []Message) {
	since, seen := 0, seenBy(messages, turn)
	if !before.ID.IsZero() {
		since = seenBy(messages, before)
	}
	for _, m := range messages {
		switch {
		case m.Seq <= since, m.Seq > seen, m.Part > 0, m.Author == inbox.ByAgent, m.State == inbox.Deleted, m.State == inbox.Note, m.State.Abandoned(), m.Text() == "":
		case m.Author == inbox.BySystem:
			found = append(found, Message{From: FromSystem, Text: m.Text()})
		case m.Author != inbox.ByCustomer:
			found = append(found, Message{From: FromBusiness, Text: m.Text()})
		case m.Content.Choice != nil && m.Content.Choice.Title != "":
			found = append(found, Message{Text: m.Content.Choice.Title, TapID: m.Content.Choice.ID})
		case m.Quote != "":
			found = append(found, Message{Text: "[In reply to: " + m.Quote + "]\n" + m.Text()})
		default:
			found = append(found, Message{Text: m.Text()})
		}
	}
	return found[max(0, len(found)-maxPerTurn):]
}
