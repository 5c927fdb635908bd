package providers

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

const (
	listTimeout = 15 * time.Second
	callTimeout = 45 * time.Second

	// What a provider's models refused outlives its clients, for up to maxTaught providers.
	maxTaught = 4096
	taughtFor = 24 * time.Hour
)

// endpoint is a provider, with the settings that decide what it refuses.
type endpoint struct {
	provider id.Provider
	baseURL  string
	api      models.API
	dialect  models.Dialect
}

// Client returns a client with the provider's present settings. Each call reads the database.
func (s *Store) Client(ctx context.Context, tenant id.Tenant, provider id.Provider) (*models.Client, error) {
	r, err := s.load(ctx, tenant, provider)
	if err != nil {
		return nil, err
	}
	secret, err := s.open(tenant, r)
	if err != nil {
		return nil, err
	}
	header := http.Header{}
	for name, value := range secret.Headers {
		header.Set(name, value)
	}
	client := models.New(s.guard.Client(), models.Provider{
		ID: r.id.String(), BaseURL: r.baseURL, APIKey: secret.APIKey, API: r.api, Dialect: r.dialect, Header: header,
	})
	client.Completed = (&health{db: s.db, tenant: tenant, provider: provider}).completed
	key := endpoint{provider, r.baseURL, r.api, r.dialect}
	if known, ok := s.lessons.Get(key); ok {
		client.Lessons = known
	} else {
		s.lessons.Add(key, client.Lessons)
	}
	return client, nil
}

// TestInput says how far a test goes.
type TestInput struct {
	Model string `json:"model,omitzero" maxLength:"200" doc:"A model that should prove that it can call a tool."`
}

// TestResult is what a test found.
type TestResult struct {
	OK     bool     `json:"ok"`
	Models []string `json:"models" doc:"Empty if the provider does not list them."`
	Error  *string  `json:"error" doc:"Why the test failed, or null."`
}

// Test calls a provider. Its failure is a result, not an error.
func (s *Store) Test(ctx context.Context, tenant id.Tenant, provider id.Provider, in TestInput) (TestResult, error) {
	client, err := s.Client(ctx, tenant, provider)
	if err != nil {
		return TestResult{}, err
	}
	client.Lessons = models.NewLessons() // the provider may have been mended since
	listing, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	names, failure := client.Models(listing)
	if in.Model != "" {
		// The call alone decides: some providers that work have no list.
		failure = tryToolCall(ctx, client, in.Model)
	}
	result := TestResult{OK: failure == nil, Models: names}
	switch {
	case errors.Is(failure, context.DeadlineExceeded):
		result.Error = new("the model provider did not answer in time")
	case failure != nil:
		result.Error = new(failure.Error())
	}
	return result, nil
}

func tryToolCall(ctx context.Context, client *models.Client, model string) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	tool := models.Tool{
		Name: "get_order", Description: "Looks up an order by its number.",
		Parameters: json.RawMessage(`{"type":"object","properties":{"number":{"type":"string"}},"required":["number"],"additionalProperties":false}`),
	}
	response, err := client.Complete(ctx, models.Request{
		Model: model, Tools: []models.Tool{tool}, RetryFor: -1,
		Messages: []models.Message{{Role: models.User, Text: "Call get_order for order 1042."}},
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(response.Calls, func(call models.Call) bool { return call.Name == tool.Name }) {
		return errors.New("the model answered without calling the tool that it was asked to call; agents need a model that calls tools")
	}
	return nil
}
