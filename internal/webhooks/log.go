package webhooks

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// State is how far a delivery has come.
type State string

// The states of a delivery.
const (
	Pending   State = "pending"
	Delivered State = "delivered"
	Failed    State = "failed"
)

// Delivery is one event for one endpoint.
type Delivery struct {
	EventID       id.Event        `json:"event_id" doc:"The webhook-id."`
	Type          string          `json:"type"`
	State         State           `json:"state" enum:"pending,delivered,failed"`
	Payload       json.RawMessage `json:"payload"`
	Attempts      []Attempt       `json:"attempts" doc:"The last 20, oldest first."`
	NextAttemptAt *time.Time      `json:"next_attempt_at"`
	CreatedAt     time.Time       `json:"created_at"`
}

// Filter narrows an endpoint's log.
type Filter struct {
	db.Page
	State State     `query:"state" enum:"pending,delivered,failed"`
	Type  string    `query:"type" maxLength:"100"`
	Since time.Time `query:"since"`
	Until time.Time `query:"until"`
}

// Replay chooses failed deliveries to send again.
type Replay struct {
	Since time.Time `json:"since" doc:"Those created from this time on."`
}

// Replayed says how many deliveries were queued again.
type Replayed struct {
	Count int64 `json:"count"`
}

const (
	deliveryColumns = `event_id, type, state, payload::json, attempts, CASE WHEN state = 'pending' THEN due_at END, created_at`
	ofEndpoint      = ` WHERE tenant_id = $1 AND endpoint_id = $2 `
	sqlDeliveries   = `SELECT ` + deliveryColumns + ` FROM webhook_deliveries` + ofEndpoint
	sqlReplay       = `UPDATE webhook_deliveries SET state = 'pending', tries = 0, due_at = now(), queued_at = now()` + ofEndpoint
)

const sqlLog = sqlDeliveries + `
AND ($3::uuid IS NULL OR event_id < $3) AND ($4 = '' OR state = $4) AND ($5 = '' OR type = $5)
AND ($6::timestamptz IS NULL OR created_at >= $6) AND ($7::timestamptz IS NULL OR created_at < $7)
ORDER BY event_id DESC LIMIT $8`

// Deliveries gives an endpoint's log, the newest first.
func (s *Store) Deliveries(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, filter Filter) (list db.List[Delivery], err error) {
	var after id.Event
	if err := filter.After(&after); err != nil {
		return list, err
	}
	err = s.inLog(ctx, tenant, endpoint, func(tx pgx.Tx) error {
		// Planned each time, since the filter decides the index.
		rows, _ := tx.Query(ctx, sqlLog, pgx.QueryExecModeCacheDescribe, tenant, endpoint, after,
			string(filter.State), filter.Type, db.Time(&filter.Since), db.Time(&filter.Until), filter.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Delivery])
		list = db.NewList(found, filter.Page, func(d Delivery) id.Event { return d.EventID })
		return err
	})
	return list, err
}

// Delivery reads one delivery.
func (s *Store) Delivery(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, event id.Event) (Delivery, error) {
	return s.oneDelivery(ctx, sqlDeliveries+`AND event_id = $3`, tenant, endpoint, event)
}

// Replay starts a delivery's attempts afresh, whatever its state.
func (s *Store) Replay(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, event id.Event) (Delivery, error) {
	return s.oneDelivery(ctx, sqlReplay+`AND event_id = $3 RETURNING `+deliveryColumns, tenant, endpoint, event)
}

// ReplayFailed replays an endpoint's failed deliveries.
func (s *Store) ReplayFailed(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, replay Replay) (replayed Replayed, err error) {
	err = s.inLog(ctx, tenant, endpoint, func(tx pgx.Tx) error {
		done, err := tx.Exec(ctx, sqlReplay+`AND state = 'failed' AND created_at >= $3`, tenant, endpoint, replay.Since)
		replayed.Count = done.RowsAffected()
		return err
	})
	return replayed, err
}

func (s *Store) oneDelivery(ctx context.Context, sql string, tenant id.Tenant, endpoint id.Endpoint, event id.Event) (found Delivery, err error) {
	err = s.inLog(ctx, tenant, endpoint, func(tx pgx.Tx) error {
		found, err = db.One(ctx, tx, fault.NotFound("delivery"), pgx.RowToStructByPos[Delivery], sql, tenant, endpoint, event)
		return err
	})
	return found, err
}

// inLog runs fn if the endpoint exists.
func (s *Store) inLog(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, fn func(pgx.Tx) error) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := oneEndpoint(ctx, tx, sqlEndpoints+` AND id = $2`, tenant, endpoint); err != nil {
			return err
		}
		return fn(tx)
	})
}
