package models

import (
	"net/http"
	"net/url"
	"strings"
)

// Provider is an account with a model provider.
type Provider struct {
	// ID marks Replay data as this provider's.
	ID      string
	BaseURL string
	APIKey  string
	// API defaults to DefaultAPI(BaseURL).
	API API
	// Dialect defaults to the one that BaseURL's host speaks. Set it for a
	// provider behind a gateway.
	Dialect Dialect
	// Header goes with every request. Its values are treated as secrets.
	Header http.Header
}

// API is a wire format.
type API string

// The wire formats.
const (
	Chat      API = "chat"
	Responses API = "responses"
)

// DefaultAPI is Responses for OpenAI itself, whose newest models call tools
// only there, and Chat for everyone else.
func DefaultAPI(baseURL string) API {
	if base, err := url.Parse(strings.TrimSpace(baseURL)); err == nil && dialectOf(base) == OpenAI {
		return Responses
	}
	return Chat
}

// Dialect names a provider's departures from the wire format.
type Dialect string

// The dialects. Generic is any other compatible server.
const (
	Generic    Dialect = "generic"
	OpenAI     Dialect = "openai"
	Azure      Dialect = "azure"
	Gemini     Dialect = "gemini"
	Anthropic  Dialect = "anthropic"
	DeepSeek   Dialect = "deepseek"
	Groq       Dialect = "groq"
	OpenRouter Dialect = "openrouter"
	Ollama     Dialect = "ollama"
)

var domains = map[string]Dialect{
	"api.openai.com":                    OpenAI,
	"openai.azure.com":                  Azure,
	"cognitiveservices.azure.com":       Azure,
	"services.ai.azure.com":             Azure,
	"generativelanguage.googleapis.com": Gemini,
	"api.anthropic.com":                 Anthropic,
	"api.deepseek.com":                  DeepSeek,
	"api.groq.com":                      Groq,
	"openrouter.ai":                     OpenRouter,
	"ollama.com":                        Ollama,
}

func dialectOf(base *url.URL) Dialect {
	for host := strings.ToLower(base.Hostname()); host != ""; _, host, _ = strings.Cut(host, ".") {
		if dialect, ok := domains[host]; ok {
			return dialect
		}
	}
	if base.Port() == "11434" {
		return Ollama
	}
	return Generic
}
