package httpapi

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/knowledge"
)

type knowledgeReplacement struct {
	ID       knowledge.SourceID `path:"id"`
	Filename string             `query:"filename" maxLength:"240"`

	upload upload
}

// Resolve implements [huma.Resolver].
func (r *knowledgeReplacement) Resolve(call huma.Context) []error { return r.upload.Resolve(call) }

func (a *api) registerKnowledge() {
	base := a.resource(forAdmins, "/knowledge", "knowledge base", "Knowledge base",
		"Files and web pages that agents with the group `knowledge` answer from. They are read in the background: follow a source's `state`.")
	r := base
	r.path, r.noun = "/knowledge/sources", "knowledge source"

	const aboutFile = "The body is the file itself: PDF, DOCX, Markdown or text, up to 25 MB."
	handle(base, route{method: http.MethodPost, path: "/files", name: "upload-knowledge-file", summary: "Upload knowledge file", status: http.StatusCreated, about: aboutFile},
		func(ctx context.Context, tenant id.Tenant, in *upload) (knowledge.Source, error) {
			return a.Knowledge.AddFile(ctx, tenant, in.Filename, in.request.Body)
		})
	create(r, a.Knowledge.AddPage, "Adds a web page.")
	list(r.with(forAttendants), a.Knowledge.List)
	read(r.with(forAttendants), a.Knowledge.Get)
	update(r, a.Knowledge.Update)
	remove(r, a.Knowledge.Delete)
	handle(r, route{method: http.MethodPut, path: "/{id}/file", name: "replace-knowledge-file", summary: "Replace knowledge file",
		about: aboutFile + " The old passages answer until the new ones are ready, and stay if the file cannot be read."},
		func(ctx context.Context, tenant id.Tenant, in *knowledgeReplacement) (knowledge.Source, error) {
			return a.Knowledge.ReplaceFile(ctx, tenant, in.ID, in.Filename, in.upload.request.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/refresh", name: "refresh-knowledge-page", summary: "Read web page again"},
		func(ctx context.Context, tenant id.Tenant, in *withID[knowledge.SourceID]) (knowledge.Source, error) {
			return a.Knowledge.Refresh(ctx, tenant, in.ID)
		})
	handle(r.with(forAttendants), r.standard(http.MethodGet, "/{id}/passages", "List", "knowledge passages", nil),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[knowledge.SourceID]) (db.List[knowledge.Passage], error) {
			return a.Knowledge.Passages(ctx, tenant, in.ID, in.Page)
		})
	paths := a.huma.OpenAPI().Paths
	file := &huma.RequestBody{Required: true, Content: anyFile()}
	paths[prefix+"/knowledge/files"].Post.RequestBody, paths[prefix+r.path+"/{id}/file"].Put.RequestBody = file, file

	handle(base.with(forAttendants), route{method: http.MethodPost, path: "/search", name: "search-knowledge", summary: "Search knowledge",
		about: "Gives the passages that an agent would get.", unaudited: true},
		func(ctx context.Context, tenant id.Tenant, in *withBody[knowledge.Question]) (knowledge.Results, error) {
			return a.Knowledge.Search(ctx, tenant, in.Body)
		})
	handle(base, base.standard(http.MethodGet, "/settings", "Get", "knowledge settings", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (knowledge.Settings, error) {
			return a.Knowledge.Settings(ctx, tenant)
		})
	handle(base, base.standard(http.MethodPut, "/settings", "Set", "knowledge settings",
		[]string{"The model is tried before it is saved. Choosing another embeds every passage again, at the provider's price."}),
		func(ctx context.Context, tenant id.Tenant, in *withBody[knowledge.Settings]) (knowledge.Settings, error) {
			return a.Knowledge.Configure(ctx, tenant, in.Body)
		})
}
