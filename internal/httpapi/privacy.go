package httpapi

import (
	"context"
	"log/slog"
	"mime"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/privacy"
)

const zipType = "application/zip"

type closing struct {
	Name string `json:"name" maxLength:"200" doc:"The tenant's name, to confirm."`
}

func (a *api) registerPrivacy() {
	r := a.resource(forFullAdmins, "", "tenant", "Privacy",
		"Export, retention and closing an account. A contact or a conversation is erased by its own `DELETE`.")
	handle(r, route{method: http.MethodGet, path: "/retention", name: "get-retention", summary: "Get retention periods"},
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (privacy.Retention, error) {
			return a.Privacy.Retention(ctx, tenant)
		})
	handle(r, route{method: http.MethodPut, path: "/retention", name: "set-retention", summary: "Set retention periods",
		about: "What is already older than a period begins to go within a minute, for good."},
		func(ctx context.Context, tenant id.Tenant, in *withBody[privacy.Retention]) (privacy.Retention, error) {
			return a.Privacy.SetRetention(ctx, tenant, in.Body)
		})

	contacts := r
	contacts.noun = "contact"
	handleExport(contacts, route{path: "/contacts/{id}/export", name: "export-contact", summary: "Export contact"},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Contact]) (*privacy.Export, error) {
			return a.Privacy.ExportContact(ctx, tenant, in.ID)
		})
	handleExport(r.with(forOwners), route{path: "/tenant/export", name: "export-own-tenant", summary: "Export everything"},
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (*privacy.Export, error) {
			return a.Privacy.ExportTenant(ctx, tenant)
		})
	handleExport(r.with(forOperators), route{path: "/tenants/{id}/export", name: "export-tenant", summary: "Export a tenant"},
		func(ctx context.Context, _ id.Tenant, in *withID[id.Tenant]) (*privacy.Export, error) {
			return a.Privacy.ExportTenant(ctx, in.ID)
		})

	handle(r.with(access{least: accounts.Owner, keyless: true}), route{method: http.MethodPost, path: "/tenant/close", name: "close-own-tenant",
		summary: "Close the account", unaudited: true,
		about: "Erases the tenant and all that it has, and its users who have no other. This cannot be undone."}, a.closeTenant)
}

// closeTenant writes to the installation's log, as the tenant's own is going. Of an owner it keeps only the id.
func (a *api) closeTenant(ctx context.Context, own id.Tenant, in *withBody[closing]) (nothing, error) {
	tenant, err := a.Tenants.Get(ctx, own)
	if err == nil {
		err = privacy.CheckName(tenant.Name, in.Body.Name)
	}
	if err == nil {
		err = a.Privacy.EraseTenant(ctx, own)
	}
	if err != nil {
		return nothing{}, err
	}
	entry := audit.Entry{Operation: "close-own-tenant", ObjectKind: "tenant", ObjectID: audit.ID(own), ObjectName: tenant.Name}
	entry.ActorKind, entry.ActorID = actor(callerOf(ctx))
	return nothing{}, a.Audit.Record(context.WithoutCancel(ctx), id.Tenant{}, entry)
}

// handleExport registers a GET that streams a zip.
func handleExport[In any](r resource, call route, prepare func(context.Context, id.Tenant, *In) (*privacy.Export, error)) {
	call.method, call.status, call.discloses = http.MethodGet, http.StatusOK, true
	call.about = "A zip with a JSON array for each table, and the files. It has no secret. If it fails half-way, the connection is dropped."
	handle(r, call, func(ctx context.Context, tenant id.Tenant, in *In) (func(huma.Context), error) {
		export, err := prepare(ctx, tenant, in)
		return func(reply huma.Context) {
			reply.SetHeader("Content-Type", zipType)
			reply.SetHeader("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": export.Filename}))
			if err := export.Write(ctx, reply.BodyWriter()); err != nil {
				if ctx.Err() == nil {
					slog.ErrorContext(ctx, "an export was cut short", "operation", call.name, "error", err)
				}
				panic(http.ErrAbortHandler) // or the download would look complete
			}
		}, err
	})
	r.api.huma.OpenAPI().Paths[prefix+call.path].Get.Responses["200"].Content = map[string]*huma.MediaType{zipType: anyFile()["*/*"]}
}
