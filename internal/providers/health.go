package providers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

const (
	// failurePause keeps a provider that fails many calls from causing a write for each.
	failurePause = 10 * time.Second
	noteTimeout  = 2 * time.Second
)

const (
	sqlFails = `
INSERT INTO provider_failures (tenant_id, provider_id, last_error) SELECT tenant_id, id, $3 FROM providers WHERE tenant_id = $1 AND id = $2
ON CONFLICT (tenant_id, provider_id) DO UPDATE SET last_error = $3, failed_at = now()`
	sqlRecovers = `DELETE FROM provider_failures WHERE tenant_id = $1 AND provider_id = $2`
)

// health notes whether one client's calls fail, from which alerts are raised. While all
// is well it writes once, in case another client left a failure behind.
type health struct {
	db       *db.DB
	tenant   id.Tenant
	provider id.Provider

	well atomic.Bool
	// notedAt is when a failure was last written, in Unix nanoseconds.
	notedAt atomic.Int64
}

func (h *health) completed(ctx context.Context, err error) {
	failure, _ := errors.AsType[*models.Error](err)
	switch {
	case err != nil && failure == nil: // cancelled
	case failure == nil, failure.Kind == models.Refused, failure.Kind == models.Truncated, failure.Kind == models.ContextTooLong:
		if !h.well.Load() && !h.well.Swap(true) {
			h.note(ctx, sqlRecovers)
		}
	default:
		slog.WarnContext(ctx, "a model call failed", "tenant", h.tenant, "provider", h.provider, "error", err)
		if last, now := h.notedAt.Load(), time.Now().UnixNano(); now-last > int64(failurePause) && h.notedAt.CompareAndSwap(last, now) {
			h.note(ctx, sqlFails, db.Text(explain(failure)))
			h.well.Store(false)
		}
	}
}

// explain keeps a refused request's message, which may quote a customer, out of an
// alert, which outlives the customer's erasure.
func explain(failure *models.Error) string {
	if failure.Kind == models.BadRequest {
		return fmt.Sprintf("the model provider refused the request (HTTP %d); the trace of a failed turn has its reason", failure.Status)
	}
	return failure.Error()
}

func (h *health) note(ctx context.Context, sql string, args ...any) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), noteTimeout)
	defer cancel()
	err := h.db.Share(ctx, db.Step{Tenant: h.tenant, Write: func(q *db.Queue) error {
		q.Exec(sql, append([]any{h.tenant, h.provider}, args...)...)
		return nil
	}})
	if err != nil {
		h.well.Store(false)
		slog.WarnContext(ctx, "cannot store a model provider's health", "provider", h.provider, "error", err)
	}
}
