package models

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"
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

// habits are the quirks known before a first request. Whatever else a model
// refuses is learned from its errors.
var habits = map[Dialect]quirks{
	OpenAI: 0,
	Azure:  noCacheBreakpoint,
	// Gemini keeps one system message, and Anthropic moves them all to the start.
	Gemini:    noOpenAIFields | maxTokens | oneSystem,
	Anthropic: noOpenAIFields | oneSystem | noPDFs | noReplay,
	DeepSeek:  noOpenAIFields | maxTokens | noPDFs,
	// Groq refuses reasoning_content in history.
	Groq:       noOpenAIFields | noPDFs | noReplay,
	OpenRouter: noOpenAIFields | maxTokens,
	// Many of Ollama's prompt templates allow a system message only at the start.
	Ollama:  noOpenAIFields | maxTokens | oneSystem | noPDFs | noToolChoice,
	Generic: noOpenAIFields | maxTokens,
}

func (p Provider) habits() quirks {
	if p.Dialect == DeepSeek && !strings.HasSuffix(p.BaseURL, "/beta") {
		return habits[DeepSeek] | noStrict
	}
	return habits[p.Dialect]
}

// header is what every request carries.
func (p Provider) header() http.Header {
	header := http.Header{}
	switch {
	case p.APIKey == "":
	case p.Dialect == Azure:
		header.Set("Api-Key", p.APIKey)
	case p.Dialect == Anthropic: // its list of models belongs to the native API
		header.Set("X-Api-Key", p.APIKey)
		header.Set("Anthropic-Version", "2023-06-01")
		fallthrough
	default:
		header.Set("Authorization", "Bearer "+p.APIKey)
	}
	for name, values := range p.Header {
		header[http.CanonicalHeaderKey(name)] = slices.Clip(slices.Clone(values))
	}
	return header
}

// secrets lists what errors must not repeat, longest first. Very short values
// are placeholders, and masking them would garble the message.
func (p Provider) secrets(base *url.URL) []string {
	password, _ := base.User.Password()
	secrets := []string{p.APIKey, password}
	for _, values := range p.Header {
		for _, value := range values {
			secrets = append(secrets, value, strings.TrimPrefix(value, "Bearer "))
		}
	}
	for name, values := range base.Query() {
		if name != "api-version" {
			secrets = append(secrets, values...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < 4 })
}

func (p Provider) check(header http.Header) *fault {
	if p.API != Chat && p.API != Responses {
		return failure(BadRequest, fmt.Sprintf("unknown api %q: use chat or responses", p.API))
	}
	if _, ok := habits[p.Dialect]; !ok {
		return failure(BadRequest, fmt.Sprintf("unknown dialect %q", p.Dialect))
	}
	for name, values := range header {
		if strings.ContainsFunc(strings.Join(values, ""), unicode.IsControl) {
			return failure(BadRequest, fmt.Sprintf("the value for the %s header holds a line break or another control character", name))
		}
	}
	return nil
}
