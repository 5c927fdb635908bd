package limits

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/tenants"
)

const recordTimeout = 5 * time.Second

// Meter is for a client that is used outside a turn's own steps. Under a halt its calls
// fail as a [models.Quota], and otherwise what they use is recorded. agent may be zero.
func Meter(ctx context.Context, database *db.DB, client *models.Client, tenant id.Tenant, agent id.Agent) error {
	var halt tenants.Halt
	err := database.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT halt FROM tenants WHERE id = $1`, tenant).Scan(&halt)
	})
	client.Meter(halt.Err(), func(ctx context.Context, model string, used models.Usage) {
		Record(ctx, database, tenant, agent, model, used)
	})
	return err
}

const sqlRecord = `INSERT INTO usage (tenant_id, agent_id, model, input, cached, output) SELECT id, $2, $3, $4, $5, $6 FROM tenants WHERE id = $1`

// Record counts tokens that no conversation's turn does. They are paid for by then, so a
// failure is only logged, and the caller keeps what it bought.
func Record(ctx context.Context, database *db.DB, tenant id.Tenant, agent id.Agent, model string, used models.Usage) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	err := database.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlRecord, tenant, agent, model, used.Input, used.Cached, used.Output)
		return err
	})
	if err != nil {
		slog.WarnContext(ctx, "a model's usage was not recorded", "tenant", tenant, "model", model, "error", err)
	}
}
