package mcpservers

import (
	"cmp"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
)

const (
	maxURLBytes = 4 << 10
	maxHeaders  = 32

	defaultKeyHeader = "X-API-Key"
	// hidden stands for a value of a URL's query.
	hidden = "***"
)

// AuthType is how Prosa proves itself to a server.
type AuthType string

// The types of authentication.
const (
	AuthNone   AuthType = "none"
	AuthBearer AuthType = "bearer"
	AuthAPIKey AuthType = "api_key"
	AuthOAuth  AuthType = "oauth"
)

// Auth is a server's authentication. A stored one has no Token or ClientSecret.
type Auth struct {
	Type   AuthType `json:"type" enum:"none,bearer,api_key,oauth"`
	Token  string   `json:"token,omitzero" writeOnly:"true" doc:"An update that leaves it out keeps the stored one."`
	Header string   `json:"header,omitzero" doc:"For api_key: the header that carries the token. X-API-Key by default."`

	Grant        Grant    `json:"grant,omitzero" enum:"authorization_code,client_credentials" doc:"For oauth: authorization_code, the default, has a person sign in."`
	ClientID     string   `json:"client_id,omitzero" doc:"For oauth: your own client at the authorization server. Without one, Prosa registers itself."`
	ClientSecret string   `json:"client_secret,omitzero" writeOnly:"true" doc:"An update that leaves it out, with the same client_id, keeps the stored one."`
	Scopes       []string `json:"scopes,omitzero" doc:"For oauth: scopes to ask for besides those that the server names; with client_credentials, in their place."`
}

// credentials are the sealed part of a server.
type credentials struct {
	URL          string `json:"url"`
	Token        string `json:"token,omitzero"`
	ClientSecret string `json:"client_secret,omitzero"`
	// Headers are keyed by canonical name.
	Headers map[string]string `json:"headers,omitzero"`
}

// applyAccess changes the address and the credentials. Stored secrets do not
// follow a server to another origin: whoever may edit it could read them there.
func (r *record) applyAccess(patch Patch) error {
	if r.Stdio != "" {
		r.HeaderNames = []string{}
		if patch.URL != nil && *patch.URL != "" || patch.Auth != nil && patch.Auth.Type != AuthNone || len(patch.Headers) > 0 {
			return fault.Invalid("stdio", "a stdio server takes no url, auth or headers")
		}
		return nil
	}
	kept, missing := r.secrets, "is required"
	if patch.URL != nil {
		moved, err := r.applyURL(*patch.URL)
		if err != nil {
			return err
		}
		if moved {
			kept, missing = credentials{}, "must be given again, because the URL moves to another origin"
		}
	}
	if err := r.applyAuth(*cmp.Or(patch.Auth, &r.Auth), kept, missing); err != nil {
		return err
	}
	headers := patch.Headers
	if headers == nil {
		headers = map[string]string{}
		for _, name := range r.HeaderNames {
			headers[name] = ""
		}
	}
	return r.applyHeaders(headers, kept.Headers, missing)
}

func (r *record) applyURL(address string) (moved bool, _ error) {
	next, err := url.Parse(strings.TrimSpace(address))
	if err != nil || len(address) > maxURLBytes {
		return false, fault.Invalid("url", "must be a URL of at most %d bytes", maxURLBytes)
	}
	previous, _ := url.Parse(r.secrets.URL) // it parsed when it was saved
	moved = r.secrets.URL != "" && egress.Origin(previous) != egress.Origin(next)
	// A URL that was read from the API may be sent back as it is.
	if !moved && next.RawQuery == hideValues(previous.RawQuery) {
		next.RawQuery = previous.RawQuery
	} else if strings.Contains(next.RawQuery, hidden) {
		return false, fault.Invalid("url", "give the real values of the query in place of %s", hidden)
	}
	next.Fragment = ""
	r.secrets.URL = next.String()
	next.RawQuery = hideValues(next.RawQuery)
	r.URL = next.String()
	return moved, nil
}

