package httpapi

import (
	"cmp"
	"context"
	"crypto/subtle"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// tenantHeader names the tenant of a user's call. Where a browser can set no header, ?tenant= does.
const tenantHeader = "Prosa-Tenant"

// authorize finds who is calling, and refuses a caller below the level.
func (a *api) authorize(call huma.Context, level access) (caller accounts.Caller, err error) {
	request, _ := humachi.Unwrap(call)
	token := bearerOf(request)
	bearer := token != ""
	if (!bearer || level.least == anyone) && a.browsers.origins.Check(request) != nil {
		return caller, forbidden("a page of another origin made this call")
	}
	switch {
	case level.least == anyone:
		return caller, nil
	case bearer:
		caller, err = a.byBearer(call.Context(), token)
	default:
		caller, err = a.bySession(call.Context(), request, level)
	}
	if caller.Assistant { // or it could do here what needs consent there
		return caller, forbidden("an assistant's key works only at %s", mcpPath)
	}
	if err == nil && level.inTenant() && !caller.Tenant.IsZero() {
		if named := namedTenant(request); named != "" && !strings.EqualFold(named, caller.Tenant.String()) {
			err = forbidden("the key belongs to another tenant than the one named")
		}
	}
	return caller, cmp.Or(err, level.check(caller, request.Method))
}

// bearerOf is empty for another scheme, such as the Basic of a proxy, which is not meant for Prosa.
func bearerOf(request *http.Request) string {
	scheme, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func namedTenant(request *http.Request) string {
	return cmp.Or(request.Header.Get(tenantHeader), request.URL.Query().Get("tenant"))
}

func (a *api) byBearer(ctx context.Context, token string) (accounts.Caller, error) {
	// Comparing hashes hides the token's length too.
	if subtle.ConstantTimeCompare(secrets.Hash(token), secrets.Hash(a.OperatorToken)) == 1 {
		return accounts.Caller{Operator: true}, nil
	}
	return a.Tenants.Authenticate(ctx, token)
}

func (a *api) bySession(ctx context.Context, request *http.Request, level access) (accounts.Caller, error) {
	token := a.browsers.cookie(request, sessionCookie)
	if token == "" {
		return accounts.Caller{}, &fault.Error{Kind: fault.KindUnauthorized, Message: "sign in, or send the header Authorization: Bearer <key>"}
	}
	if !level.inTenant() {
		return a.Accounts.Authenticate(ctx, token, id.Tenant{})
	}
	tenant, malformed := id.Parse[id.Tenant](namedTenant(request))
	caller, err := a.Accounts.Authenticate(ctx, token, tenant)
	switch {
	case err != nil:
		return caller, err
	case malformed != nil:
		return caller, forbidden("give a tenant's id in the header %s, or as ?tenant=", tenantHeader)
	case caller.Tenant.IsZero():
		return caller, forbidden("you are not a member of this tenant")
	}
	return caller, nil
}

// exchange is a request that was admitted.
type exchange struct {
	caller  accounts.Caller
	request *http.Request
	reply   http.ResponseWriter
}

type exchangeKey struct{}

func withExchange(call huma.Context, caller accounts.Caller) huma.Context {
	request, reply := humachi.Unwrap(call)
	return huma.WithValue(call, exchangeKey{}, &exchange{caller: caller, request: request, reply: reply})
}

func exchangeOf(ctx context.Context) *exchange {
	found, _ := ctx.Value(exchangeKey{}).(*exchange)
	return found
}

// callerOf tells a handler who is calling. It is zero on a route that is [forAnyone].
func callerOf(ctx context.Context) accounts.Caller { return exchangeOf(ctx).caller }
