// Package mcpclient speaks the tools part of the Model Context Protocol,
// revisions 2024-11-05 to 2026-07-28, over Streamable HTTP and stdio.
//
// It is lenient with hand-written servers, and one bad reply fails one call.
// It never repeats a tool call that may have run: see [Error.Sent].
package mcpclient

import (
	"cmp"
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/plain"
)

// Defaults for the limits in [Config].
const (
	DefaultTimeout          = 30 * time.Second
	DefaultMaxResponseBytes = 4 << 20
)

// courtesyTimeout bounds the messages that no caller needs an answer to:
// cancelling a request and ending a session.
const courtesyTimeout = 2 * time.Second

// Config says how to reach one server.
type Config struct {
	// URL is the server's Streamable HTTP endpoint.
	URL string
	// Header goes with every request. Its values are treated as secrets.
	Header http.Header
	// HTTPClient is required with URL. It is expected to guard addresses and
	// to refuse redirects to another origin.
	HTTPClient *http.Client
	// Token, when set, supplies the bearer token of each request. rejected is
	// empty, except after a 401, when it is the token that the server refused:
	// if Token then returns another, the request is sent once more.
	Token func(ctx context.Context, rejected string) (string, error)

	// Command, when set, is a stdio server to run instead of calling URL.
	Command *Command

	// Timeout bounds one CallTool or ListTools, connecting included. Zero
	// means DefaultTimeout.
	Timeout time.Duration
	// MaxResponseBytes bounds one reply. Zero means DefaultMaxResponseBytes.
	MaxResponseBytes int64
	// Era is the remembered [ServerInfo.Era], which is tried first. It only
	// saves a request: an empty or outdated one is found out.
	Era Era
	// Recorder, when set, keeps the exchange for a person to read.
	Recorder *Recorder
}

// Client is a long-lived connection to one server, safe for concurrent use.
type Client struct {
	cfg     Config
	secrets *secrets
	lastID  atomic.Int64

	// life ends a handshake under way when the client is closed.
	life context.Context
	stop context.CancelFunc

	mu      sync.Mutex
	current *session // nil until first needed
	busy    int      // operations under way
	closed  bool
}

// New returns a client that connects when it is first used.
func New(cfg Config) *Client {
	cfg.Timeout = cmp.Or(cfg.Timeout, DefaultTimeout)
	cfg.MaxResponseBytes = cmp.Or(cfg.MaxResponseBytes, DefaultMaxResponseBytes)
	c := &Client{cfg: cfg, secrets: newSecrets(cfg)}
	c.life, c.stop = context.WithCancel(context.Background())
	return c
}

// Close refuses further calls and ends the session, which takes two seconds at
// most. Calls under way over HTTP finish first, without Close waiting for them,
// so that replacing a client leaves no outcome unknown. A stdio server gets half
// a second to exit, and is then killed with its process group.
func (c *Client) Close() {
	c.mu.Lock()
	c.closed = true
	now := c.busy == 0 || c.cfg.Command != nil
	c.mu.Unlock()
	if now {
		c.shutDown()
	}
}

func (c *Client) shutDown() {
	c.stop()
	c.mu.Lock()
	s := c.current
	c.current = nil
	c.mu.Unlock()
	if s == nil {
		return
	}
	if <-s.ready; s.err == nil {
		s.link.close()
	}
}

// operate runs one exported operation within its time limit. Every error
// leaves the package through here, with its step named and its secrets masked.
func (c *Client) operate(ctx context.Context, step Step, run func(context.Context) *Error) error {
	c.mu.Lock()
	if c.closed {
		c.mu.Unlock()
		return errClosed()
	}
	c.busy++
	c.mu.Unlock()
	defer c.release()

	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	err := run(ctx)
	if err == nil {
		return nil
	}
	err.Step = cmp.Or(err.Step, step)
	err.Sent = err.Sent && step == StepCall
	err.Message = plain.Clip(c.secrets.mask(err.Message), maxMessageBytes)
	return err
}

func (c *Client) release() {
	c.mu.Lock()
	c.busy--
	last := c.closed && c.busy == 0
	c.mu.Unlock()
	if last {
		go c.shutDown()
	}
}

// do sends a request in the current session and returns its result. If the
// server turned it away because the session is gone, it goes once more in a
// new one.
func (c *Client) do(ctx context.Context, req *request) ([]byte, *session, *Error) {
	for renewed := false; ; renewed = true {
		s, err := c.session(ctx)
		if err != nil {
			return nil, nil, err
		}
		result, err := c.send(ctx, s, req)
		if err == nil || err.Sent || !s.outdatedBy(err) {
			return result, s, err
		}
		c.forget(s)
		if renewed {
			return nil, s, err
		}
	}
}

// send makes one request under a new id, and tells the server if the caller
// gives up on it.
func (c *Client) send(ctx context.Context, s *session, req *request) ([]byte, *Error) {
	if ctx.Err() != nil {
		return nil, interrupted(ctx, false)
	}
	out := req.encode(c.lastID.Add(1), s.info)
	reply, err := s.link.send(ctx, out)
	if err != nil {
		// Over modern HTTP, closing the response is the cancellation.
		byMessage := s.info.Era == EraLegacy || c.cfg.Command != nil
		if err.Sent && ctx.Err() != nil && byMessage && req.method != methodInitialize {
			go s.cancel(context.WithoutCancel(ctx), out.id)
		}
		return nil, err
	}
	if reply.failed() {
		return nil, reply.failure()
	}
	return reply.Result, nil
}