func hideValues(query string) string {
	if query == "" {
		return ""
	}
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		pairs[i] = pair[:strings.IndexByte(pair, '=')+1] + hidden
	}
	return strings.Join(pairs, "&")
}

func (r *record) applyAuth(auth Auth, kept credentials, missing string) (err error) {
	if auth.Header != "" && auth.Type != AuthAPIKey {
		return fault.Invalid("auth.header", "is only for the type api_key")
	}
	if auth.Type == AuthOAuth {
		return r.applyOAuth(auth, kept.ClientSecret, missing)
	}
	if auth.Grant != "" || auth.ClientID != "" || auth.ClientSecret != "" || len(auth.Scopes) > 0 {
		return fault.Invalid("auth.type", "must be oauth to take a grant, a client or scopes")
	}
	r.secrets.ClientSecret = ""
	token := strings.TrimSpace(auth.Token)
	switch auth.Type {
	case AuthNone:
		if token != "" {
			return fault.Invalid("auth.token", "would not be sent: choose the type bearer or api_key")
		}
		r.Auth, r.secrets.Token = Auth{Type: AuthNone}, ""
		return nil
	case AuthBearer:
		// People paste the whole header value.
		token = strings.TrimPrefix(token, "Bearer ")
	case AuthAPIKey:
		auth.Header = cmp.Or(auth.Header, r.Auth.Header, defaultKeyHeader)
		if err := checkHeaderName("auth.header", auth.Header); err != nil {
			return err
		}
	default:
		return fault.Invalid("auth.type", "must be none, bearer, api_key or oauth")
	}
	r.Auth = Auth{Type: auth.Type, Header: auth.Header}
	r.secrets.Token, err = secret("auth.token", token, kept.Token, missing)
	return err
}

func (r *record) applyHeaders(given, kept map[string]string, missing string) (err error) {
	if len(given) > maxHeaders {
		return fault.Invalid("headers", "%d headers, limit %d", len(given), maxHeaders)
	}
	authName, _ := r.authHeader()
	r.HeaderNames, r.secrets.Headers = []string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if err := checkHeaderName("headers", name); err != nil {
			return err
		}
		field, key := "headers."+name, http.CanonicalHeaderKey(name)
		switch {
		case key == authName, key == "Authorization" && r.Auth.Type == AuthOAuth:
			return fault.Invalid(field, "is already set by auth")
		case r.secrets.Headers[key] != "":
			return fault.Invalid(field, "is given twice")
		}
		if r.secrets.Headers[key], err = secret(field, given[name], kept[key], missing); err != nil {
			return err
		}
		r.HeaderNames = append(r.HeaderNames, name)
	}
	return nil
}

func checkHeaderName(field, name string) error {
	if err := egress.CheckHeaderName(field, name); err != nil {
		return err
	}
	if key := http.CanonicalHeaderKey(name); key == "Accept" || key == "Last-Event-Id" || strings.HasPrefix(key, "Mcp-") {
		return fault.Invalid(field, "%s belongs to the protocol, and Prosa sets it", name)
	}
	return nil
}

// secret returns the value given, or else the one kept.
func secret(field, given, kept, missing string) (string, error) {
	value := cmp.Or(strings.TrimSpace(given), kept)
	if value == "" {
		return "", fault.Invalid(field, "%s", missing)
	}
	return value, egress.CheckHeaderValue(field, value)
}

// authHeader returns a canonical name, or "" when there is no fixed token.
func (r *record) authHeader() (name, value string) {
	if r.Auth.Type == AuthBearer {
		return "Authorization", "Bearer " + r.secrets.Token
	}
	return http.CanonicalHeaderKey(r.Auth.Header), r.secrets.Token
}

// header is what goes with every request.
func (r *record) header() http.Header {
	header := http.Header{}
	for name, value := range r.secrets.Headers {
		header.Set(name, value)
	}
	if name, value := r.authHeader(); name != "" {
		header.Set(name, value)
	}
	return header
}
