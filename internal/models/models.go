// Package models speaks to model providers: Chat Completions and Responses
// behind one call, with retries and each provider's quirks. It knows nothing of
// tenants or the database.
package models

import (
	"encoding/json"
	"time"
)

// Request is one step of a conversation with a model.
type Request struct {
	Model string
	// Messages must answer every call of an assistant message with a
	// ToolResult right after it. System messages may stand anywhere else.
	Messages []Message
	Tools    []Tool
	// ForbidTools asks for text. The tools stay listed, which keeps the prompt
	// cache warm, and the response holds no call.
	ForbidTools bool
	// Temperature and ReasoningEffort are wishes: a model that refuses one is
	// asked again without it. Unset, the provider's default applies.
	Temperature     *float64
	ReasoningEffort string
	// MaxOutputTokens counts reasoning too. Zero leaves it to the provider.
	MaxOutputTokens int
	// CacheKey groups requests that share a prefix, such as one agent's.
	CacheKey string
	// RetryFor is how long passing faults are retried, counted from the first.
	// Zero means 20 seconds, and a negative value no retry.
	RetryFor time.Duration
}

// Tool is a function that the model may call. It is offered in strict mode, so
// Parameters should be a strict schema. Not every provider enforces it.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitzero"`
	Parameters  json.RawMessage `json:"parameters,omitzero"`
}

// Role says who a message is from.
type Role string

// The roles of a conversation.
const (
	System     Role = "system"
	User       Role = "user"
	Assistant  Role = "assistant"
	ToolResult Role = "tool"
)

// Message is one entry of a conversation.
type Message struct {
	Role Role   `json:"role"`
	Text string `json:"text,omitzero"`
	// Files are the images and PDFs of a user message. One that the model
	// cannot read is replaced by a note that says so.
	Files []File `json:"files,omitzero"`
	// Calls and Replay are those of the Response that an assistant message records.
	Calls  []Call  `json:"calls,omitzero"`
	Replay *Replay `json:"replay,omitzero"`
	// CallID names the call that a tool result answers.
	CallID string `json:"call_id,omitzero"`
}

// File is an image, a PDF or, for Transcribe, a recording.
type File struct {
	MIME string `json:"mime"`
	Name string `json:"name,omitzero"`
	Data []byte `json:"data,omitzero"`
}

// Call is the model's request to run a tool.
type Call struct {
	// ID is never empty, and is unique in the response and the messages before it.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Arguments is what the model wrote: meant to be a JSON object, and unchecked.
	Arguments string `json:"arguments"`
}

// Replay is what a provider demands back with an assistant message, such as
// encrypted reasoning or thought signatures. Only the same provider and model
// are sent it.
type Replay struct {
	Provider string          `json:"provider"`
	Model    string          `json:"model"`
	Data     json.RawMessage `json:"data"`
}

// Response is the model's answer: text, calls, both or neither.
type Response struct {
	Text  string
	Calls []Call
	// Replay is nil when the provider wants nothing back.
	Replay *Replay
	// Usage and Attempts cover every request sent, and are set beside an error too.
	Usage    Usage
	Attempts int
	// Adjustments says, for the trace, what had to change for the provider to
	// accept the request, such as "temperature left out".
	Adjustments []string
}

// Usage counts tokens. Cached is a part of Input, and Reasoning of Output.
type Usage struct {
	Input     int `json:"input"`
	Cached    int `json:"cached"`
	Output    int `json:"output"`
	Reasoning int `json:"reasoning"`
}

// Add returns the sum of two counts.
func (u Usage) Add(other Usage) Usage {
	return Usage{u.Input + other.Input, u.Cached + other.Cached, u.Output + other.Output, u.Reasoning + other.Reasoning}
}

// plausible keeps a provider's counts for one request from lowering or overflowing the sums that they go into.
func (u Usage) plausible() Usage {
	bound := func(tokens int) int { return min(max(tokens, 0), 100_000_000) }
	return Usage{Input: bound(u.Input), Cached: bound(u.Cached), Output: bound(u.Output), Reasoning: bound(u.Reasoning)}
}
