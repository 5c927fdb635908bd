// Package accounts keeps the people who use an installation: their passwords and
// sessions, their roles in tenants, and the one-time links that let them in.
package accounts

import (
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/id"
)

// Role is what a member or a key may do in a tenant. Each role may do all that those below it may.
type Role string

// The roles, from the least to the greatest.
const (
	Attendant Role = "attendant"
	Admin     Role = "admin"
	Owner     Role = "owner"
)

var roles = []Role{Attendant, Admin, Owner}

// AtLeast reports whether r may do all that least may.
func (r Role) AtLeast(least Role) bool { return slices.Index(roles, r) >= slices.Index(roles, least) }

// Scope is a part of the API that a key may call.
type Scope string

// The scopes.
const (
	// ScopeRead reads whatever the next three reach, and changes nothing.
	ScopeRead Scope = "read"
	// ScopeSend sends messages and reports events.
	ScopeSend Scope = "send"
	// ScopeInbox does an attendant's work.
	ScopeInbox Scope = "inbox"
	// ScopeSetup changes agents, servers, channels and settings.
	ScopeSetup Scope = "setup"
	// ScopeFull does all of that, and manages the team and the keys.
	ScopeFull Scope = "full"
)

// Caller is who makes a request: a user, a key, or with neither the operator's token.
type Caller struct {
	// Tenant and Role are zero in a call that concerns no one tenant.
	Tenant id.Tenant
	Role   Role

	User id.User
	Key  id.Key
	// Name is the user's or the key's.
	Name string
	// Scopes bound a key. A user has [ScopeFull], and is bound by Role alone.
	Scopes []Scope
	// Expires is when a key stops working, if it does.
	Expires  time.Time
	Operator bool
	// Assistant marks a key that works only on Prosa's MCP server. Autonomous spares it asking for consent there.
	Assistant, Autonomous bool

	// RequestsPerMinute and Suspended are the tenant's.
	RequestsPerMinute int
	Suspended         bool
}

// SQLAllowed selects a Caller's RequestsPerMinute and Suspended from a tenant t, which may be missing.
const SQLAllowed = `coalesce((t.limits->'requests_per_minute')::int, 0), t.suspension IS NOT NULL`
