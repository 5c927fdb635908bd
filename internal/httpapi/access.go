package httpapi

import (
	"context"
	"crypto/subtle"
	"strings"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// access says who may call a route. Its values name the OpenAPI security schemes.
type access string

const (
	tenantKey     access = "apiKey"
	operatorToken access = "operatorToken" //nolint:gosec // a name, not a credential
)

// authorize returns the caller's tenant, which is zero for the operator.
func (a *api) authorize(ctx context.Context, needed access, authorization string) (id.Tenant, error) {
	scheme, token, _ := strings.Cut(authorization, " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return id.Tenant{}, &fault.Error{Kind: fault.KindUnauthorized, Message: "send the header Authorization: Bearer <key>"}
	}
	// Comparing hashes hides the token's length too.
	if subtle.ConstantTimeCompare(secrets.Hash(token), secrets.Hash(a.OperatorToken)) == 1 {
		if needed != operatorToken {
			return id.Tenant{}, &fault.Error{Kind: fault.KindForbidden, Message: "this call needs a tenant's API key, not the operator's token"}
		}
		return id.Tenant{}, nil
	}
	tenant, err := a.Tenants.Authenticate(ctx, token)
	if err == nil && needed != tenantKey {
		return id.Tenant{}, &fault.Error{Kind: fault.KindForbidden, Message: "this call needs the operator's token, not a tenant's API key"}
	}
	return tenant, err
}
