package turns

import (
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/inbox"
)

// Transcript gives messages that have no files as the model should read them.
func Transcript(messages []*inbox.Message) []agents.Message {
	return (&history{messages: messages}).transcript()
}

// Rehearse ends a turn in a conversation from [inbox.Pretend], just as End does in a real one.
func Rehearse(c *inbox.Change, turn *agents.Turn, agent *agents.Agent, locale string, outcome agents.Outcome) {
	c.Work.Turn, outcome.Reply = inbox.OpenTurn{ID: turn.ID}, Reply(outcome.Reply)
	End(c, &Run{turn: c.Work.Turn, setup: &Setup{Agent: agent, Locale: locale}, seen: turn.Seen, outcome: outcome})
}
