package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/copilot"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
)

type draftPlace struct {
	ID    id.Suggestion `path:"id"`
	Index int           `path:"index" doc:"The draft's place in drafts, from 0."`
}

// registerCopilot adds the suggestions, of which two routes are under conversations.
func (a *api) registerCopilot(conversations resource) {
	r := a.resource(forAttendants, "/suggestions", "suggestion", "Copilot",
		"Copilot drafts a reply with the agent's tools. It sends nothing and changes nothing: only these calls do.")
	conversations.tag = r.tag
	handle(conversations, route{method: http.MethodPost, path: "/{id}/suggestions", name: "create-suggestion", summary: "Ask for a suggestion", unaudited: true, status: http.StatusCreated,
		about: "Waits for Copilot. Tools that write really run, except those that need approval."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Conversation, *copilot.Request]) (copilot.Suggestion, error) {
			return a.Copilot.Suggest(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, orZero(in.Body))
		})
	handle(conversations, r.standard(http.MethodGet, "/{id}/suggestions", "List", "suggestions", []string{"The newest comes first."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Conversation]) (db.List[copilot.Suggestion], error) {
			return a.Copilot.List(ctx, inbox.Ref{Tenant: tenant, ID: in.ID}, in.Page)
		})
	read(r, a.Copilot.Get)
	handle(r, route{method: http.MethodPost, path: "/{id}/accept", name: "accept-suggestion", summary: "Accept suggestion", unaudited: true,
		about: "Sends its text, or the edited one, and takes the conversation from the agent. A second call sends nothing. Answers 409 once it is stale."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Suggestion, *copilot.Acceptance]) (outreach.Receipt, error) {
			return a.Copilot.Accept(ctx, sender(ctx, tenant, ""), in.ID, orZero(in.Body))
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/dismiss", name: "dismiss-suggestion", summary: "Dismiss suggestion", unaudited: true},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Suggestion]) (copilot.Suggestion, error) {
			return a.Copilot.Dismiss(ctx, sender(ctx, tenant, ""), in.ID)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/drafts/{index}/send", name: "send-draft", summary: "Send draft", unaudited: true, about: "A second call sends nothing."},
		func(ctx context.Context, tenant id.Tenant, in *draftPlace) (outreach.Receipt, error) {
			return a.Copilot.SendDraft(ctx, sender(ctx, tenant, ""), in.ID, in.Index)
		})
}

type approvalQuery struct {
	db.Page
	ConversationID id.Conversation `query:"conversation_id" doc:"Lists all of this conversation's, whatever their state."`
}

func (a *api) registerApprovals() {
	r := a.resource(forAttendants, "/approvals", "approval", "Approvals", "Calls that an agent needs leave for, and its questions to the staff.")
	handle(r, r.standard(http.MethodGet, "", "List", "approvals", []string{"The pending ones, newest first."}),
		func(ctx context.Context, tenant id.Tenant, in *approvalQuery) (db.List[approvals.Approval], error) {
			return a.Approvals.List(ctx, tenant, in.ConversationID, in.Page)
		})
	read(r, a.Approvals.Get)
	handle(r, route{method: http.MethodPost, path: "/{id}/decide", name: "decide-approval", summary: "Decide approval",
		about: "An allowed call is made once, with exactly the stored arguments, and the agent goes on from its result."},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Approval, approvals.Decision]) (approvals.Approval, error) {
			return a.Approvals.Decide(ctx, tenant, in.ID, callerOf(ctx).Name, in.Body)
		})
}
