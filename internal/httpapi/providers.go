package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/providers"
)

func (a *api) registerProviders() {
	r := a.resource(forAdmins, "/model-providers", "model provider", "Model providers",
		"An account with OpenAI, or with any service that speaks its Chat Completions or Responses format.")
	create(r, a.Providers.Create, "Saves the provider without calling it.")
	list(r, a.Providers.List)
	read(r, a.Providers.Get)
	update(r, a.Providers.Update, "A `base_url` on another host or port needs `api_key` again, and `headers` if there are any.")
	remove(r, a.Providers.Delete, "Answers 409 while an agent uses the provider.")
	handle(r, route{
		method: http.MethodPost, path: "/{id}/test", name: "test-model-provider", unaudited: true, summary: "Test model provider",
		about: "Lists the provider's models. Given a `model`, also has it call a tool, which costs a few tokens. Answers 200 even when the test fails.",
	}, func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Provider, *providers.TestInput]) (providers.TestResult, error) {
		return a.Providers.Test(ctx, tenant, in.ID, orZero(in.Body))
	})
}
