package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/turns"
)

type conversationPatch struct {
	Status     string   `json:"status,omitzero" maxLength:"100" doc:"bot, waiting, human, resolved, or one of the tenant's own statuses."`
	Tags       []string `json:"tags,omitzero" maxItems:"100" doc:"Replaces the tags."`
	AddTags    []string `json:"add_tags,omitzero" maxItems:"100" doc:"Unlike tags, these two lose no change that someone else makes meanwhile."`
	RemoveTags []string `json:"remove_tags,omitzero" maxItems:"100"`
}

type conversationQuery struct {
	db.Page
	inbox.Filter
	Queue string `query:"queue" enum:"mine,waiting,human,bot,snoozed,resolved,all" default:"all"`
}

type threadQuery struct {
	ID id.Conversation `path:"id"`
	inbox.Stretch
}

func (a *api) registerConversations() {
	r := a.resource(forAttendants, "/conversations", "conversation", "Conversations",
		"A contact has one conversation on each channel. A new message reopens one that is resolved.")
	handle(r, r.standard(http.MethodGet, "", "List", "conversations", []string{
		"The latest activity comes first, but in `waiting` the longest wait and in `snoozed` the next to wake.",
		"`waiting` also has those whose agent awaits the staff's approval or answer. `mine`, `waiting` and `human` leave out what is snoozed."}),
		func(ctx context.Context, tenant id.Tenant, in *conversationQuery) (db.List[inbox.Summary], error) {
			return a.Inbox.List(ctx, tenant, callerOf(ctx).User, in.Queue, in.Filter, in.Page)
		})
	read(r, func(ctx context.Context, tenant id.Tenant, conversation id.Conversation) (inbox.Detail, error) {
		return a.Inbox.Detail(ctx, inbox.Ref{Tenant: tenant, ID: conversation})
	})
	update(r, a.updateConversation,
		"Any status but `bot` takes the conversation from the agent: its unsent messages are cancelled, and none starts afterwards.",
		"`bot` hands it back, and the agent answers what the customer wrote since the last message that went out.")
	remove(r.with(forFullAdmins), a.Privacy.EraseConversation, "Erases its messages and traces for good. Its contact stays, and its visits and conversions as anonymous figures.")
	handle(r, r.standard(http.MethodGet, "/{id}/messages", "List", "messages", []string{"The newest comes first."}),
		func(ctx context.Context, tenant id.Tenant, in *threadQuery) (inbox.Thread, error) {
			return a.Inbox.Messages(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, in.Stretch)
		})
	handle(r, r.standard(http.MethodGet, "/{id}/turns", "List", "turns", []string{"The newest comes first."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Conversation]) (db.List[turns.Turn], error) {
			return a.Traces.List(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, in.Page)
		})

	a.registerDesk(r)
	a.registerCopilot(r)

	read(a.resource(forAttendants, "/turns", "turn", "Traces",
		"Why an agent answered as it did: the prompt, each call with its result and effects, timings and tokens. Each of its messages has the `turn_id`."),
		a.Traces.Get)

	r = a.resource(forAdmins, "/conversions", "conversion", "Conversions", "What tools reported with the `event` key.")
	list(r, a.Conversions.List, "The newest comes first.")
	read(r, a.Conversions.Get)
	remove(r, a.Conversions.Delete)
}

func (a *api) updateConversation(ctx context.Context, tenant id.Tenant, conversation id.Conversation, patch conversationPatch) (inbox.Detail, error) {
	kind, name, err := a.Tenants.Status(ctx, tenant, patch.Status)
	if err != nil {
		return inbox.Detail{}, err
	}
	change := inbox.Update{Status: inbox.Status(kind), StatusName: name, Tags: patch.Tags, AddTags: patch.AddTags, RemoveTags: patch.RemoveTags}
	return a.changed(ctx, conversation, func(ref inbox.Ref) error { return a.Inbox.Update(ctx, ref, atDesk(ctx), change) })
}
