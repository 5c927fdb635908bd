package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Era tells the two families of protocol revisions apart.
type Era string

const (
	// EraLegacy is 2024-11-05 to 2025-11-25: a handshake, then a session.
	EraLegacy Era = "legacy"
	// EraModern is 2026-07-28: every request stands alone.
	EraModern Era = "modern"
)

const (
	legacyVersion = "2025-11-25"
	modernVersion = "2026-07-28"
)

// ServerInfo is what a server says about itself.
type ServerInfo struct {
	Name            string `json:"name,omitzero"`
	Version         string `json:"version,omitzero"`
	ProtocolVersion string `json:"protocol_version"`
	Era             Era    `json:"era"`
	Instructions    string `json:"instructions,omitzero"`
}

// A link carries one session's messages.
type link interface {
	// send returns the reply to a request, or nil for any other message.
	send(ctx context.Context, out *outgoing) (*message, *Error)
	close()
}

// A session is one handshake and what it settled. Its other fields are
// read-only once ready is closed.
type session struct {
	ready chan struct{}
	err   *Error
	link  link
	info  ServerInfo
}

// session returns the current session, opening one if need be. Callers share
// one handshake, which outlives any of them that gives up.
func (c *Client) session(ctx context.Context) (*session, *Error) {
	c.mu.Lock()
	if c.life.Err() != nil {
		c.mu.Unlock()
		return nil, errClosed()
	}
	s := c.current
	if s == nil {
		s = &session{ready: make(chan struct{})}
		c.current = s
		go c.open(context.WithoutCancel(ctx), s)
	}
	c.mu.Unlock()

	select {
	case <-s.ready:
	case <-ctx.Done():
		err := interrupted(ctx, false)
		err.Step = StepInitialize
		return nil, err
	}
	if s.err != nil {
		own := *s.err
		return nil, &own
	}
	return s, nil
}

func (c *Client) forget(s *session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == s {
		c.current = nil
		// An HTTP session is left to lapse, as other calls may still be in it.
		if p, ok := s.link.(*process); ok {
			go p.close()
		}
	}
}

func (c *Client) open(ctx context.Context, s *session) {
	defer close(s.ready)
	// Ending a little before the caller does lets it hear which step hung.
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout-c.cfg.Timeout/20)
	defer cancel()
	defer context.AfterFunc(c.life, cancel)()

	if c.cfg.Command != nil {
		s.link, s.err = startProcess(c)
	} else {
		s.link, s.err = newHTTPLink(c)
	}
	if s.err == nil {
		if s.err = c.handshake(ctx, s); s.err != nil {
			s.link.close()
		}
	}
	if s.err != nil {
		s.err.Step = cmp.Or(s.err.Step, StepInitialize)
		s.err.Sent = false
		c.forget(s)
	}
}

// handshake opens with initialize unless the server is known to be modern,
// because the smallest servers know no other opening.
func (c *Client) handshake(ctx context.Context, s *session) *Error {
	first, second := c.initialize, c.discover
	if c.cfg.Era == EraModern {
		first, second = second, first
	}
	err := first(ctx, s)
	if err == nil {
		return nil
	}
	if err.refusesOpening() || c.cfg.Era == EraModern && err.Status >= 500 {
		other := second(ctx, s)
		if other == nil || other.Step == StepAuth || other.Code == codeUnsupportedVersion {
			return other
		}
	}
	return s.explain(ctx, err)
}

// explain adds what the link can find out about a failed handshake.
func (s *session) explain(ctx context.Context, err *Error) *Error {
	switch l := s.link.(type) {
	case *httpLink:
		if err.Status/100 == 4 && err.refusesOpening() && l.speaksOldSSE(ctx) {
			err.Message = "the server uses the deprecated HTTP+SSE transport; use its Streamable HTTP address, which often ends in /mcp"
		}
	case *process:
		if errors.Is(err, context.DeadlineExceeded) {
			err.Message += l.lastWords()
		}
	}
	return err
}

