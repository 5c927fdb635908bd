package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/prosahq/prosa/internal/fault"
)

const (
	methodBasic = "client_secret_basic"
	methodPost  = "client_secret_post"
	methodNone  = "none"
)

// ErrClientNeeded means that the tenant must create a client at the
// authorization server and type in its id.
var ErrClientNeeded = errors.New("the authorization server needs a client id created by hand")

// App is this installation, as authorization servers see it.
type App struct {
	Name string
	// RedirectURL is where the browser comes back to.
	RedirectURL string
	// MetadataURL is where [App.MetadataDocument] is served. It is used only if
	// it is https; leave it empty if the internet cannot reach it.
	MetadataURL string
}

// MetadataDocument is the client ID metadata document, to serve as
// application/json at MetadataURL with no authentication.
func (a App) MetadataDocument() []byte {
	m := a.metadata(methodNone)
	doc, _ := json.Marshal(map[string]any{ // strings cannot fail
		"client_id":                  a.MetadataURL,
		"client_name":                m.ClientName,
		"redirect_uris":              m.RedirectURIs,
		"grant_types":                m.GrantTypes,
		"response_types":             m.ResponseTypes,
		"token_endpoint_auth_method": m.TokenEndpointAuthMethod,
	})
	return doc
}

func (a App) metadata(authMethod string) *oauthex.ClientRegistrationMetadata {
	// OpenID providers allow a loopback redirect only to a native application.
	kind := "web"
	if u, err := url.Parse(a.RedirectURL); err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()) {
		kind = "native"
	}
	return &oauthex.ClientRegistrationMetadata{
		ClientName:              a.Name,
		RedirectURIs:            []string{a.RedirectURL},
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
		TokenEndpointAuthMethod: authMethod,
		ApplicationType:         kind,
	}
}

// Client is our identity at one authorization server. For the tenant's own
// client, set only ID and, if it has one, Secret.
type Client struct {
	ID     string `json:"id"`
	Secret string `json:"secret,omitzero"`
	// Issuer is the only authorization server that may be shown this client.
	Issuer     string `json:"issuer,omitzero"`
	AuthMethod string `json:"auth_method,omitzero"`
	// RedirectURL is set for a client that Identify obtained, and empty for
	// the tenant's own.
	RedirectURL string    `json:"redirect_url,omitzero"`
	Expiry      time.Time `json:"expiry,omitzero"`
}

// LogValue keeps the secret out of logs.
func (c Client) LogValue() slog.Value { return slog.StringValue(c.ID) }

// Identify returns the client to use at server. known is the tenant's own
// client, what Identify returned last time, or zero. It is kept while it is
// good; otherwise the choice is the metadata document, then dynamic
// registration. Store the result, so as not to register at every sign-in.
func Identify(ctx context.Context, hc *http.Client, server Server, app App, known Client) (Client, error) {
	live := known.Expiry.IsZero() || time.Now().Before(known.Expiry)
	switch {
	case known.ID != "" && known.RedirectURL == "":
		return known.boundTo(server)
	case known.ID != "" && known.Issuer == server.Issuer && known.RedirectURL == app.RedirectURL && live:
		return known, nil
	case server.MetadataDocuments && strings.HasPrefix(app.MetadataURL, "https://"):
		return Client{ID: app.MetadataURL, Issuer: server.Issuer, AuthMethod: methodNone, RedirectURL: app.RedirectURL}, nil
	case server.RegistrationEndpoint == "":
		return Client{}, ErrClientNeeded
	}
	method := server.authMethod(methodBasic, methodPost, methodNone)
	reply, err := oauthex.RegisterClient(ctx, server.RegistrationEndpoint, app.metadata(method), hc)
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return Client{}, fmt.Errorf("register with %s: %w", server.Issuer, fault.WithoutURL(err))
	}
	if refusal, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
		return Client{}, fmt.Errorf("%w: %.300s", ErrClientNeeded, refusal.Error())
	}
	if err != nil {
		// The rest of the SDK's message quotes the reply, which may hold a secret.
		cause, _, _ := strings.Cut(err.Error(), ":")
		return Client{}, fmt.Errorf("%w: %s", ErrClientNeeded, cause)
	}
	return Client{
		ID:          reply.ClientID,
		Secret:      reply.ClientSecret,
		AuthMethod:  cmp.Or(reply.TokenEndpointAuthMethod, method),
		RedirectURL: app.RedirectURL,
		Expiry:      reply.ClientSecretExpiresAt,
	}.boundTo(server)
}

// boundTo completes a client for server. Whoever controls the MCP server can
// name any issuer, so a secret never follows it to a new one.
func (c Client) boundTo(server Server) (Client, error) {
	if c.Issuer != "" && c.Issuer != server.Issuer {
		return Client{}, fmt.Errorf("%w: the server moved from %s to %s", ErrClientNeeded, c.Issuer, server.Issuer)
	}
	c.Issuer = server.Issuer
	if c.Secret == "" {
		c.AuthMethod = methodNone
	} else if c.AuthMethod == "" {
		c.AuthMethod = server.authMethod(methodBasic, methodPost)
	}
	return c, nil
}

// authMethod is the first choice that the server offers, or else the first.
func (s Server) authMethod(choices ...string) string {
	i := slices.IndexFunc(choices, func(m string) bool { return slices.Contains(s.AuthMethods, m) })
	return choices[max(0, i)]
}
