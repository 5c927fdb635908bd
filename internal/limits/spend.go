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

// Spender is whose account a model's use goes on. Only Tenant is required.
type Spender struct {
	Tenant id.Tenant
	// Agent defaults to that of the conversation's visit, which also gives the ad.
	Agent        id.Agent
	Conversation id.Conversation
}

// Meter is for a client that is used outside a turn's own steps. Under a halt its calls
// fail as a [models.Quota], and otherwise what they use is recorded.
func Meter(ctx context.Context, database *db.DB, client *models.Client, by Spender) error {
	var halt tenants.Halt
	err := database.InTenant(ctx, by.Tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT halt FROM tenants WHERE id = $1`, by.Tenant).Scan(&halt)
	})
	client.Meter(halt.Err(), func(ctx context.Context, model string, used models.Usage) {
		Record(ctx, database, by, model, used)
	})
	return err
}

const sqlRecord = `
INSERT INTO usage (tenant_id, agent_id, episode_id, model, input, cached, output)
SELECT t.id, coalesce($2, e.agent_id), e.id, $4, $5, $6, $7
FROM tenants t
LEFT JOIN conversations c ON c.tenant_id = t.id AND c.id = $3
LEFT JOIN episodes e ON e.tenant_id = t.id AND e.id = c.episode_id
WHERE t.id = $1`

// Record counts tokens that no conversation's turn does. They are paid for by then, so a
// failure is only logged, and the caller keeps what it bought.
func Record(ctx context.Context, database *db.DB, by Spender, model string, used models.Usage) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTimeout)
	defer cancel()
	err := database.InTenant(ctx, by.Tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlRecord, by.Tenant, by.Agent, by.Conversation, model, used.Input, used.Cached, used.Output)
		return err
	})
	if err != nil {
		slog.WarnContext(ctx, "a model's usage was not recorded", "tenant", by.Tenant, "model", model, "error", err)
	}
}
