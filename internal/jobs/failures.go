package jobs

import (
	"context"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/prosahq/prosa/internal/telemetry"
)

// failures counts and logs the attempts that fail, and leaves retrying to River.
type failures struct{}

func (failures) HandleError(ctx context.Context, job *rivertype.JobRow, err error) *river.ErrorHandlerResult {
	if ctx.Err() != context.Canceled { // or else the worker is stopping
		telemetry.JobFailed(job.Kind)
		slog.WarnContext(ctx, "a job failed", "kind", job.Kind, "job", job.ID, "attempt", job.Attempt, "of", job.MaxAttempts, "error", err)
	}
	return nil
}

// HandlePanic only counts, since River logs a panic itself.
func (failures) HandlePanic(_ context.Context, job *rivertype.JobRow, _ any, _ string) *river.ErrorHandlerResult {
	telemetry.JobFailed(job.Kind)
	return nil
}
