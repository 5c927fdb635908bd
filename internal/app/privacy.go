package app

import (
	"context"
	"io"

	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/tenants"
)

// ExportTenant writes a tenant's zip, for whoever can reach the database.
func (a *App) ExportTenant(ctx context.Context, tenant id.Tenant, w io.Writer) error {
	found, err := a.tenants.Get(ctx, tenant)
	if err != nil {
		return err
	}
	export, err := a.privacy.ExportTenant(ctx, tenant)
	if err == nil {
		err = a.recordShell(ctx, "export-tenant", found)
	}
	if err != nil {
		return err
	}
	return export.Write(ctx, w)
}

// EraseTenant erases the tenant that has this id and this name, for whoever can reach
// the database. It needs no worker, other than to remove files from a bucket.
func (a *App) EraseTenant(ctx context.Context, tenant id.Tenant, name string) error {
	found, err := a.tenants.Get(ctx, tenant)
	if err == nil {
		err = privacy.CheckName(found.Name, name)
	}
	if err == nil {
		err = a.privacy.EraseTenant(ctx, tenant)
	}
	if err == nil {
		err = a.recordShell(ctx, "delete-tenant", found)
	}
	if err != nil {
		return err
	}
	return a.privacy.Finish(ctx, tenant)
}

func (a *App) recordShell(ctx context.Context, operation string, tenant tenants.Tenant) error {
	entry := audit.Entry{ActorKind: "shell", Operation: operation, ObjectKind: "tenant", ObjectID: audit.ID(tenant.ID), ObjectName: tenant.Name}
	if err := a.audit.Record(ctx, tenant.ID, entry); err != nil {
		return err
	}
	return a.audit.Record(ctx, id.Tenant{}, entry)
}
