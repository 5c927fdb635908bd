package mcpservers

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// Connection is a server as it was when it was read, ready to be called. It is
// safe for concurrent use, works for as long as it is held, and needs no closing.
type Connection struct {
	ID         id.Server
	Name       string
	ThirdParty bool
	Enabled    bool

	tools map[string]*Tool
	// accounts has a client for each account, or one under the zero id without OAuth.
	accounts map[id.Account]*sharedClient
	shared   *sharedClient
}

// Connection reads a server. While the way to reach it is unchanged, all of its
// Connections share one client for each account, and so one MCP session.
func (s *Store) Connection(ctx context.Context, tenant id.Tenant, server id.Server) (*Connection, error) {
	found, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return nil, err
	}
	return s.connection(found, r), nil
}

func (s *Store) connection(found Server, r *record) *Connection {
	accounts := s.sharedClients(r, found.Accounts)
	return &Connection{
		ID: r.ID, Name: r.Name, ThirdParty: r.ThirdParty, Enabled: r.Enabled,
		tools: ByName(found.Tools), accounts: accounts, shared: accounts[id.Account{}],
	}
}

// As returns the Connection that calls as an account, which an OAuth server needs
// and no other has. With any other account, calls are refused.
func (c *Connection) As(account id.Account) *Connection {
	as := *c
	as.shared = c.accounts[account]
	return &as
}

// HasAccount reports whether As would give a Connection that can call.
func (c *Connection) HasAccount(account id.Account) bool { return c.accounts[account] != nil }

// Tool returns a definition of the last sync, unless the tool has a problem.
func (c *Connection) Tool(name string) (*mcpclient.Tool, bool) {
	tool := c.tools[name]
	if tool == nil || tool.Problem != "" {
		return nil, false
	}
	return &tool.Tool, true
}

// Call runs a tool within the server's limits. Its errors are [*mcpclient.Error].
// With no limit on concurrent calls, no OAuth and no change of health, it uses no database.
func (c *Connection) Call(ctx context.Context, call mcpclient.Call) (result mcpclient.Result, err error) {
	shared := c.shared
	if shared == nil {
		return result, &mcpclient.Error{Step: mcpclient.StepAuth, Message: "this tool has no account to act as; the business must choose one"}
	}
	defer runtime.KeepAlive(shared)
	trial, refusal := shared.breaker.admit(time.Now())
	if refusal != nil {
		return result, refusal
	}
	if trial {
		defer shared.breaker.endTrial()
	}
	if shared.slots != nil {
		release, err := shared.slots.take(ctx)
		if err != nil {
			return result, err
		}
		defer release()
	}
	if shared.process != nil {
		result, err = shared.process.call(ctx, call)
	} else {
		result, err = shared.client.CallTool(ctx, call)
	}
	shared.observe(ctx, err, trial)
	return result, err
}

// observe tells the breaker and the stored health what a call says about the server.
func (c *sharedClient) observe(ctx context.Context, err error, trial bool) {
	failure, _ := errors.AsType[*mcpclient.Error](err)
	switch {
	case failure == nil:
	case ctx.Err() != nil, errors.Is(failure, errOurs), c.store.concernsAccount(ctx, c.record, c.account.ID, failure):
		return
	case !isOutage(failure):
		failure = nil
	}
	if c.breaker.record(time.Now(), failure, trial) {
		c.health.report(failure)
	}
}

// errOurs marks a fault of Prosa's own, which says nothing about the server.
var errOurs = errors.New("a fault in the platform")

// ours logs a fault, and words it for a model or a tenant to read.
func ours(ctx context.Context, doing string, err error) error {
	slog.WarnContext(ctx, "cannot "+doing, "error", err)
	return fmt.Errorf("%w: cannot %s; try again shortly", errOurs, doing)
}

func (s *Store) clientConfig(r *record) mcpclient.Config {
	return mcpclient.Config{
		URL:              r.secrets.URL,
		Header:           r.header(),
		HTTPClient:       s.guard.Client(),
		Timeout:          r.timeout(),
		MaxResponseBytes: int64(r.MaxResultBytes),
		Era:              r.Era,
	}
}

// pause waits, and reports whether ctx is still live.
func pause(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
