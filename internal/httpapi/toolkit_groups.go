package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/images"
	"github.com/prosahq/prosa/internal/memory"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/websearch"
)

func (a *api) registerMemory() {
	r := a.resource(forAttendants, "", "contact", "Memory",
		"What agents with the group `memory` know of a contact and a conversation. A change reaches the model in its next turn.")
	const facts, notebook = "/contacts/{id}/facts", "/conversations/{id}/notebook"
	handle(r, r.standard(http.MethodGet, facts, "List", "facts", []string{"All of them, by topic: a contact has at most 40."}),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Contact]) (db.List[memory.Fact], error) {
			return a.Memory.Facts(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodPost, facts, "Set", "fact", []string{"Adds a fact, or replaces the one that has its topic."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Contact, memory.FactInput]) (memory.Fact, error) {
			return a.Memory.SetFact(ctx, tenant, in.ID, in.Body)
		})

	r.noun = "conversation"
	handle(r, r.standard(http.MethodGet, notebook, "Get", "notebook", nil),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Conversation]) (memory.Notebook, error) {
			return a.Memory.Notebook(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodPut, notebook, "Set", "notebook", nil),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Conversation, memory.NotebookInput]) (memory.Notebook, error) {
			return a.Memory.SetNotebook(ctx, tenant, in.ID, in.Body)
		})

	r.path, r.noun = "/facts", "fact"
	remove(r, a.Memory.DeleteFact)
}

func (a *api) registerWebSearch() {
	r := a.resource(forAdmins, "/web-search", "web search settings", "Web search", "The account with Tavily or Brave that the group `web` searches with.")
	handle(r, r.standard(http.MethodGet, "", "Get", r.noun, nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (websearch.Settings, error) {
			return a.WebSearch.Settings(ctx, tenant)
		})
	handle(r, r.standard(http.MethodPut, "", "Set", r.noun, []string{"Saves the key without trying it."}),
		func(ctx context.Context, tenant id.Tenant, in *withBody[websearch.Input]) (websearch.Settings, error) {
			return a.WebSearch.Configure(ctx, tenant, in.Body)
		})
	handle(r, r.standard(http.MethodDelete, "", "Delete", r.noun, []string{"Erases the key. Agents can still read pages."}),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (nothing, error) {
			return nothing{}, a.WebSearch.Remove(ctx, tenant)
		})
	handle(r, route{method: http.MethodPost, path: "/test", name: "test-web-search", summary: "Test web search", unaudited: true,
		about: "Makes one search with the saved key, which the engine may charge for. Answers 409 while there is no key."},
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (websearch.TestResult, error) {
			return a.WebSearch.Test(ctx, tenant)
		})
}

func (a *api) registerImages() {
	r := a.resource(forAdmins, "/image-settings", "image settings", "Images", "The model that the group `images` draws with, and how often.")
	handle(r, r.standard(http.MethodGet, "", "Get", r.noun, nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (images.Settings, error) {
			return a.Images.Settings(ctx, tenant)
		})
	handle(r, r.standard(http.MethodPut, "", "Set", r.noun, nil),
		func(ctx context.Context, tenant id.Tenant, in *withBody[images.Settings]) (images.Settings, error) {
			return a.Images.Configure(ctx, tenant, in.Body)
		})
}

func (a *api) registerPages() {
	r := a.resource(forAttendants, "/pages", "page", "Pages", "The quotes and summaries that agents with the group `pages` have published.")
	list(r, a.Pages.List, "The newest comes first. A page is listed until 30 days after it expires.")
	handle(r, r.standard(http.MethodPost, "/{id}/revoke", "Revoke", "page", []string{"Its link stops working at once, and its body is erased."}),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Page]) (pages.Page, error) {
			return a.Pages.Revoke(ctx, tenant, in.ID)
		})
}
