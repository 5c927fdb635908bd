package outreach

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
)

// Event is something that happened in the tenant's systems after a turn ended.
type Event struct {
	Address
	Reference string `json:"reference,omitzero" maxLength:"200" doc:"The reference of a Pix that was sent. It names the conversation too."`
	Paid      bool   `json:"paid,omitzero" doc:"Marks that Pix as paid. Doing so again does nothing."`
	PaidText  string `json:"paid_text,omitzero" maxLength:"500" doc:"What the customer is told of the payment, in place of a short confirmation."`
	Prompt    string `json:"prompt,omitzero" maxLength:"4000" doc:"Has the agent take a turn. It reads this text, and the customer does not."`
	Keys
}

// Keys are the result keys, as a tool would give them.
type Keys struct {
	Atalia json.RawMessage `json:"atalia,omitzero" doc:"send, status and tags, as in a tool's result."`
	Event  json.RawMessage `json:"event,omitzero" doc:"A conversion. With paid, it defaults to a purchase whose id is the reference and whose value is the Pix's amount."`
	Send   json.RawMessage `json:"atalia.send,omitzero"`
	Status json.RawMessage `json:"atalia.status,omitzero"`
	Tags   json.RawMessage `json:"atalia.tags,omitzero"`
}

// Apply does all that an event asks for in one commit, or nothing.
func (s *Service) Apply(ctx context.Context, caller Caller, event Event) (Receipt, error) {
	if event.Paid && event.Reference == "" {
		return Receipt{}, fault.Invalid("reference", "is needed with paid")
	}
	return s.once(ctx, caller, event, func() (plan, error) {
		tenant, err := s.Tenants.Get(ctx, caller.Tenant)
		if err != nil {
			return plan{}, err
		}
		payment := &payment{reference: elements.CleanReference(event.Reference), text: cmp.Or(event.PaidText, paidText[tenant.Locale])}
		if event.Reference != "" && event.Address == (Address{}) {
			if event.ConversationID, err = s.byReference(ctx, caller.Tenant, payment.reference); err != nil {
				return plan{}, err
			}
		}
		to, err := s.resolve(ctx, caller.Tenant, event.Address)
		if err != nil {
			return plan{}, err
		}
		asked, err := event.parse(effects.Options{Pix: to.channel.Pix, Statuses: tenant.StatusKinds()})
		if err != nil {
			return plan{}, err
		}
		back := new(inbox.HandBack)
		return plan{ref: to.Ref, needs: []inbox.Need{payment.read, back.Read}, apply: func(c *inbox.Change, result *done) error {
			conversion := asked.Event
			if event.Paid {
				purchase, err := payment.settle(c, caller, result)
				if err != nil || result.Repeated {
					return err
				}
				conversion = completed(conversion, purchase)
			}
			if conversion != nil {
				conversions.Record(c, *conversion, payment.source)
			}
			enqueue(c, caller, asked.Send)
			c.Tag(asked.AddTags, asked.RemoveTags)
			steer(c, caller, back, asked, event.Prompt, !to.channel.Agent.IsZero(), result)
			return nil
		}}, nil
	})
}

func (e Event) parse(options effects.Options) (effects.Effects, error) {
	keys, err := json.Marshal(e.Keys)
	switch {
	case err != nil:
		return effects.Effects{}, err
	case string(keys) != "{}":
		asked, problems := effects.Parse(keys, options)
		return asked, refuse(problems)
	case !e.Paid && e.Prompt == "":
		return effects.Effects{}, fault.Invalid("", "give at least one of atalia, event, paid and prompt")
	}
	return effects.Effects{}, nil
}

// steer sets the status and cues the agent, unless a person has the conversation.
func steer(c *inbox.Change, caller Caller, back *inbox.HandBack, asked effects.Effects, prompt string, hasAgent bool, result *done) {
	switch status := inbox.Status(asked.Status); {
	case status == "":
	case c.Status == inbox.Human && status != inbox.Human:
		result.Warnings = append(result.Warnings, "The status was not changed, because a person has the conversation.")
	case status == inbox.Resolved && c.Status == inbox.Bot && c.Unanswered() && c.Work.Turn.ID.IsZero():
		result.Warnings = append(result.Warnings, "The status was not changed, because the agent has yet to answer the customer.")
	case status == inbox.Bot:
		back.Apply(c, asked.StatusName)
	default:
		c.Move(status, asked.StatusName)
	}
	switch {
	case prompt == "":
	case !hasAgent:
		result.Warnings = append(result.Warnings, "No turn was taken, because the channel has no agent.")
	case c.Status == inbox.Waiting || c.Status == inbox.Human:
		result.Warnings = append(result.Warnings, "No turn was taken, because the conversation is with people.")
	case !c.WindowOpen():
		result.Warnings = append(result.Warnings, "No turn was taken, because the customer has not written in the last 24 hours.")
	default:
		if c.Cue(caller.Name, prompt); c.Status == inbox.Resolved {
			c.Move(inbox.Bot, "")
		}
	}
}
