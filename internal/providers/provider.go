// Package providers keeps tenants' accounts with model providers.
package providers

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/oapi-codegen/nullable"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

// Provider is an account with a model provider, less its secrets.
type Provider struct {
	ID                 id.Provider     `json:"id"`
	Name               string          `json:"name" example:"OpenAI"`
	BaseURL            string          `json:"base_url" example:"https://api.openai.com/v1"`
	API                models.API      `json:"api" enum:"chat,responses" doc:"The wire format in use."`
	Dialect            *models.Dialect `json:"dialect" doc:"Null when it follows the host of base_url."`
	HeaderNames        []string        `json:"header_names" doc:"The extra headers, whose values are secret."`
	TranscriptionModel string          `json:"transcription_model" doc:"The model in use for voice notes, or \"off\"."`
	CreatedAt          time.Time       `json:"created_at"`
}

// Input describes a new provider.
type Input struct {
	Name    string            `json:"name" minLength:"1" maxLength:"200" example:"OpenAI"`
	BaseURL string            `json:"base_url" maxLength:"2000" example:"https://api.openai.com/v1" doc:"The address that comes before /chat/completions."`
	APIKey  string            `json:"api_key" maxLength:"4096" writeOnly:"true" doc:"Empty for a server that needs none."`
	API     models.API        `json:"api,omitzero" enum:"chat,responses" doc:"The wire format. Unless given, responses for OpenAI itself and chat for all others."`
	Dialect models.Dialect    `json:"dialect,omitzero" enum:"generic,openai,azure,gemini,anthropic,deepseek,groq,openrouter,ollama" doc:"Whose quirks to allow for. Needed only behind a gateway, where the host does not tell."`
	Headers map[string]string `json:"headers,omitzero" maxProperties:"20" writeOnly:"true" doc:"Sent with every request."`

	TranscriptionModel string `json:"transcription_model,omitzero" maxLength:"200" doc:"The model that transcribes voice notes for its agents, or \"off\". Empty picks one that suits the provider."`
}

// Patch changes the fields that are given.
type Patch struct {
	Name    *string                           `json:"name,omitempty" minLength:"1" maxLength:"200"`
	BaseURL *string                           `json:"base_url,omitempty" maxLength:"2000"`
	APIKey  *string                           `json:"api_key,omitempty" maxLength:"4096" writeOnly:"true"`
	API     nullable.Nullable[models.API]     `json:"api,omitzero" enum:"chat,responses" doc:"Null lets it follow base_url."`
	Dialect nullable.Nullable[models.Dialect] `json:"dialect,omitzero" enum:"generic,openai,azure,gemini,anthropic,deepseek,groq,openrouter,ollama" doc:"Null lets it follow base_url."`
	Headers map[string]string                 `json:"headers,omitzero" maxProperties:"20" writeOnly:"true" doc:"Replaces all the extra headers; {} removes them."`

	TranscriptionModel *string `json:"transcription_model,omitempty" maxLength:"200" doc:"The model that transcribes voice notes for its agents, or \"off\". Empty picks one that suits the provider."`
}

// record is a row of providers. An empty api or dialect follows baseURL.
type record struct {
	id          id.Provider
	name        string
	baseURL     string
	api         models.API
	dialect     models.Dialect
	headerNames []string
	sealed      []byte
	createdAt   time.Time
	// transcription is empty for the default model.
	transcription string
}

// credentials are what record.sealed holds.
type credentials struct {
	APIKey  string            `json:"api_key"`
	Headers map[string]string `json:"headers,omitzero"`
}

func (r record) public() Provider {
	provider := Provider{
		ID: r.id, Name: r.name, BaseURL: r.baseURL, API: cmp.Or(r.api, models.DefaultAPI(r.baseURL)),
		HeaderNames: r.headerNames, TranscriptionModel: r.transcriber(), CreatedAt: r.createdAt,
	}
	if r.dialect != "" {
		provider.Dialect = &r.dialect
	}
	return provider
}

// apply makes the changes that are not to secrets.
func (r *record) apply(patch Patch) error {
	if patch.BaseURL != nil {
		// Otherwise anyone who may edit the provider could have its secrets sent to a server of their own.
		if originOf(*patch.BaseURL) != originOf(r.baseURL) {
			if patch.APIKey == nil {
				return fault.Invalid("api_key", "give it again when base_url moves to another host or port")
			}
			if patch.Headers == nil && len(r.headerNames) > 0 {
				return fault.Invalid("headers", "give them again, or {}, when base_url moves to another host or port")
			}
		}
		r.baseURL = *patch.BaseURL
	}
	if patch.Name != nil {
		r.name = *patch.Name
	}
	if patch.TranscriptionModel != nil {
		r.transcription = *patch.TranscriptionModel
	}
	if patch.API.IsSpecified() {
		r.api, _ = patch.API.Get() // empty for null
	}
	if patch.Dialect.IsSpecified() {
		r.dialect, _ = patch.Dialect.Get()
	}
	return nil
}

func originOf(baseURL string) string {
	parsed, err := url.Parse(baseURL)
	if err != nil {
		return baseURL
	}
	return egress.Origin(parsed)
}

func (c credentials) check() error {
	err := egress.CheckHeaderValue("api_key", c.APIKey)
	for _, name := range slices.Sorted(maps.Keys(c.Headers)) {
		err = cmp.Or(err, egress.CheckHeaderName("headers", name), egress.CheckHeaderValue("headers."+name, c.Headers[name]))
	}
	return err
}
