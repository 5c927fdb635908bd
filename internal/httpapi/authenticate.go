package httpapi

import (
	"crypto/subtle"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/secrets"
)

// authorize finds who is calling, and refuses a caller below the level.
func (a *api) authorize(call huma.Context, level access) (caller accounts.Caller, err error) {
	if level.least == anyone {
		return caller, nil
	}
	scheme, token, _ := strings.Cut(call.Header("Authorization"), " ")
	token = strings.TrimSpace(token)
	switch {
	case !strings.EqualFold(scheme, "Bearer") || token == "":
		return caller, &fault.Error{Kind: fault.KindUnauthorized, Message: "send the header Authorization: Bearer <key>"}
	case subtle.ConstantTimeCompare(secrets.Hash(token), secrets.Hash(a.OperatorToken)) == 1:
		caller = accounts.Caller{Operator: true}
	default:
		caller = accounts.Caller{Role: accounts.Owner, Scopes: []accounts.Scope{accounts.ScopeFull}}
		if caller.Tenant, err = a.Tenants.Authenticate(call.Context(), token); err != nil {
			return caller, err
		}
	}
	return caller, level.check(caller, call.Method())
}
