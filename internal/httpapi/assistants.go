package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/assistants"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const mcpPath = "/mcp"

type consentQuery struct {
	db.Page
	All bool `query:"all" doc:"Lists those of the last 30 days, whatever their state."`
}

func (a *api) registerConsents() {
	r := a.resource(forAttendants, "/consents", "consent", "Consents",
		"What assistants ask to do through Prosa's MCP server, at `"+mcpPath+"`, that may reach a customer or that erases.")
	handle(r, r.standard(http.MethodGet, "", "List", "consents", []string{"The pending ones, newest first."}),
		func(ctx context.Context, tenant id.Tenant, in *consentQuery) (db.List[assistants.Consent], error) {
			return a.Assistants.List(ctx, tenant, in.All, in.Page)
		})
	read(r, a.Assistants.Get)
	handle(r.with(forStaff), route{method: http.MethodPost, path: "/{id}/decide", name: "decide-consent", summary: "Decide consent",
		about: "An allowed request runs once, with exactly the stored arguments, and the reply has its outcome. Allowing takes the role that doing it yourself would."},
		func(ctx context.Context, _ id.Tenant, in *withIDAndBody[id.Consent, assistants.Decision]) (assistants.Consent, error) {
			return a.Assistants.Decide(ctx, a.admitted(exchangeOf(ctx).request, callerOf(ctx)), in.ID, in.Body)
		})
}

// admitted holds a caller to the same guards as this API's routes.
func (a *api) admitted(request *http.Request, caller accounts.Caller) assistants.Caller {
	return assistants.Caller{Caller: caller, Address: a.browsers.address(request).String(), May: func(operation string) error {
		guard := a.guards[operation]
		if guard == nil {
			return fault.NotFound("operation")
		}
		return guard(caller)
	}}
}

// byAssistantKey admits no other kind of key, which could go round consent through the routes.
func (a *api) byAssistantKey(r *http.Request) (caller accounts.Caller, err error) {
	if a.browsers.origins.Check(r) != nil {
		return caller, forbidden("a page of another origin made this call")
	}
	token := bearerOf(r)
	if token == "" {
		return caller, &fault.Error{Kind: fault.KindUnauthorized, Message: "send the header Authorization: Bearer <key>, with an assistant's key"}
	}
	if caller, err = a.byBearer(r.Context(), token); err == nil && !caller.Assistant {
		err = forbidden("%s takes an assistant's key, which the panel makes in Settings, under Assistants", mcpPath)
	}
	return caller, err
}

func (a *api) serveMCP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	caller, err := a.byAssistantKey(r)
	if err == nil {
		err = a.allowances.spend(caller, w)
	}
	if err == nil {
		a.Assistants.Serve(w, r, a.admitted(r, caller))
		return
	}
	refusal := explain(r.Context(), "mcp", err)
	if refusal.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeProblem(w, refusal)
}
