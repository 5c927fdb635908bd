package httpapi

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/fault"
)

// access says who may call a route.
type access struct {
	// least is a role in a tenant, or one of the three below for a call that concerns no one tenant.
	least accounts.Role
	// scopes admit a key, as [accounts.ScopeFull] always does.
	scopes []accounts.Scope
	// keyless admits no key at all.
	keyless bool
}

const (
	anyone     accounts.Role = "public"
	anyUser    accounts.Role = "user"
	anOperator accounts.Role = "operator"
)

// The levels of access. A resource has one, and [resource.with] gives a route another.
var (
	forAnyone = access{least: anyone}
	// forUsers admits anyone who is signed in, and no key.
	forUsers      = access{least: anyUser}
	forSenders    = access{least: accounts.Attendant, scopes: []accounts.Scope{accounts.ScopeInbox, accounts.ScopeSend}}
	forAttendants = access{least: accounts.Attendant, scopes: []accounts.Scope{accounts.ScopeInbox}}
	// forStaff admits a member who is signed in, for what only a person may decide.
	forStaff = access{least: accounts.Attendant, keyless: true}
	// forReporters lets a business's systems, and no attendant, report what happened there.
	forReporters = access{least: accounts.Admin, scopes: []accounts.Scope{accounts.ScopeSend}}
	forAdmins    = access{least: accounts.Admin, scopes: []accounts.Scope{accounts.ScopeSetup}}
	// forFullAdmins guards the team, the keys and erasure: of keys, it admits only full ones.
	forFullAdmins = access{least: accounts.Admin}
	forOwners     = access{least: accounts.Owner}
	forOperators  = access{least: anOperator}
)

// with gives the routes that are registered on its result another level of access:
//
//	list(r.with(forAttendants), store.List)
//
// Opening a route to a lesser role closes it to no key.
func (r resource) with(level access) resource {
	if level.inTenant() && !level.least.AtLeast(r.access.least) {
		level.scopes = slices.Concat(level.scopes, r.access.scopes)
	}
	r.access = level
	return r
}

func (level access) inTenant() bool { return level.least.AtLeast(accounts.Attendant) }

// scopesFor lists the scopes of which a key needs one.
func (level access) scopesFor(method string) []accounts.Scope {
	scopes := slices.Clone(level.scopes)
	if method == http.MethodGet && len(scopes) > 0 {
		scopes = append(scopes, accounts.ScopeRead)
	}
	return append(scopes, accounts.ScopeFull)
}

// check refuses a known caller who may not make the call.
func (level access) check(caller accounts.Caller, method string) error {
	switch {
	case level.least == anOperator && !caller.Operator:
		return forbidden("this call is for the installation's operators")
	case (level.least == anyUser || level.keyless) && caller.User.IsZero():
		return forbidden("this call needs a user who is signed in, not a key or a token")
	case !level.inTenant():
		return nil
	case caller.Tenant.IsZero():
		return forbidden("this call needs a tenant's API key, not the operator's token")
	case !caller.Role.AtLeast(level.least):
		return forbidden("this call needs the role %s or above", level.least)
	}
	needed := level.scopesFor(method)
	if !slices.ContainsFunc(caller.Scopes, func(s accounts.Scope) bool { return slices.Contains(needed, s) }) {
		return forbidden("this call needs a key with one of the scopes %v", needed)
	}
	return nil
}

func forbidden(format string, args ...any) error {
	return &fault.Error{Kind: fault.KindForbidden, Message: fmt.Sprintf(format, args...)}
}

// The names of the OpenAPI security schemes.
const (
	keyScheme      = "apiKey"
	sessionScheme  = "session"
	operatorScheme = "operatorToken"
)

var securitySchemes = map[string]*huma.SecurityScheme{
	keyScheme: {Type: "http", Scheme: "bearer", Description: "A tenant's API key. Each call lists the scopes that admit it."},
	sessionScheme: {Type: "apiKey", In: "cookie", Name: sessionCookie, Description: "A user's session, from `POST /auth/sign-in`. Under https the name starts with `__Host-`. " +
		"Name the tenant in the header `Prosa-Tenant`, or in `?tenant=`."},
	operatorScheme: {Type: "http", Scheme: "bearer", Description: "The installation's PROSA_OPERATOR_TOKEN."},
}

// describe puts the level in the OpenAPI document, for programs and for people.
func (level access) describe(operation *huma.Operation) {
	operation.Extensions = map[string]any{"x-role": level.least}
	switch level.least {
	case anyone:
		operation.Security = []map[string][]string{{}}
	case anyUser:
		operation.Security = []map[string][]string{{sessionScheme: {}}}
	case anOperator:
		operation.Security = []map[string][]string{{operatorScheme: {}}, {sessionScheme: {string(anOperator)}}}
	default:
		if level.keyless {
			operation.Security = []map[string][]string{{sessionScheme: {string(level.least)}}}
			operation.Description += fmt.Sprintf("\n\nLeast role: %s. No key can make this call.", level.least)
			return
		}
		scopes := level.scopesFor(operation.Method)
		operation.Extensions["x-scopes"] = scopes
		operation.Security = []map[string][]string{{keyScheme: {}}, {sessionScheme: {string(level.least)}}}
		operation.Description += fmt.Sprintf("\n\nLeast role: %s. A key needs one of the scopes `%v`.", level.least, scopes)
	}
}
