// Package mcpservers keeps a tenant's MCP servers: how to reach each one, who is
// signed in to it, how it is doing, and the tools of its last sync.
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
	maxServers         = 500 // of one tenant
	maxNameChars       = 200
	minTimeoutMS       = 100
	maxTimeoutMS       = 300_000
	minResultBytes     = 1 << 10
	maxResultBytes     = 32 << 20
	maxConcurrentCalls = 1000
)

// Summary is a server without its tools. It holds no secret.
type Summary struct {
	ID                 id.Server     `json:"id"`
	Name               string        `json:"name"`
	URL                string        `json:"url" doc:"The values of its query are hidden, since they often hold a key."`
	Stdio              string        `json:"stdio,omitzero" doc:"The name of the operator's stdio server, for one that has no URL."`
	Auth               Auth          `json:"auth"`
	HeaderNames        []string      `json:"header_names" doc:"The extra headers, whose values are never shown."`
	ThirdParty         bool          `json:"third_party"`
	Enabled            bool          `json:"enabled"`
	TimeoutMS          int           `json:"timeout_ms"`
	MaxResultBytes     int           `json:"max_result_bytes"`
	MaxConcurrentCalls int           `json:"max_concurrent_calls"`
	Health             Health        `json:"health"`
	Era                mcpclient.Era `json:"era,omitzero" enum:"legacy,modern" doc:"Found out by Prosa: legacy is MCP 2024-11-05 to 2025-11-25, and modern is 2026-07-28."`
	Drifted            bool          `json:"drifted" doc:"Whether the last check found tools that differ from those of the last sync."`
	CheckedAt          time.Time     `json:"checked_at,omitzero"`
	ToolCount          int           `json:"tool_count"`
	SyncedAt           time.Time     `json:"synced_at,omitzero" doc:"Absent until an OAuth server's first sign-in."`
	Pack               string        `json:"pack,omitzero" doc:"The name of the pack that it was installed from."`
	CreatedAt          time.Time     `json:"created_at"`
}

// Server is a server with the tools of its last sync.
type Server struct {
	Summary
	Tools    []Tool       `json:"tools"`
	Accounts []Account    `json:"accounts" doc:"Those of an OAuth server, oldest first."`
	Drift    *ToolChanges `json:"drift,omitzero" doc:"What a sync would change, as of the last check."`
}

// Input describes a new server.
type Input struct {
	Name  string `json:"name" example:"Loja" doc:"At most 200 characters."`
	URL   string `json:"url,omitzero" example:"https://loja.example/mcp" doc:"The server's Streamable HTTP address."`
	Stdio string `json:"stdio,omitzero" doc:"In place of url, the name of a stdio server that the operator offers."`
	Options
}

// TestInput is an Input whose name may be left out.
type TestInput struct {
	Name  string `json:"name,omitzero"`
	URL   string `json:"url,omitzero" example:"https://loja.example/mcp"`
	Stdio string `json:"stdio,omitzero"`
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
	Auth               *Auth             `json:"auth,omitzero" doc:"None by default."`
	Headers            map[string]string `json:"headers,omitzero" writeOnly:"true" doc:"Sent with every request; at most 32. In an update they replace the stored ones, and an empty value keeps that header's."`
	ThirdParty         *bool             `json:"third_party,omitzero" doc:"Someone else's server is not told who the customer is, and its results are only ever data. By default, true for OAuth and stdio servers only."`
	Enabled            *bool             `json:"enabled,omitzero" doc:"Agents are not offered the tools of a disabled server. True by default."`
	TimeoutMS          *int              `json:"timeout_ms,omitzero" doc:"How long one call may take: 100 to 300000, and 30000 by default."`
	MaxResultBytes     *int              `json:"max_result_bytes,omitzero" doc:"How large one result may be: 1 KiB to 32 MiB, and 4 MiB by default."`
	MaxConcurrentCalls *int              `json:"max_concurrent_calls,omitzero" doc:"How many calls may run at once over all replicas: 1 (a lock) to 1000, or 0, the default, for any number. A call waits for a slot for up to timeout_ms."`
}

// record is a server with its secrets in the clear.
type record struct {
	Summary
	tenant  id.Tenant
	secrets credentials
}

func newRecord(tenant id.Tenant, in Input) (record, error) {
	r := record{tenant: tenant,
		ID:             id.New[id.Server](),
		Auth:           Auth{Type: AuthNone},
		Stdio:          in.Stdio,
		ThirdParty:     in.Stdio != "",
		Enabled:        true,
		TimeoutMS:      int(mcpclient.DefaultTimeout.Milliseconds()),
		MaxResultBytes: mcpclient.DefaultMaxResponseBytes}
	err := r.apply(Patch{Name: &in.Name, URL: &in.URL, Options: in.Options})
	return r, err
}

// apply changes r and checks the outcome.
func (r *record) apply(patch Patch) error {
	set(&r.Name, patch.Name)
	if patch.Auth != nil && patch.Auth.Type == AuthOAuth && r.Auth.Type != AuthOAuth {
		r.ThirdParty = true
	}
	set(&r.ThirdParty, patch.ThirdParty)
	set(&r.Enabled, patch.Enabled)
	set(&r.TimeoutMS, patch.TimeoutMS)
	set(&r.MaxResultBytes, patch.MaxResultBytes)
	set(&r.MaxConcurrentCalls, patch.MaxConcurrentCalls)
	r.Name = strings.TrimSpace(r.Name)
	if err := checkName(r.Name); err != nil {
		return err
	}
	switch {
	case r.TimeoutMS < minTimeoutMS || r.TimeoutMS > maxTimeoutMS:
		return fault.Invalid("timeout_ms", "must be from %d to %d", minTimeoutMS, maxTimeoutMS)
	case r.MaxResultBytes < minResultBytes || r.MaxResultBytes > maxResultBytes:
		return fault.Invalid("max_result_bytes", "must be from %d to %d", minResultBytes, maxResultBytes)
	case r.MaxConcurrentCalls < 0 || r.MaxConcurrentCalls > maxConcurrentCalls:
		return fault.Invalid("max_concurrent_calls", "must be from 0 to %d", maxConcurrentCalls)
	}
	return r.applyAccess(patch)
}

func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameChars || strings.ContainsFunc(name, unicode.IsControl) {
		return fault.Invalid("name", "must be one line of 1 to %d characters", maxNameChars)
	}
	return nil
}

func (r *record) timeout() time.Duration { return time.Duration(r.TimeoutMS) * time.Millisecond }

func set[T any](field, value *T) {
	if value != nil {
		*field = *value
	}
}
