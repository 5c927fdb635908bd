package mcpservers

import (
	"context"
	"reflect"
	"runtime"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// maxClients bounds the clients that a process keeps for reuse.
const maxClients = 10_000

// Connection is a server as it was when it was read, ready to be called. It is
// safe for concurrent use, works for as long as it is held, and needs no closing.
type Connection struct {
	ID         id.Server
	Name       string
	ThirdParty bool
	Enabled    bool

	tools  map[string]*Tool
	shared *sharedClient
}

// Connection reads a server. While the way to reach it is unchanged, all of its
// Connections share one client, and so one MCP session.
func (s *Store) Connection(ctx context.Context, tenant id.Tenant, server id.Server) (*Connection, error) {
	found, sealed, err := s.read(ctx, tenant, server)
	if err != nil {
		return nil, err
	}
	r, err := s.open(tenant, found.Summary, sealed)
	if err != nil {
		return nil, err
	}
	return &Connection{
		ID: r.ID, Name: r.Name, ThirdParty: r.ThirdParty, Enabled: r.Enabled,
		tools:  ByName(found.Tools),
		shared: s.clients.get(server, s.clientConfig(&r)),
	}, nil
}

// Tool returns a definition of the last sync, unless the tool has a problem.
func (c *Connection) Tool(name string) (*mcpclient.Tool, bool) {
	tool := c.tools[name]
	if tool == nil || tool.Problem != "" {
		return nil, false
	}
	return &tool.Tool, true
}

// Call runs a tool within the server's limits. Its errors are [*mcpclient.Error].
func (c *Connection) Call(ctx context.Context, call mcpclient.Call) (mcpclient.Result, error) {
	defer runtime.KeepAlive(c.shared)
	return c.shared.client.CallTool(ctx, call)
}

func (s *Store) clientConfig(r *record) mcpclient.Config {
	return mcpclient.Config{
		URL:              r.secrets.URL,
		Header:           r.header(),
		HTTPClient:       s.guard.Client(),
		Timeout:          time.Duration(r.TimeoutMS) * time.Millisecond,
		MaxResponseBytes: int64(r.MaxResultBytes),
	}
}

// sharedClient closes its client when nothing refers to it any more. Closing on
// eviction instead would break the turns that still hold a Connection.
type sharedClient struct {
	client *mcpclient.Client
	config mcpclient.Config
}

// clients holds the latest client of each recently used server.
type clients struct {
	mu     sync.Mutex
	recent *simplelru.LRU[id.Server, *sharedClient]
}

func newClients() *clients {
	recent, _ := simplelru.NewLRU[id.Server, *sharedClient](maxClients, nil) // fails only for a size below one
	return &clients{recent: recent}
}

func (c *clients) get(server id.Server, config mcpclient.Config) *sharedClient {
	c.mu.Lock()
	defer c.mu.Unlock()
	if shared, ok := c.recent.Get(server); ok && reflect.DeepEqual(shared.config, config) {
		return shared
	}
	shared := &sharedClient{client: mcpclient.New(config), config: config}
	runtime.AddCleanup(shared, func(client *mcpclient.Client) { go client.Close() }, shared.client)
	c.recent.Add(server, shared)
	return shared
}

func (c *clients) forget(server id.Server) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recent.Remove(server)
}
