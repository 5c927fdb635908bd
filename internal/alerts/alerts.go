// Package alerts tells a tenant of trouble that only the tenant can mend.
package alerts

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Kind says what is wrong. A channel, or a tenant as a whole, has at most one open alert of each kind.
type Kind string

// The kinds of alert.
const (
	// NumberPaused means that messages are parked until the token, number or billing is fixed.
	NumberPaused Kind = "number_paused"
	// SendsRefused means that Meta refuses some of the number's messages.
	SendsRefused Kind = "sends_refused"
	// Account is Meta's news of a restriction or a violation.
	Account Kind = "account"

	// BudgetNear and BudgetSpent mean that 80% and all of the month's model budget is used.
	BudgetNear  Kind = "budget_near"
	BudgetSpent Kind = "budget_spent"
	// StorageNear and StorageFull mean the same of the tenant's storage.
	StorageNear Kind = "storage_near"
	StorageFull Kind = "storage_full"
	// Suspended means that the operator has suspended the tenant.
	Suspended Kind = "suspended"
)

// Alert is an open alert.
type Alert struct {
	ID         id.Alert    `json:"id"`
	Kind       Kind        `json:"kind" enum:"number_paused,sends_refused,account,budget_near,budget_spent,storage_near,storage_full,suspended,provider_failing,server_failing"`
	ChannelID  id.Channel  `json:"channel_id,omitzero" doc:"Absent unless it concerns one channel."`
	ProviderID id.Provider `json:"provider_id,omitzero" doc:"Of provider_failing."`
	ServerID   id.Server   `json:"server_id,omitzero" doc:"Of server_failing."`
	Message    string      `json:"message"`
	CreatedAt  time.Time   `json:"created_at"`
}

// Raise opens an alert, unless one like it is open. With no channel it concerns the whole tenant.
func Raise(q *db.Queue, tenant id.Tenant, channel id.Channel, kind Kind, message string) {
	q.Exec(`INSERT INTO alerts (tenant_id, id, channel_id, kind, message) VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING`,
		tenant, id.New[id.Alert](), channel, string(kind), db.Text(message))
}

// Clear closes a channel's alert of one kind, or with no channel the tenant's.
func Clear(q *db.Queue, tenant id.Tenant, channel id.Channel, kind Kind) {
	q.Exec(`UPDATE alerts SET resolved_at = now() WHERE tenant_id = $1 AND channel_id IS NOT DISTINCT FROM $2 AND kind = $3 AND resolved_at IS NULL`,
		tenant, channel, string(kind))
}

// Store reads and dismisses alerts.
type Store struct{ db *db.DB }

// NewStore returns a Store.
func NewStore(database *db.DB) *Store { return &Store{db: database} }

// List gives a tenant's open alerts, the newest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (list db.List[Alert], err error) {
	after := id.Alert{0xff}
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
SELECT id, kind, channel_id, provider_id, server_id, message, created_at FROM alerts
WHERE tenant_id = $1 AND resolved_at IS NULL AND id < $2 ORDER BY id DESC LIMIT $3`,
			tenant, after, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Alert])
		list = db.NewList(found, page, func(a Alert) id.Alert { return a.ID })
		return err
	})
	return list, err
}

// Dismiss closes an alert. If the trouble goes on, another opens.
func (s *Store) Dismiss(ctx context.Context, tenant id.Tenant, alert id.Alert) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		closed, err := tx.Exec(ctx, `UPDATE alerts SET resolved_at = now() WHERE tenant_id = $1 AND id = $2 AND resolved_at IS NULL`, tenant, alert)
		if err == nil && closed.RowsAffected() == 0 {
			return fault.NotFound("alert")
		}
		return err
	})
}
