package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"github.com/prosahq/prosa/internal/sandbox/terminal"
)

// apiClient calls an installation's API with a tenant's key.
type apiClient struct {
	http     *http.Client
	url, key string
}

// apiError is an answer that is no success.
type apiError struct {
	Status int    `json:"-"`
	Detail string `json:"detail"`
}

func (e *apiError) Error() string {
	return fmt.Sprintf("Prosa answered %d %s. %s", e.Status, http.StatusText(e.Status), terminal.Printable(e.Detail))
}

// isRefusal reports whether making the call again would not help.
func isRefusal(err error) bool {
	refusal, ok := errors.AsType[*apiError](err)
	return ok && refusal.Status < http.StatusInternalServerError && refusal.Status != http.StatusTooManyRequests
}

func (c apiClient) call(ctx context.Context, method, path string, body, into any) error {
	var text []byte
	if body != nil {
		text, _ = json.Marshal(body) // the API's own types
	}
	request, err := http.NewRequestWithContext(ctx, method, c.url+"/api/v1"+path, bytes.NewReader(text))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+c.key)
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		refusal := &apiError{Status: response.StatusCode}
		_ = json.NewDecoder(response.Body).Decode(refusal) // a proxy's page has no detail
		return refusal
	}
	if err := json.NewDecoder(response.Body).Decode(into); err != nil {
		return fmt.Errorf("the answer is not that of Prosa's API: %w", err)
	}
	return nil
}
