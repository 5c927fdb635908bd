package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
)

type idempotent[Body any] struct {
	Key  string `header:"Idempotency-Key" maxLength:"200" doc:"Repeating a request with its key, within 30 days, does nothing and gets the same answer."`
	Body Body
}

// sender says in whose name a request acts.
func sender(ctx context.Context, tenant id.Tenant, key string) outreach.Caller {
	caller, author := callerOf(ctx), inbox.ByAPI
	if !caller.User.IsZero() {
		author = inbox.ByAttendant
	}
	return outreach.Caller{Tenant: tenant, Author: author, Name: caller.Name, User: caller.User, Key: key}
}

func (a *api) registerMessages() {
	r := a.resource(forSenders, "/messages", "message", "Messages",
		"Send text, elements and templates yourself, on a channel with an agent or without. Follow each message's `state` here or by webhook.")
	handle(r, route{method: http.MethodPost, name: "send-message", summary: "Send message", status: http.StatusAccepted,
		about: "Queues it behind the conversation's other messages. Answers 409 for anything but a template once the 24-hour window has closed."},
		func(ctx context.Context, tenant id.Tenant, in *idempotent[outreach.Message]) (outreach.Receipt, error) {
			return a.Outreach.Send(ctx, sender(ctx, tenant, in.Key), in.Body)
		})
	read(r, a.Inbox.Message)
	handle(r, route{method: http.MethodPost, path: "/{id}/cancel", name: "cancel-message", summary: "Cancel message",
		about: "For one that is queued, parked or a draft. Answers 409 once its send has begun."},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Message]) (inbox.Located, error) {
			return a.Outreach.Cancel(ctx, tenant, in.ID)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/resend", name: "resend-message", summary: "Send message again", status: http.StatusAccepted,
		about: "Queues a copy of one that is failed, cancelled or a draft. A second call gives the same copy."},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Message]) (outreach.Receipt, error) {
			return a.Outreach.Resend(ctx, sender(ctx, tenant, ""), in.ID)
		})

	r = a.resource(forReporters, "/events", "event", "Events",
		"Report what happened after a turn ended, such as a paid Pix, with the same keys as a tool's result.")
	handle(r, route{method: http.MethodPost, name: "report-event", summary: "Report event",
		about: "Address it by `conversation_id`, `phone` or `reference`. All of it is applied, or none."},
		func(ctx context.Context, tenant id.Tenant, in *idempotent[outreach.Event]) (outreach.Receipt, error) {
			return a.Outreach.Apply(ctx, sender(ctx, tenant, in.Key), in.Body)
		})

	r = a.resource(forAdmins, "/alerts", "alert", "Alerts", "Trouble that only you can mend, such as an expired access token.")
	list(r.with(forAttendants), a.Alerts.List, "The open ones, newest first.")
	remove(r, a.Alerts.Dismiss, "If the trouble goes on, another alert opens.")
}
