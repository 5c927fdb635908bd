// Package oauth obtains access tokens for MCP servers.
//
// It keeps no state. Each step takes and returns plain values that can be
// stored as JSON, so the next one may run on any replica:
//
//	Discover → Identify → Begin → (the browser) → Finish → Refresh …
//	Discover → ClientCredentials → Refresh …
//
// [Client], [Pending] and [Grant] hold secrets, and belong in sealed storage.
// Every URL here is chosen by the tenant or its server, so the HTTP client must
// guard addresses and the context should have a deadline.
package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/mcpclient"
)

const maxMetadataBytes = 1 << 20

// Server is how to get a token for one MCP server.
type Server struct {
	// Resource is the audience that tokens are asked for (RFC 8707).
	Resource string `json:"resource"`
	// Scopes are those that the MCP server asks for.
	Scopes []string `json:"scopes,omitzero"`

	Issuer                string   `json:"issuer"`
	AuthorizationEndpoint string   `json:"authorization_endpoint,omitzero"`
	TokenEndpoint         string   `json:"token_endpoint"`
	RegistrationEndpoint  string   `json:"registration_endpoint,omitzero"`
	AuthMethods           []string `json:"auth_methods,omitzero"`

	// What the issuer supports: PKCE with S256, the offline_access scope,
	// client ID metadata documents, and the iss parameter (RFC 9207).
	PKCE              bool `json:"pkce,omitzero"`
	OfflineAccess     bool `json:"offline_access,omitzero"`
	MetadataDocuments bool `json:"metadata_documents,omitzero"`
	SendsIssuer       bool `json:"sends_issuer,omitzero"`
}

// Discover finds the authorization server of an MCP server. challenge is that
// of the 401 or 403 that called for a sign-in; if nil, Discover asks for one.
func Discover(ctx context.Context, hc *http.Client, mcpURL string, challenge *mcpclient.Challenge) (Server, error) {
	given, err := url.Parse(mcpURL)
	if err != nil || given.Host == "" {
		return Server{}, errors.New("the server's address is not a valid URL")
	}
	// Credentials and the query may be secret, and are no part of the resource.
	endpoint := &url.URL{Scheme: given.Scheme, Host: given.Host, Path: given.Path}
	if challenge == nil {
		challenge = provoke(ctx, hc, mcpURL)
	}
	resource, found, err := findResource(ctx, hc, endpoint, challenge.ResourceMetadata)
	if err != nil {
		return Server{}, err
	}
	if !found {
		// In revision 2025-03-26 the MCP server's origin is the issuer.
		resource = oauthex.ProtectedResourceMetadata{Resource: endpoint.String(), AuthorizationServers: []string{egress.Origin(endpoint)}}
	}
	issuer := resource.AuthorizationServers[0]
	meta, err := auth.GetAuthServerMetadata(ctx, issuer, hc)
	switch {
	case err != nil:
		return Server{}, fmt.Errorf("read the metadata of the authorization server %s: %w", issuer, err)
	case meta == nil && found:
		return Server{}, fmt.Errorf("the authorization server %s publishes no metadata", issuer)
	case meta == nil:
		meta = &oauthex.AuthServerMeta{
			Issuer:                        issuer,
			AuthorizationEndpoint:         issuer + "/authorize",
			TokenEndpoint:                 issuer + "/token",
			RegistrationEndpoint:          issuer + "/register",
			CodeChallengeMethodsSupported: []string{"S256"},
		}
	case meta.TokenEndpoint == "":
		return Server{}, fmt.Errorf("the authorization server %s names no token endpoint", issuer)
	}
	scopes := challenge.Scopes
	if len(scopes) == 0 {
		scopes = resource.ScopesSupported
	}
	return Server{
		Resource:              resource.Resource,
		Scopes:                scopes,
		Issuer:                meta.Issuer,
		AuthorizationEndpoint: meta.AuthorizationEndpoint,
		TokenEndpoint:         meta.TokenEndpoint,
		RegistrationEndpoint:  meta.RegistrationEndpoint,
		AuthMethods:           meta.TokenEndpointAuthMethodsSupported,
		PKCE:                  slices.Contains(meta.CodeChallengeMethodsSupported, "S256"),
		OfflineAccess:         slices.Contains(meta.ScopesSupported, offlineAccess),
		MetadataDocuments:     meta.ClientIDMetadataDocumentSupported,
		SendsIssuer:           meta.AuthorizationResponseIssParameterSupported,
	}, nil
}

// provoke returns the challenge that a caller with no token gets. It is empty
// if there is none, as when only tool calls need a token.
func provoke(ctx context.Context, hc *http.Client, mcpURL string) *mcpclient.Challenge {
	client := mcpclient.New(mcpclient.Config{URL: mcpURL, HTTPClient: hc})
	defer client.Close()
	_, err := client.ListTools(ctx)
	if refusal, ok := errors.AsType[*mcpclient.Error](err); ok && refusal.Challenge != nil {
		return refusal.Challenge
	}
	return &mcpclient.Challenge{}
}

// findResource fetches the protected resource metadata (RFC 9728). The SDK's
// function is not used, because it cannot tell a missing document from a wrong
// one, and refuses servers that differ from their URL by a final slash.
func findResource(ctx context.Context, hc *http.Client, endpoint *url.URL, announced string) (doc oauthex.ProtectedResourceMetadata, found bool, err error) {
	root := egress.Origin(endpoint) + "/.well-known/oauth-protected-resource"
	for _, candidate := range slices.Compact([]string{announced, root + strings.TrimSuffix(endpoint.EscapedPath(), "/"), root}) {
		if candidate == "" {
			continue
		}
		doc, err := getResource(ctx, hc, candidate)
		switch {
		case err != nil:
			return doc, false, fmt.Errorf("read the server's OAuth metadata: %w", err)
		case doc.Resource == "":
			continue
		case !covers(doc.Resource, endpoint):
			// A token for that resource would be handed to this server.
			return doc, false, fmt.Errorf("the server's OAuth metadata is for %q, not for %s", doc.Resource, endpoint)
		case len(doc.AuthorizationServers) == 0:
			return doc, false, errors.New("the server's OAuth metadata names no authorization server")
		}
		return doc, true, nil
	}
	return doc, false, nil
}

// getResource returns an empty document if there is none at the address.
func getResource(ctx context.Context, hc *http.Client, address string) (doc oauthex.ProtectedResourceMetadata, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return doc, fault.WithoutURL(err)
	}
	req.Header.Set("Accept", "application/json")
	resp, err := hc.Do(req)
	if err != nil {
		return doc, fault.WithoutURL(err)
	}
	defer resp.Body.Close()
	if resp.StatusCode >= 500 || resp.StatusCode == http.StatusTooManyRequests {
		return doc, fmt.Errorf("HTTP %d", resp.StatusCode)
	}
	// Sites answer 200 with a page for any path, so what is not JSON is "none".
	if resp.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(resp.Body, maxMetadataBytes)).Decode(&doc) != nil {
		return oauthex.ProtectedResourceMetadata{}, ctx.Err()
	}
	return doc, nil
}

// covers reports whether resource is the endpoint or a parent of it.
func covers(resource string, endpoint *url.URL) bool {
	u, err := url.Parse(resource)
	folder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
	return err == nil && egress.Origin(u) == egress.Origin(endpoint) && strings.HasPrefix(folder(endpoint), folder(u))
}
