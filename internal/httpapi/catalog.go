package httpapi

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/catalog"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// Spreadsheet is a file in the body, and how to read it. It is exported so that huma sees it when embedded.
type Spreadsheet struct {
	catalog.Reading

	file io.Reader
}

// Resolve implements [huma.Resolver].
func (s *Spreadsheet) Resolve(call huma.Context) []error {
	s.file = call.BodyReader()
	_ = call.SetReadDeadline(time.Now().Add(uploadTimeout)) // or else the server's own holds
	return nil
}

type importRequest struct {
	Spreadsheet
	SkipProblems bool `query:"skip_problems" doc:"Imports the other rows when some have a problem."`
}

func (a *api) registerCatalog() {
	r := a.resource(forAdmins, "/products", "product", "Catalog", "The products that agents with the group `catalog` search and show.")
	create(r, a.Catalog.Create)
	handle(r.with(forAttendants), r.standard(http.MethodGet, "", "List", "products", nil),
		func(ctx context.Context, tenant id.Tenant, filter *catalog.Filter) (db.List[catalog.Product], error) {
			return a.Catalog.List(ctx, tenant, *filter)
		})
	read(r.with(forAttendants), a.Catalog.Get)
	update(r, a.Catalog.Update)
	remove(r, a.Catalog.Delete)

	handle(r, route{method: http.MethodPost, path: "/import/preview", name: "preview-product-import", summary: "Preview import", unaudited: true,
		about: "The body is a CSV or XLSX file of up to 32 MiB. Says how it would be read, and changes nothing."},
		func(ctx context.Context, tenant id.Tenant, in *Spreadsheet) (catalog.Report, error) {
			return a.Catalog.Preview(ctx, tenant, in.file, in.Reading)
		})
	handle(r, route{method: http.MethodPost, path: "/import", name: "import-products", summary: "Import products",
		about: "Takes what the preview takes. A row updates the product with its code, or else with its name. Fields with no column stay as they are."},
		func(ctx context.Context, tenant id.Tenant, in *importRequest) (catalog.Report, error) {
			return a.Catalog.Import(ctx, tenant, in.file, in.Reading, in.SkipProblems)
		})
	for _, path := range []string{"/import", "/import/preview"} {
		a.huma.OpenAPI().Paths[prefix+r.path+path].Post.RequestBody = &huma.RequestBody{Required: true, Content: anyFile()}
	}
}
