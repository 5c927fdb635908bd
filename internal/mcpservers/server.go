// Package mcpservers keeps a tenant's MCP servers: how to reach each one, and
// the tools that it listed when it was last synced.
package mcpservers

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

const (
	maxServers     = 500 // of one tenant
	maxNameChars   = 200
	minTimeoutMS   = 100
	maxTimeoutMS   = 300_000
	minResultBytes = 1 << 10
	maxResultBytes = 32 << 20
)

// Summary is a server without its tools. It holds no secret.
type Summary struct {
	ID             id.Server `json:"id"`
	Name           string    `json:"name"`
	URL            string    `json:"url" doc:"The values of its query are hidden, since they often hold a key."`
	Auth           Auth      `json:"auth"`
	HeaderNames    []string  `json:"header_names" doc:"The extra headers, whose values are never shown."`
	ThirdParty     bool      `json:"third_party"`
	Enabled        bool      `json:"enabled"`
	TimeoutMS      int       `json:"timeout_ms"`
	MaxResultBytes int       `json:"max_result_bytes"`
	ToolCount      int       `json:"tool_count"`
	SyncedAt       time.Time `json:"synced_at"`
	CreatedAt      time.Time `json:"created_at"`
}

// Server is a server with the tools of its last sync.
type Server struct {
	Summary
	Tools []Tool `json:"tools"`
}

// Input describes a new server.
type Input struct {
	Name string `json:"name" example:"Loja" doc:"At most 200 characters."`
	URL  string `json:"url" example:"https://loja.example/mcp" doc:"The server's Streamable HTTP address."`
	Options
}

// TestInput is an Input whose name may be left out.
type TestInput struct {
	Name string `json:"name,omitzero"`
	URL  string `json:"url" example:"https://loja.example/mcp"`
	Options
}

// Patch changes the fields that are given.
type Patch struct {
	Name *string `json:"name,omitzero"`
	URL  *string `json:"url,omitzero"`
	Options
}

// Options are the settings that have a default.
type Options struct {
	Auth           *Auth             `json:"auth,omitzero" doc:"None by default."`
	Headers        map[string]string `json:"headers,omitzero" writeOnly:"true" doc:"Sent with every request; at most 32. In an update they replace the stored ones, and an empty value keeps that header's."`
	ThirdParty     *bool             `json:"third_party,omitzero" doc:"Someone else's server is not told who the customer is, and its results are only ever data. False by default."`
	Enabled        *bool             `json:"enabled,omitzero" doc:"Agents are not offered the tools of a disabled server. True by default."`
	TimeoutMS      *int              `json:"timeout_ms,omitzero" doc:"How long one call may take: 100 to 300000, and 30000 by default."`
	MaxResultBytes *int              `json:"max_result_bytes,omitzero" doc:"How large one result may be: 1 KiB to 32 MiB, and 4 MiB by default."`
}

// record is a server with its secrets in the clear.
type record struct {
	Summary
	secrets credentials
}

func newRecord(in Input) (record, error) {
	r := record{Summary: Summary{
		ID:             id.New[id.Server](),
		Auth:           Auth{Type: AuthNone},
		Enabled:        true,
		TimeoutMS:      int(mcpclient.DefaultTimeout.Milliseconds()),
		MaxResultBytes: mcpclient.DefaultMaxResponseBytes,
	}}
	err := r.apply(Patch{Name: &in.Name, URL: &in.URL, Options: in.Options})
	return r, err
}

// apply changes r and checks the outcome.
func (r *record) apply(patch Patch) error {
	set(&r.Name, patch.Name)
	set(&r.ThirdParty, patch.ThirdParty)
	set(&r.Enabled, patch.Enabled)
	set(&r.TimeoutMS, patch.TimeoutMS)
	set(&r.MaxResultBytes, patch.MaxResultBytes)
	r.Name = strings.TrimSpace(r.Name)
	switch {
	case r.Name == "" || utf8.RuneCountInString(r.Name) > maxNameChars || strings.ContainsFunc(r.Name, unicode.IsControl):
		return fault.Invalid("name", "must be one line of 1 to %d characters", maxNameChars)
	case r.TimeoutMS < minTimeoutMS || r.TimeoutMS > maxTimeoutMS:
		return fault.Invalid("timeout_ms", "must be from %d to %d", minTimeoutMS, maxTimeoutMS)
	case r.MaxResultBytes < minResultBytes || r.MaxResultBytes > maxResultBytes:
		return fault.Invalid("max_result_bytes", "must be from %d to %d", minResultBytes, maxResultBytes)
	}
	return r.applyAccess(patch)
}

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
