package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

type (
	assignment struct {
		UserID id.User `json:"user_id" doc:"A member."`
		Note   string  `json:"note,omitzero" maxLength:"10000" doc:"Added as a private note."`
	}
	snooze struct {
		Until time.Time `json:"until"`
	}
	note struct {
		Text string `json:"text" maxLength:"10000"`
	}
	readMark struct {
		Seq int `json:"seq,omitzero" minimum:"1" doc:"The newest message that was seen. The last one unless given."`
	}
	switchPlace struct {
		ID   id.Conversation `path:"id"`
		Name string          `path:"name" maxLength:"200"`
	}
	switchPin struct {
		ID   id.Conversation `path:"id"`
		Name string          `path:"name" maxLength:"200"`
		Body switchPosition
	}
	switchPosition struct {
		On bool `json:"on"`
	}
	textQuery struct {
		db.Page
		Text string `query:"q" maxLength:"200" doc:"Keeps those that contain it, whatever the case or the accents."`
	}
)

// atDesk says who is acting.
func atDesk(ctx context.Context) inbox.Actor {
	by := sender(ctx, id.Tenant{}, "")
	return inbox.Actor{Author: by.Author, Name: by.Name, User: by.User}
}

// changed makes a change and answers with the conversation as it then is.
func (a *api) changed(ctx context.Context, conversation id.Conversation, change func(inbox.Ref) error) (inbox.Detail, error) {
	ref := inbox.Ref{Tenant: callerOf(ctx).Tenant, ID: conversation}
	if err := change(ref); err != nil {
		return inbox.Detail{}, err
	}
	return a.Inbox.Detail(ctx, ref)
}

// registerDesk adds what attendants do to a conversation.
func (a *api) registerDesk(r resource) {
	handle(r, route{method: http.MethodPost, path: "/{id}/claim", name: "claim-conversation", summary: "Claim conversation",
		about: "Takes it from the agent or the queue and assigns it to you. Answers 409, with their name, if someone else has it."},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Conversation]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Claim(ctx, ref, atDesk(ctx)) })
		})
	handle(r, route{method: http.MethodPut, path: "/{id}/assignee", name: "assign-conversation", summary: "Assign or transfer conversation",
		about: "Gives it to a member, whoever has it now."},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Conversation, assignment]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Assign(ctx, ref, atDesk(ctx), in.Body.UserID, in.Body.Note) })
		})
	handle(r, route{method: http.MethodDelete, path: "/{id}/assignee", name: "unassign-conversation", summary: "Unassign conversation",
		about: "Returns it to the waiting queue."},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Conversation]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Unassign(ctx, ref, atDesk(ctx)) })
		})
	handle(r, route{method: http.MethodPut, path: "/{id}/snooze", name: "snooze-conversation", summary: "Snooze conversation",
		about: "Keeps one that is `waiting` or `human` out of its queues until a time, or until the customer writes."},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Conversation, snooze]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Snooze(ctx, ref, atDesk(ctx), in.Body.Until) })
		})
	handle(r, route{method: http.MethodDelete, path: "/{id}/snooze", name: "wake-conversation", summary: "Wake conversation"},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Conversation]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Snooze(ctx, ref, atDesk(ctx), time.Time{}) })
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/read", name: "mark-conversation-read", summary: "Mark conversation read", unaudited: true,
		about: "For the whole team. The customer is not told."},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Conversation, *readMark]) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.MarkRead(ctx, ref, orZero(in.Body).Seq) })
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/notes", name: "create-note", summary: "Add private note", unaudited: true, status: http.StatusCreated,
		about: "A message in the state `note`, which neither the customer nor the model sees."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Conversation, note]) (*inbox.Message, error) {
			return a.Inbox.Note(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, atDesk(ctx), in.Body.Text)
		})
	handle(r, route{method: http.MethodPut, path: "/{id}/switches/{name}", name: "pin-switch", summary: "Pin switch",
		about: "Turns one of the conversation's `switches` on or off there, even for a turn under way. The others keep following their defaults."},
		func(ctx context.Context, _ id.Tenant, in *switchPin) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Pin(ctx, ref, in.Name, &in.Body.On) })
		})
	handle(r, route{method: http.MethodDelete, path: "/{id}/switches/{name}", name: "unpin-switch", summary: "Unpin switch"},
		func(ctx context.Context, _ id.Tenant, in *switchPlace) (inbox.Detail, error) {
			return a.changed(ctx, in.ID, func(ref inbox.Ref) error { return a.Inbox.Pin(ctx, ref, in.Name, nil) })
		})
}
