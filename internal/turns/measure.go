package turns

import (
	"context"
	"errors"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/telemetry"
)

// result is what a Run came to, as metrics and traces name it.
func (r *Run) result() (outcome, reason string) {
	switch {
	case r.broke() && !errors.Is(r.err, inbox.ErrNotLeased) && !errors.Is(r.err, context.Canceled) && !fault.Is(r.err, fault.KindNotFound):
		return telemetry.Broke, ""
	case r.err == nil && r.outcome.Failure != nil:
		return telemetry.Failed, r.outcome.Failure.Reason
	case r.err != nil, r.abandon:
		return telemetry.Superseded, ""
	}
	return telemetry.Answered, ""
}
