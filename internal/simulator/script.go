package simulator

import (
	"slices"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// A test's script was written for another run of the conversation, so its steps cannot be
// refused, and each that wants an answer gives the conversation back to the agent.

// Choose taps the newest button or row that has the choice's id, or else its title. If the agent has sent none, the tap arrives all the same.
func (s *Session) Choose(chosen whatsapp.Choice) {
	var tapped *inbox.Message
	for _, m := range slices.Backward(s.Messages) {
		if m.Element == nil {
			continue
		}
		rows := choices(m.Element)
		i := slices.IndexFunc(rows, func(row elements.Row) bool { return row.ID == chosen.ID })
		if i < 0 {
			i = slices.IndexFunc(rows, func(row elements.Row) bool { return row.Title == chosen.Title })
		}
		if i >= 0 {
			tapped, chosen = m, whatsapp.Choice(rows[i])
			break
		}
	}
	c := s.change()
	c.Move(inbox.Bot, "")
	c.Hear(&inbox.Message{Content: &whatsapp.Content{Kind: whatsapp.KindChoice, Choice: &chosen}}, tapped)
	s.keep(c)
}

// Cue tells the agent something unseen by the customer, and settles what waits for the staff: calls are allowed if approve is set.
func (s *Session) Cue(text string, approve bool) {
	for _, r := range s.Requests {
		if r.State == approvals.Pending && r.Approver != agents.Customer {
			if r.State = approvals.Denied; approve && r.asked.Call != nil {
				r.State = approvals.Approved
			}
		}
	}
	c := s.change()
	c.Move(inbox.Bot, "")
	c.Cue("", text)
	s.keep(c)
}

// Interject adds what someone of the business wrote to the customer.
func (s *Session) Interject(text string) {
	c := s.change()
	c.Append(&inbox.Message{Author: inbox.ByAttendant, Element: new(elements.Text(text)), State: inbox.Delivered})
	s.keep(c)
}
