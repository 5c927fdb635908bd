package webhooks

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// The events that report an alert.
const (
	EventAlertOpened = "alert.opened"
	EventAlertClosed = "alert.closed"
)

const (
	untold           = `(NOT told_opened OR resolved_at IS NOT NULL AND NOT told_closed)`
	sqlUntoldTenants = `SELECT DISTINCT tenant_id FROM alerts WHERE ` + untold
	sqlUntold        = `
SELECT id, kind, channel_id, provider_id, server_id, message, created_at, resolved_at, told_opened
FROM alerts WHERE tenant_id = $1 AND ` + untold + ` ORDER BY id FOR NO KEY UPDATE`
	sqlTold = `UPDATE alerts SET told_opened = true, told_closed = resolved_at IS NOT NULL WHERE tenant_id = $1 AND id = $2`
)

// PublishAlerts publishes, once each, the opening and closing of any tenant's alerts.
// It reads them afterwards because many features raise and clear alerts without
// learning whether that changed anything.
func PublishAlerts(ctx context.Context, database *db.DB) error {
	rows, _ := database.AcrossTenants().Query(ctx, sqlUntoldTenants)
	tenants, err := pgx.CollectRows(rows, pgx.RowTo[id.Tenant])
	if err != nil {
		return fmt.Errorf("look for alerts to publish: %w", err)
	}
	for _, tenant := range tenants {
		if err := database.Run(ctx, publishAlerts(tenant)); err != nil {
			return fmt.Errorf("publish alerts: %w", err)
		}
	}
	return nil
}

func publishAlerts(tenant id.Tenant) db.Step {
	type news struct {
		alerts.Alert
		closedAt   time.Time
		toldOpened bool
	}
	var found []news
	return db.Step{
		Tenant: tenant,
		Read: func(q *db.Queue) {
			found = nil
			q.Query(sqlUntold, func(row pgx.Rows) error {
				var n news
				err := row.Scan(&n.ID, &n.Kind, &n.ChannelID, &n.ProviderID, &n.ServerID, &n.Message, &n.CreatedAt, db.Time(&n.closedAt), &n.toldOpened)
				found = append(found, n)
				return err
			}, tenant)
		},
		Write: func(q *db.Queue) error {
			for _, n := range found {
				if !n.toldOpened {
					Publish(q, tenant, Event{ID: id.New[id.Event](), Type: EventAlertOpened, At: n.CreatedAt, Data: n.Alert})
				}
				if !n.closedAt.IsZero() {
					Publish(q, tenant, Event{ID: id.New[id.Event](), Type: EventAlertClosed, At: n.closedAt, Data: n.Alert})
				}
				q.Exec(sqlTold, tenant, n.ID)
			}
			return nil
		},
	}
}
