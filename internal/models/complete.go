package models

import (
	"context"
	"errors"
	"time"

	"github.com/prosahq/prosa/internal/telemetry"
)

// Complete asks the model for its next step. It retries passing faults, and
// sends the request again without whatever the model turns out to refuse.
func (c *Client) Complete(ctx context.Context, req Request) (Response, error) {
	start := time.Now()
	response, err := c.complete(ctx, req)
	call := telemetry.ModelCall{Model: req.Model, Result: telemetry.OK, Attempts: response.Attempts,
		Input: response.Usage.Input, Cached: response.Usage.Cached, Output: response.Usage.Output}
	if failure, ok := errors.AsType[*Error](err); ok {
		call.Result = string(failure.Kind)
	} else if err != nil {
		call.Result = telemetry.Cancelled
	}
	telemetry.ModelCalled(ctx, start, call)
	if c.Completed != nil && c.invalid == nil {
		c.Completed(ctx, err)
	}
	return response, err
}
