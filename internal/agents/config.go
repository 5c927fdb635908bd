package agents

import (
	"cmp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/oapi-codegen/nullable"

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
	Fallback        *Fallback   `json:"fallback,omitzero"`
	Temperature     *float64    `json:"temperature,omitzero"`
	ReasoningEffort string      `json:"reasoning_effort,omitzero"`
	BurstWindowMS   int         `json:"burst_window_ms"`
	MaxSteps        int         `json:"max_steps"`
	TimeoutMS       int         `json:"timeout_ms"`
	HistoryChars    int         `json:"history_chars"`
	Tools           []Binding   `json:"tools"`
	Toolkit         []string    `json:"toolkit"`
	FollowUps       FollowUps   `json:"follow_ups"`
	Oversight
	Version   int       `json:"version" doc:"Every change is published as the next version."`
	Pack      string    `json:"pack,omitzero" doc:"The name of the pack that it was installed from."`
	CreatedAt time.Time `json:"created_at"`

	// live, if set, is the version that has replaced this one in mid-turn.
	live *Config
}

// Fallback is the model that answers when an agent's own fails.
type Fallback struct {
	ProviderID id.Provider `json:"provider_id"`
	Model      string      `json:"model"`
}

// choices are the agent's own model and then its fallback.
func (c *Config) choices() []Fallback {
	choices := []Fallback{{ProviderID: c.ProviderID, Model: c.Model}}
	if c.Fallback != nil {
		choices = append(choices, *c.Fallback)
	}
	return choices
}

// Input describes a new agent.
type Input struct {
	Name         string      `json:"name" example:"Atendente" doc:"At most 200 characters."`
	Instructions string      `json:"instructions" doc:"What the model is told about its job. At most 200000 characters."`
	ProviderID   id.Provider `json:"provider_id"`
	Model        string      `json:"model"`
	Options
}

// Patch changes the fields that are given.
type Patch struct {
	Name         *string      `json:"name,omitzero"`
	Instructions *string      `json:"instructions,omitzero"`
	ProviderID   *id.Provider `json:"provider_id,omitzero"`
	Model        *string      `json:"model,omitzero"`
	Options
}

// Options are the settings that have a default.
type Options struct {
	Fallback        nullable.Nullable[Fallback] `json:"fallback,omitzero" doc:"The model that answers when the first fails. Null removes it."`
	Temperature     nullable.Nullable[float64]  `json:"temperature,omitzero" doc:"From 0 to 2. Null leaves it to the provider."`
	ReasoningEffort *string                     `json:"reasoning_effort,omitzero" doc:"none, minimal, low, medium, high, xhigh or max. Empty leaves it to the provider."`
	BurstWindowMS   *int                        `json:"burst_window_ms,omitzero" doc:"How long the customer must pause before the agent answers: 0 (at once) to 60000, and 2000 by default."`
	MaxSteps        *int                        `json:"max_steps,omitzero" doc:"Model calls in one turn: 1 to 100, and 8 by default."`
	TimeoutMS       *int                        `json:"timeout_ms,omitzero" doc:"How long a whole turn may take: 1000 to 900000, and 120000 by default."`
	HistoryChars    *int                        `json:"history_chars,omitzero" doc:"How much of the conversation the model is shown: 1000 to 2000000, and 60000 by default."`
	Tools           []Binding                   `json:"tools,omitzero" doc:"At most 1000. In an update they replace the stored ones."`
	Toolkit         []string                    `json:"toolkit,omitzero" maxItems:"50" doc:"The groups of built-in tools that are on. None by default."`
	FollowUps       *FollowUps                  `json:"follow_ups,omitzero" doc:"Replaces the stored ones. An empty object turns them off, as they are by default."`
	OversightPatch
}

func newConfig(in Input) (Config, error) {
	c := Config{
		ID: id.New[id.Agent](), Name: in.Name, Instructions: in.Instructions, ProviderID: in.ProviderID, Model: in.Model,
		BurstWindowMS: 2000, MaxSteps: 8, TimeoutMS: 120_000, HistoryChars: 60_000, Oversight: defaultOversight(), Toolkit: []string{},
	}
	err := c.apply(Patch{Options: in.Options})
	return c, err
}

// apply changes c and checks all that needs no other record.
func (c *Config) apply(patch Patch) error {
	setIfGiven(&c.Name, patch.Name)
	setIfGiven(&c.Instructions, patch.Instructions)
	setIfGiven(&c.ProviderID, patch.ProviderID)
	setIfGiven(&c.Model, patch.Model)
	setIfGiven(&c.ReasoningEffort, patch.ReasoningEffort)
	setIfGiven(&c.BurstWindowMS, patch.BurstWindowMS)
	setIfGiven(&c.MaxSteps, patch.MaxSteps)
	setIfGiven(&c.TimeoutMS, patch.TimeoutMS)
	setIfGiven(&c.HistoryChars, patch.HistoryChars)
	if patch.Toolkit != nil {
		c.Toolkit = patch.Toolkit
	}
	setIfGiven(&c.FollowUps, patch.FollowUps)
	setOrClear(&c.Fallback, patch.Fallback)
	setOrClear(&c.Temperature, patch.Temperature)
	if patch.Tools != nil {
		c.Tools = slices.Clone(patch.Tools)
		for i := range c.Tools {
			c.Tools[i].Problem = ""
		}
	}
	c.Name, c.Model = strings.TrimSpace(c.Name), strings.TrimSpace(c.Model)
	return cmp.Or(c.check(), c.Oversight.apply(patch.OversightPatch))
}

func setIfGiven[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}

func setOrClear[T any](field **T, given nullable.Nullable[T]) {
	if value, err := given.Get(); err == nil {
		*field = &value
	} else if given.IsNull() {
		*field = nil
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
	return c.FollowUps.check()
}

func isName(text string) bool {
	return strings.TrimSpace(text) != "" && utf8.RuneCountInString(text) <= maxNameChars && !strings.ContainsFunc(text, unicode.IsControl)
}
