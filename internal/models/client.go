package models

import (
	"context"
	"errors"
	"net/http"
)

// Client calls one provider.
type Client struct{}

// New does no I/O.
func New(*http.Client, Provider) *Client { return &Client{} }

// Complete asks the model for its next step.
func (*Client) Complete(context.Context, Request) (Response, error) {
	return Response{}, errors.ErrUnsupported
}

// Models lists the provider's models.
func (*Client) Models(context.Context) ([]string, error) { return nil, errors.ErrUnsupported }

// Transcribe turns speech into text.
func (*Client) Transcribe(ctx context.Context, model string, audio File, language string) (string, error) {
	return "", errors.ErrUnsupported
}
