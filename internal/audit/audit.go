// Package audit records who changed what. An entry holds names and ids, and never a value that was set.
package audit

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// ID identifies an entry, an actor or an object, of any kind.
type ID = id.Of[any]

// Entry is one change, or one sign-in.
type Entry struct {
	ID         ID        `json:"id"`
	At         time.Time `json:"at"`
	ActorKind  string    `json:"actor_kind" enum:"user,operator,key,operator_token,shell"`
	ActorID    ID        `json:"actor_id,omitzero"`
	ActorName  string    `json:"actor_name" doc:"As it was then."`
	Address    string    `json:"address" example:"203.0.113.7"`
	Operation  string    `json:"operation" example:"update-agent" doc:"The call's operationId."`
	ObjectKind string    `json:"object_kind" example:"agent"`
	ObjectID   ID        `json:"object_id,omitzero"`
	ObjectName string    `json:"object_name,omitzero"`
	Fields     []string  `json:"fields" doc:"The fields that the request set."`
}

// Filter narrows a list. What is zero admits every entry.
type Filter struct {
	db.Page
	ActorID    string    `query:"actor_id" maxLength:"36" doc:"A user or a key."`
	ObjectID   string    `query:"object_id" maxLength:"36"`
	ObjectKind string    `query:"object_kind" maxLength:"100"`
	Operation  string    `query:"operation" maxLength:"100"`
	Since      time.Time `query:"since"`
	Until      time.Time `query:"until"`
}

// Log is the audit log of all tenants, and of the installation.
type Log struct{ db *db.DB }

// NewLog returns the Log of a database.
func NewLog(database *db.DB) *Log { return &Log{db: database} }

// sqlRecord gives an object that is gone the name under which the same log last saw it.
const sqlRecord = `
INSERT INTO audit_log (id, tenant_id, actor_kind, actor_id, actor_name, address, operation, object_kind, object_id, object_name, fields)
SELECT $1, $2::uuid, $3, $4, $5, $6, $7, $8, $9::uuid,
        coalesce(nullif($10, ''), (SELECT object_name FROM audit_log WHERE object_id = $9 AND tenant_id IS NOT DISTINCT FROM $2
                                   ORDER BY id DESC LIMIT 1), ''),
        coalesce($11::text[], '{}')
WHERE $2 IS NULL OR EXISTS (SELECT FROM tenants WHERE id = $2 FOR KEY SHARE)`

// Record adds an entry to a tenant's log, unless it has been erased, or for a zero tenant to the installation's.
func (l *Log) Record(ctx context.Context, tenant id.Tenant, e Entry) error {
	_, err := l.db.AcrossTenants().Exec(ctx, sqlRecord, id.New[ID](), tenant, e.ActorKind, e.ActorID, e.ActorName, e.Address,
		e.Operation, e.ObjectKind, e.ObjectID, db.Text(e.ObjectName), e.Fields)
	return err
}

const (
	sqlEntries = `
SELECT id, at, actor_kind, actor_id, actor_name, address, operation, object_kind, object_id, object_name, fields FROM audit_log
WHERE ($1::uuid IS NULL OR id < $1) AND ($2::uuid IS NULL OR actor_id = $2) AND ($3::uuid IS NULL OR object_id = $3)
  AND $4 IN ('', object_kind) AND $5 IN ('', operation)
  AND ($6::timestamptz IS NULL OR at >= $6) AND ($7::timestamptz IS NULL OR at < $7)`
	sqlOfTenant       = sqlEntries + ` AND tenant_id = $9 ORDER BY id DESC LIMIT $8`
	sqlOfInstallation = sqlEntries + ` AND tenant_id IS NULL ORDER BY id DESC LIMIT $8`
)

// List gives a tenant's entries, or for a zero tenant the installation's, newest first.
func (l *Log) List(ctx context.Context, tenant id.Tenant, filter *Filter) (list db.List[Entry], err error) {
	var before, actor, object ID
	if err := filter.After(&before); err != nil {
		return list, err
	}
	if filter.ActorID != "" && actor.UnmarshalText([]byte(filter.ActorID)) != nil {
		return list, fault.Invalid("query.actor_id", "not an id")
	}
	if filter.ObjectID != "" && object.UnmarshalText([]byte(filter.ObjectID)) != nil {
		return list, fault.Invalid("query.object_id", "not an id")
	}
	args := []any{before, actor, object, filter.ObjectKind, filter.Operation, db.Time(&filter.Since), db.Time(&filter.Until), filter.Fetch()}
	collect := func(rows pgx.Rows, _ error) error {
		entries, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Entry])
		list = db.NewList(entries, filter.Page, func(e Entry) ID { return e.ID })
		return err
	}
	if tenant.IsZero() {
		err = collect(l.db.AcrossTenants().Query(ctx, sqlOfInstallation, args...))
	} else {
		err = l.db.InTenant(ctx, tenant, func(tx pgx.Tx) error { return collect(tx.Query(ctx, sqlOfTenant, append(args, tenant)...)) })
	}
	return list, err
}

// Forget deletes the entries that are over a year old.
func (l *Log) Forget(ctx context.Context) error {
	_, err := l.db.AcrossTenants().Exec(ctx, `DELETE FROM audit_log WHERE at < now() - interval '1 year'`)
	return err
}
