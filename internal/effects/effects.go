// Package effects reads the result keys (atalia and event) with which a tool
// sends messages, moves a conversation and records a conversion. It returns
// plain values, applies none of them and does no I/O.
package effects

import (
	"encoding/json"

	"github.com/prosahq/prosa/internal/elements"
)

// The kinds of status, which are the values of [Effects.Status].
const (
	StatusBot      = "bot"
	StatusWaiting  = "waiting"
	StatusHuman    = "human"
	StatusResolved = "resolved"
)

// Result is what a tool returned.
type Result struct {
	// Text holds the text blocks of the content.
	Text []string
	// Structured is structuredContent, which is read instead of Text.
	Structured json.RawMessage
	IsError    bool
}

// Options say how far a result is trusted, and what it may refer to.
type Options struct {
	// Ignore, if not empty, is why result keys are only data here: a third
	// party's server, or a binding that turns them off.
	Ignore string
	// Arguments are those of the call. Keys that only echo them are data.
	Arguments json.RawMessage
	Pix       elements.PixSettings
	// Statuses maps the name of each of the tenant's own statuses to its kind.
	Statuses map[string]string
}

// Reading is a result taken apart.
type Reading struct {
	// Data is what the model reads: the result without the keys, and otherwise
	// byte for byte as it came, except that the code of a Pix element is masked.
	Data string
	// Failed is set by isError and by success: false.
	Failed  bool
	Effects Effects
	// Problems say what was refused. Everything else still applies.
	Problems []elements.Problem
	// Ignored is set only when keys were present and ignored, and says why.
	Ignored string
}

// Effects are what a result validly asks for.
type Effects struct {
	Send []elements.Element `json:"send,omitzero"`
	// Final is set if it was asked for, something is sent and every element was valid.
	Final bool `json:"final,omitzero"`
	// Status is a kind. StatusName is the tenant's own status of that kind, if one was named.
	Status     string `json:"status,omitzero"`
	StatusName string `json:"status_name,omitzero"`
	// AddTags and RemoveTags have no tag in common and no repeats.
	AddTags    []string `json:"add_tags,omitzero"`
	RemoveTags []string `json:"remove_tags,omitzero"`
	Event      *Event   `json:"event,omitzero"`
}

// IsZero reports whether there is nothing to apply.
func (e Effects) IsZero() bool {
	return len(e.Send) == 0 && !e.Final && e.Status == "" && len(e.AddTags) == 0 && len(e.RemoveTags) == 0 && e.Event == nil
}

// Event is a conversion. The same Name and ID count once per tenant.
type Event struct {
	Name string `json:"name"`
	ID   string `json:"id,omitzero"`
	// Currency is three capital letters, BRL unless the tool named another.
	Currency string             `json:"currency,omitzero"`
	Value    *elements.Centavos `json:"value,omitzero"`
	// Properties is an object that PostgreSQL's jsonb can hold, or empty.
	Properties json.RawMessage `json:"properties,omitzero"`
}
