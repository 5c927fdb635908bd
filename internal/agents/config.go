package agents

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	maxAgents           = 1000 // of one tenant
	maxNameChars        = 200
	maxInstructionChars = 200_000
)

var reasoningEfforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// Config is an agent as it is stored.
type Config struct {
	ID              id.Agent    `json:"id"`
	Name            string      `json:"name"`
	Instructions    string      `json:"instructions"`
	ProviderID      id.Provider `json:"provider_id"`
	Model           string      `json:"model"`
	Fallback        *Fallback   `json:"fallback,omitzero" required:"false"`
	Temperature     *float64    `json:"temperature,omitzero" required:"false"`
	ReasoningEffort string      `json:"reasoning_effort,omitzero" required:"false"`
	BurstWindowMS   int         `json:"burst_window_ms"`
	MaxSteps        int         `json:"max_steps"`
	TimeoutMS       int         `json:"timeout_ms"`
	HistoryChars    int         `json:"history_chars"`
	Tools           []Binding   `json:"tools" nullable:"false"`
	CreatedAt       time.Time   `json:"created_at"`
}

// Fallback is the model that answers when an agent's own fails.
type Fallback struct {
	ProviderID id.Provider `json:"provider_id"`
	Model      string      `json:"model"`
}

// Settings describe a new agent, or a change to one. What is left out takes its
// default, or stays as it is.
type Settings struct {
	Name            *string             `json:"name,omitzero" required:"false" doc:"Required for a new agent. At most 200 characters."`
	Instructions    *string             `json:"instructions,omitzero" required:"false" doc:"What the model is told about its job. At most 200000 characters."`
	ProviderID      *id.Provider        `json:"provider_id,omitzero" required:"false" doc:"Required for a new agent."`
	Model           *string             `json:"model,omitzero" required:"false" doc:"Required for a new agent."`
	Fallback        Removable[Fallback] `json:"fallback,omitzero" required:"false" doc:"The model that answers when the first fails. Null removes it."`
	Temperature     Removable[float64]  `json:"temperature,omitzero" required:"false" doc:"From 0 to 2. Null leaves it to the provider."`
	ReasoningEffort *string             `json:"reasoning_effort,omitzero" required:"false" doc:"none, minimal, low, medium, high, xhigh or max. Empty leaves it to the provider."`
	BurstWindowMS   *int                `json:"burst_window_ms,omitzero" required:"false" doc:"How long the customer must pause before the agent answers: 0 (at once) to 60000, and 2000 by default."`
	MaxSteps        *int                `json:"max_steps,omitzero" required:"false" doc:"Model calls in one turn: 1 to 100, and 8 by default."`
	TimeoutMS       *int                `json:"timeout_ms,omitzero" required:"false" doc:"How long a whole turn may take: 1000 to 900000, and 120000 by default."`
	HistoryChars    *int                `json:"history_chars,omitzero" required:"false" doc:"How much of the conversation the model is shown: 1000 to 2000000, and 60000 by default."`
	Tools           []Binding           `json:"tools,omitzero" required:"false" doc:"At most 1000. In an update they replace the stored ones."`
}

// Removable is a setting that tells null, which removes it, from being left out.
type Removable[T any] struct {
	Given bool
	Value *T
}

// UnmarshalJSON implements [json.Unmarshaler].
func (r *Removable[T]) UnmarshalJSON(data []byte) error {
	r.Given = true
	return json.Unmarshal(data, &r.Value)
}

func newConfig() Config {
	return Config{ID: id.New[id.Agent](), BurstWindowMS: 2000, MaxSteps: 8, TimeoutMS: 120_000, HistoryChars: 60_000, Tools: []Binding{}}
}

// apply changes c and checks all that needs no other record.
func (c *Config) apply(s Settings) error {
	setIfGiven(&c.Name, s.Name)
	setIfGiven(&c.Instructions, s.Instructions)
	setIfGiven(&c.ProviderID, s.ProviderID)
	setIfGiven(&c.Model, s.Model)
	setIfGiven(&c.ReasoningEffort, s.ReasoningEffort)
	setIfGiven(&c.BurstWindowMS, s.BurstWindowMS)
	setIfGiven(&c.MaxSteps, s.MaxSteps)
	setIfGiven(&c.TimeoutMS, s.TimeoutMS)
	setIfGiven(&c.HistoryChars, s.HistoryChars)
	if s.Fallback.Given {
		c.Fallback = s.Fallback.Value
	}
	if s.Temperature.Given {
		c.Temperature = s.Temperature.Value
	}
	if s.Tools != nil {
		c.Tools = slices.Clone(s.Tools)
		for i := range c.Tools {
			c.Tools[i].Problem = ""
		}
	}
	c.Name, c.Model = strings.TrimSpace(c.Name), strings.TrimSpace(c.Model)
	return c.check()
}

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func (c *Config) check() error {
	const line = "must be one line of 1 to %d characters"
	switch length := utf8.RuneCountInString(c.Instructions); {
	case !isName(c.Name):
		return fault.Invalid("name", line, maxNameChars)
	case length > maxInstructionChars:
		return fault.Invalid("instructions", "%d characters, limit %d", length, maxInstructionChars)
	case strings.ContainsRune(c.Instructions, 0):
		return fault.Invalid("instructions", "must not contain a NUL")
	case c.ProviderID.IsZero():
		return fault.Invalid("provider_id", "is required")
	case !isName(c.Model):
		return fault.Invalid("model", line, maxNameChars)
	case c.Fallback != nil && c.Fallback.ProviderID.IsZero():
		return fault.Invalid("fallback.provider_id", "is required")
	case c.Fallback != nil && !isName(c.Fallback.Model):
		return fault.Invalid("fallback.model", line, maxNameChars)
	case c.Temperature != nil && (*c.Temperature < 0 || *c.Temperature > 2):
		return fault.Invalid("temperature", "must be from 0 to 2")
	case c.ReasoningEffort != "" && !slices.Contains(reasoningEfforts, c.ReasoningEffort):
		return fault.Invalid("reasoning_effort", "must be one of %s", strings.Join(reasoningEfforts, ", "))
	}
	for _, limit := range []struct {
		field              string
		value, least, most int
	}{
		{"burst_window_ms", c.BurstWindowMS, 0, 60_000},
		{"max_steps", c.MaxSteps, 1, 100},
		{"timeout_ms", c.TimeoutMS, 1000, 900_000},
		{"history_chars", c.HistoryChars, 1000, 2_000_000},
	} {
		if limit.value < limit.least || limit.value > limit.most {
			return fault.Invalid(limit.field, "must be from %d to %d", limit.least, limit.most)
		}
	}
	return nil
}

func isName(text string) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxNameChars && !strings.ContainsFunc(text, unicode.IsControl)
}
