package outbox

import (
	"time"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	// maxAttempts spreads retries of a passing fault over about twenty minutes.
	maxAttempts = 12
	maxBackoff  = 5 * time.Minute
)

// refused acts on an error from Meta, whether it came in the answer or in a status.
func refused(c *inbox.Change, m *inbox.Message, refusal *whatsapp.Error) {
	m.ErrorCode, m.Error = refusal.Code, refusal.Message
	if refusal.Alert {
		kind := alerts.SendsRefused
		if refusal.Action == whatsapp.PauseNumber {
			kind = alerts.NumberPaused
		}
		alerts.Raise(c.Queue, c.Tenant, c.Channel, kind, refusal.Error())
	}
	reason, again := inbox.ReasonUndeliverable, m.Attempts < maxAttempts
	switch action := refusal.Action; {
	case action == whatsapp.Unknown:
		return
	case action == whatsapp.PauseNumber:
		hold(c, m, pauseFor)
		return
	case action == whatsapp.SlowNumber && again:
		hold(c, m, backoff(m, refusal))
		return
	case (action == whatsapp.Retry || action == whatsapp.SlowCustomer) && again:
		m.State, m.RetryAt = inbox.Parked, c.Now.Add(backoff(m, refusal))
		include(c, m)
		return
	case action == whatsapp.FallBack && fallBack(c, m):
		return
	case action == whatsapp.WindowClosed:
		if reason = inbox.ReasonWindowClosed; c.AskedAt.Before(m.CreatedAt) { // or else the customer has opened it again
			c.WindowUntil = c.Now
		}
	case action == whatsapp.OptedOut:
		c.OptOut(true, c.Now)
	case action == whatsapp.RefreshTemplates:
		c.Job(templates.SyncJob{Tenant: c.Tenant, Channel: c.Channel})
	}
	fail(c, m, reason, refusal.Message)
}

func backoff(m *inbox.Message, refusal *whatsapp.Error) time.Duration {
	doublings := m.Attempts - 1
	if refusal.Action == whatsapp.SlowCustomer { // Meta asks for 4^n seconds
		doublings *= 2
	}
	return max(min(time.Second<<min(doublings, 10), maxBackoff), refusal.RetryAfter)
}

// fallBack puts plain texts in the place of a refused element, if it has any.
func fallBack(c *inbox.Change, m *inbox.Message) bool {
	texts := whatsapp.Fallback(*m.Element)
	if len(texts) == 0 {
		return false
	}
	m.State = inbox.Failed
	for i, text := range texts {
		c.Insert(&inbox.Message{Seq: m.Seq, Part: i + 1, Author: m.Author, Sender: m.Sender, Element: &text, Turn: m.Turn, Tool: m.Tool,
			Seen: m.Seen, Follows: i > 0, State: inbox.Queued})
	}
	include(c, m)
	return true
}
