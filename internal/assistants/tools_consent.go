package assistants

import (
	"context"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

func consentTools() []*tool {
	return []*tool{
		reading(tool{name: "get_consent", title: "Get a request's outcome",
			about: "Says what became of one of your requests: pending, running, done, failed, unknown, denied, withdrawn or expired. A send that is done has its messages' present delivery states."}, getConsent),
		define(tool{name: "withdraw_consent", title: "Withdraw a request", idempotent: true,
			about: "Takes back one of your requests that is still pending."}, withdrawConsent),
	}
}

type oneConsent struct {
	ConsentID id.Consent `json:"consent_id"`
}

func getConsent(ctx context.Context, c call, in oneConsent) (any, error) {
	consent, err := c.Get(ctx, c.Tenant, in.ConsentID)
	if err != nil {
		return nil, err
	} else if consent.KeyID != c.Key {
		return nil, fault.NotFound("consent")
	}
	return c.viewConsent(ctx, consent)
}

func withdrawConsent(ctx context.Context, c call, in oneConsent) (any, error) {
	err := c.change(ctx, c.Tenant, in.ConsentID, func(q *db.Queue, consent Consent) error {
		switch {
		case consent.KeyID != c.Key:
			return fault.NotFound("consent")
		case consent.State != Pending && consent.State != Withdrawn:
			return fault.Conflict("it is already %s", consent.State)
		}
		consent.State = Withdrawn
		save(q, consent)
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.record(ctx, "withdraw-consent", "consent", in.ConsentID)
	return getConsent(ctx, c, in)
}

type consentView struct {
	ID             id.Consent      `json:"consent_id"`
	State          string          `json:"state"`
	Next           string          `json:"next,omitzero"`
	Detail         string          `json:"detail,omitzero"`
	DecidedBy      string          `json:"decided_by,omitzero"`
	ExpiresAt      time.Time       `json:"expires_at,omitzero"`
	ConversationID id.Conversation `json:"conversation_id,omitzero"`
	Messages       []messageView   `json:"messages,omitzero"`
}

func (c call) viewConsent(ctx context.Context, consent Consent) (consentView, error) {
	view := consentView{ID: consent.ID, State: consent.State, Detail: consent.Detail, DecidedBy: consent.DecidedBy, ConversationID: consent.ConversationID}
	switch consent.State {
	case Pending:
		view.Next, view.ExpiresAt = "Nothing has happened yet. Tell your user to allow it in Prosa's panel, and then call get_consent.", moment(consent.ExpiresAt)
	case Running:
		view.Next = "Call get_consent again shortly."
	case Unknown:
		view.Next = "It was interrupted, and may or may not have happened. Look before you ask again."
	}
	for _, message := range consent.MessageIDs {
		found, err := c.Inbox.Message(ctx, c.Tenant, message)
		if err != nil {
			return view, err
		}
		view.Messages = append(view.Messages, viewDelivery(&found.Message))
	}
	return view, nil
}