// greeting is the result of initialize or of server/discover.
type greeting struct {
	ProtocolVersion   text           `json:"protocolVersion"`
	SupportedVersions []text         `json:"supportedVersions"`
	Instructions      text           `json:"instructions"`
	ServerInfo        implementation `json:"serverInfo"`
	Meta              struct {
		ServerInfo implementation `json:"io.modelcontextprotocol/serverInfo"`
	} `json:"_meta"`
}

type implementation struct {
	Name    text `json:"name"`
	Version text `json:"version"`
}

func (c *Client) greet(ctx context.Context, s *session, req *request) (g greeting, _ *Error) {
	result, err := c.send(ctx, s, req)
	if err != nil {
		return g, err
	}
	return g, decodeResult(result, &g)
}

func (c *Client) initialize(ctx context.Context, s *session) *Error {
	s.info = ServerInfo{Era: EraLegacy}
	g, err := c.greet(ctx, s, &request{
		method: methodInitialize,
		params: []byte(`"protocolVersion":"` + legacyVersion + `","capabilities":{},"clientInfo":` + clientInfo),
	})
	if err != nil {
		return err
	}
	s.info = g.info(g.ServerInfo, EraLegacy, string(g.ProtocolVersion))
	// Tools work alike in every legacy revision, so any version will do that
	// can be sent back in a header.
	if !isToken(s.info.ProtocolVersion) {
		s.info.ProtocolVersion = "2024-11-05"
	}
	// A server that answers the notification with an error has still heard it.
	_, err = s.link.send(ctx, notification("notifications/initialized", "", s.info))
	if err != nil && (err.Status == 0 || err.Step == StepAuth) {
		return err
	}
	return nil
}

func (c *Client) discover(ctx context.Context, s *session) *Error {
	s.info = ServerInfo{Era: EraModern, ProtocolVersion: modernVersion}
	g, err := c.greet(ctx, s, &request{method: methodDiscover})
	if err != nil && slices.Contains(err.supported, modernVersion) {
		// The server offers the version that it refused, as in mid-upgrade.
		g, err = c.greet(ctx, s, &request{method: methodDiscover})
	}
	if err != nil {
		return err
	}
	if !slices.Contains(g.SupportedVersions, modernVersion) {
		return &Error{
			Code:    codeUnsupportedVersion,
			Message: fmt.Sprintf("the server speaks protocol versions %q, and Prosa 2024-11-05 to %s", g.SupportedVersions, modernVersion),
		}
	}
	s.info = g.info(cmp.Or(g.Meta.ServerInfo, g.ServerInfo), EraModern, modernVersion)
	return nil
}

func (g greeting) info(who implementation, era Era, version string) ServerInfo {
	return ServerInfo{
		Name:            string(who.Name),
		Version:         string(who.Version),
		ProtocolVersion: version,
		Era:             era,
		Instructions:    string(g.Instructions),
	}
}

// outdatedBy reports whether a refusal means that the session has ended, or
// that the server was replaced by one of the other era.
func (s *session) outdatedBy(err *Error) bool {
	switch {
	case err.sessionGone, err.Code == codeUnsupportedVersion:
		return true
	case s.info.Era == EraLegacy:
		return err.Code == codeHeaderMismatch || strings.Contains(err.Message, "io.modelcontextprotocol/protocolVersion")
	default:
		return err.Status == http.StatusBadRequest && containsAny(err.Message, "protocol version", "not initialized", "session id")
	}
}

func (s *session) cancel(ctx context.Context, id int64) {
	ctx, cancel := context.WithTimeout(ctx, courtesyTimeout)
	defer cancel()
	params := fmt.Sprintf(`{"requestId":%d,"reason":"the client stopped waiting"}`, id)
	_, _ = s.link.send(ctx, notification("notifications/cancelled", params, s.info))
}
