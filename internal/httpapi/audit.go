package httpapi

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

const auditTimeout = 5 * time.Second

func (a *api) registerAudit() {
	entries := func(ctx context.Context, tenant id.Tenant, filter *audit.Filter) (db.List[audit.Entry], error) {
		return a.Audit.List(ctx, tenant, filter)
	}
	r := a.resource(forFullAdmins, "/audit-log", "audit entry", "Audit log",
		"Who changed what, and who signed in, for a year. It names the fields that were set, never their values, and leaves out sends.")
	handle(r, route{method: http.MethodGet, name: "list-audit-entries", summary: "List entries", about: "The newest comes first."}, entries)
	handle(r.with(forOperators), route{method: http.MethodGet, path: "/installation", name: "list-installation-audit-entries",
		summary: "List the installation's entries", about: "What operators did, other than inside a tenant."}, entries)
}

// audited reports whether a route's successes go in the audit log. Sends are too many, and name their sender already.
func (r resource) audited(call route) bool {
	return call.discloses || call.method != http.MethodGet && !call.unaudited && !slices.Contains(r.access.scopes, accounts.ScopeSend)
}

// record logs a call that has succeeded. A change is committed by then, so its caller still
// gets an answer if this fails. An export has yet to be written, and is refused.
func (r resource) record(ctx context.Context, call route, in, out any) (refusal error) {
	current := exchangeOf(ctx)
	entry := r.entry(reflect.ValueOf(in).Elem(), reflect.Indirect(reflect.ValueOf(out)))
	entry.Operation, entry.Address, entry.ActorName = call.name, r.api.browsers.address(current.request).String(), current.caller.Name
	if entry.ActorKind, entry.ActorID = actor(current.caller); entry.ActorKind == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), auditTimeout)
	defer cancel()
	logs, err := r.logsOf(ctx, current.caller, entry)
	for _, tenant := range logs {
		err = errors.Join(err, r.api.Audit.Record(ctx, tenant, entry))
	}
	if err == nil || call.discloses {
		return err
	}
	slog.ErrorContext(ctx, "not in the audit log", "operation", call.name, "actor", entry.ActorID, "object", entry.ObjectID, "error", err)
	return nil
}

func actor(caller accounts.Caller) (kind string, who audit.ID) {
	switch {
	case !caller.Key.IsZero():
		return "key", audit.ID(caller.Key)
	case caller.Operator && caller.User.IsZero():
		return "operator_token", who
	case caller.Operator:
		return "operator", audit.ID(caller.User)
	case !caller.User.IsZero():
		return "user", audit.ID(caller.User)
	}
	return "", who
}

// logsOf names the tenants whose logs get an entry. Zero is the installation.
func (r resource) logsOf(ctx context.Context, caller accounts.Caller, entry audit.Entry) ([]id.Tenant, error) {
	switch {
	case r.access.least == anOperator && r.noun == "tenant":
		return []id.Tenant{id.Tenant(entry.ObjectID), {}}, nil
	case r.access.least == anOperator, !caller.Tenant.IsZero():
		return []id.Tenant{caller.Tenant}, nil
	}
	// What users do with their own account concerns each of their tenants.
	me, err := r.api.Accounts.Me(ctx, caller.User)
	var logs []id.Tenant
	for _, membership := range me.Memberships {
		logs = append(logs, membership.TenantID)
	}
	if me.Operator {
		logs = append(logs, id.Tenant{})
	}
	return logs, err
}

// entry finds a call's object by convention: its ID is the path's or else the
// reply's, and its name is the Name or the Email of a reply that is that object.
func (r resource) entry(in, out reflect.Value) audit.Entry {
	replied := idOf(out)
	entry := audit.Entry{ObjectKind: r.noun, ObjectID: cmp.Or(idOf(in), replied), Fields: setFields(fieldOf(in, "Body"))}
	// A customer's name would outlive the customer's erasure.
	if replied == entry.ObjectID && r.noun != "contact" && r.noun != "conversation" && r.noun != "test" {
		entry.ObjectName = cmp.Or(textOf(out, "Name"), textOf(out, "Email"))
	}
	return entry
}

func fieldOf(object reflect.Value, name string) reflect.Value {
	if object.Kind() != reflect.Struct {
		return reflect.Value{}
	}
	return reflect.Indirect(object.FieldByName(name))
}

func idOf(object reflect.Value) (found audit.ID) {
	if field := fieldOf(object, "ID"); field.Kind() == reflect.Array && isID(field.Type()) {
		reflect.Copy(reflect.ValueOf(found[:]), field)
	}
	return found
}

func textOf(object reflect.Value, name string) string {
	if field := fieldOf(object, name); field.Kind() == reflect.String {
		return field.String()
	}
	return ""
}

// setFields gives the JSON names of the fields of a body that are not zero.
func setFields(body reflect.Value) (names []string) {
	if body.Kind() != reflect.Struct {
		return nil
	}
	for field, value := range body.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			names = append(names, setFields(value)...)
		case name != "" && name != "-" && !value.IsZero():
			names = append(names, name)
		}
	}
	return names
}
