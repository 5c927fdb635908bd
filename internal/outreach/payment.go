package outreach

import (
	"cmp"
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/followups"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
)

var paidText = map[string]string{"pt-BR": "Pagamento recebido. Obrigado!", "en": "Payment received. Thank you!"}

var errNoCharge = fault.NotFound("Pix with this reference")

func (s *Service) byReference(ctx context.Context, tenant id.Tenant, reference string) (found id.Conversation, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `SELECT DISTINCT conversation_id FROM charges WHERE tenant_id = $1 AND reference = $2 LIMIT 2`, tenant, reference)
		found, err = pgx.CollectExactlyOneRow(rows, pgx.RowTo[id.Conversation])
		return err
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return found, errNoCharge
	case errors.Is(err, pgx.ErrTooManyRows):
		return found, fault.Conflict("this reference was sent to more than one customer; give conversation_id or phone too")
	}
	return found, err
}

// payment is a reference in one conversation, where it may have been sent several times.
type payment struct {
	reference, text string

	// amount and source are those of its newest Pix.
	amount elements.Centavos
	source conversions.Source
	paid   bool

	reminder followups.Reminder
}

const sqlCharges = `
SELECT g.centavos, g.paid_at IS NOT NULL, m.turn_id, t.agent_id, m.tool
FROM charges g
JOIN messages m ON m.conversation_id = g.conversation_id AND m.seq = g.seq AND m.part = 0
LEFT JOIN turns t ON t.id = m.turn_id
WHERE g.conversation_id = $1 AND g.tenant_id = $2 AND g.reference = $3 ORDER BY g.seq`

func (p *payment) read(c *inbox.Change) {
	p.amount, p.paid = 0, false
	p.reminder.Read(c)
	c.Query(sqlCharges, func(row pgx.Rows) error {
		var paid bool
		err := row.Scan(&p.amount, &paid, &p.source.TurnID, &p.source.AgentID, &p.source.Tool)
		p.paid = p.paid || paid
		return err
	}, c.ID, c.Tenant, p.reference)
	c.ReadWhere(`m.seq IN (SELECT seq FROM charges WHERE conversation_id = $1 AND reference = $3)`, p.reference)
}

// settle marks the reference paid, which ends its reminders, and tells the customer.
// It gives the conversion that the payment is.
func (p *payment) settle(c *inbox.Change, caller Caller, result *done) (effects.Event, error) {
	purchase := effects.Event{Name: "purchase", ID: p.reference, Value: &p.amount, Currency: "BRL"}
	if p.amount == 0 {
		return purchase, errNoCharge
	}
	if result.Repeated = p.paid; p.paid {
		return purchase, nil
	}
	c.Exec(`UPDATE charges SET paid_at = now() WHERE conversation_id = $1 AND tenant_id = $2 AND reference = $3`, c.ID, c.Tenant, p.reference)
	p.reminder.Cancel(c)

	// Only a Pix that went out as such has an order for Meta to show as paid.
	notice := elements.Text(p.text)
	for _, m := range c.Messages {
		switch {
		case m.Element == nil:
		case m.State == inbox.Queued || m.State == inbox.Parked:
			m.State = inbox.Cancelled // nobody is asked to pay twice
		case m.Element.Type == elements.TypePix && !m.State.Abandoned():
			notice.Type, notice.Reference = elements.TypePaid, outbox.PixReference(m)
		}
	}
	if c.WindowOpen() {
		enqueue(c, caller, []elements.Element{notice})
	} else {
		result.Warnings = append(result.Warnings, "The customer was not told of the payment, because they have not written in the last 24 hours.")
	}
	return purchase, nil
}

// unlessPaid refuses a plan if the message at seq, or the one that it stands in for, is a Pix that has been paid.
func unlessPaid(p plan, seq int) plan {
	var paid bool
	read := func(c *inbox.Change) {
		paid = false
		c.Query(`SELECT paid_at IS NOT NULL FROM charges WHERE conversation_id = $1 AND tenant_id = $2 AND seq = $3`,
			func(row pgx.Rows) error { return row.Scan(&paid) }, c.ID, c.Tenant, seq)
	}
	return plan{ref: p.ref, needs: append(p.needs, read), apply: func(c *inbox.Change, result *done) error {
		if paid {
			return fault.Conflict("this Pix has been paid")
		}
		return p.apply(c, result)
	}}
}

// completed fills in what the tenant's own event for a payment leaves out.
func completed(given *effects.Event, purchase effects.Event) *effects.Event {
	if given == nil {
		return &purchase
	}
	event := *given
	event.ID, event.Value = cmp.Or(event.ID, purchase.ID), cmp.Or(event.Value, purchase.Value)
	return &event
}
