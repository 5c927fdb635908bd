package mcpservers

import (
	"reflect"
	"runtime"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// maxClients bounds the servers whose clients a process keeps for reuse.
const maxClients = 10_000

// sharedClient is a process's way to one server as one account. It closes its
// session when nothing refers to it any more. Closing on eviction instead would
// break the turns that still hold a Connection.
type sharedClient struct {
	store   *Store
	record  *record
	account Account

	// A stdio server has a process in place of a client.
	client  *mcpclient.Client
	process *process
	// slots is nil when any number of calls may run.
	slots   *slots
	breaker breaker
	health  healthWriter
}

// clients holds the latest clients of each recently used server. Their maps never change.
type clients struct {
	mu     sync.Mutex
	recent *simplelru.LRU[id.Server, map[id.Account]*sharedClient]
}

func newClients() *clients {
	recent, _ := simplelru.NewLRU[id.Server, map[id.Account]*sharedClient](maxClients, nil) // fails only for a size below one
	return &clients{recent: recent}
}

func (s *Store) sharedClients(r *record, accounts []Account) map[id.Account]*sharedClient {
	if r.Auth.Type != AuthOAuth {
		accounts = []Account{{}}
	}
	s.clients.mu.Lock()
	defer s.clients.mu.Unlock()
	before, _ := s.clients.recent.Get(r.ID)
	now := make(map[id.Account]*sharedClient, len(accounts))
	for _, account := range accounts {
		shared := before[account.ID]
		if shared == nil || !shared.serves(r, account) {
			shared.retire()
			shared = s.newSharedClient(r, account)
		}
		now[account.ID] = shared
	}
	s.clients.recent.Add(r.ID, now)
	return now
}

// serves reports whether the client is still the right one. A new sign-in may be
// another person's, so it gets a new session.
func (c *sharedClient) serves(r *record, account Account) bool {
	settings := func(r *record) []any {
		return []any{r.secrets, r.Auth, r.TimeoutMS, r.MaxResultBytes, r.MaxConcurrentCalls}
	}
	return reflect.DeepEqual(settings(c.record), settings(r)) && c.account.SignedInAt.Equal(account.SignedInAt)
}

func (s *Store) newSharedClient(r *record, account Account) *sharedClient {
	shared := &sharedClient{store: s, record: r, account: account, health: healthWriter{store: s, record: r}}
	shared.breaker.troubled.Store(r.Health.State == Failing) // so that its first answer is news
	if r.MaxConcurrentCalls > 0 {
		shared.slots = newSlots(s, r)
	}
	if r.Stdio != "" {
		shared.process = &process{store: s, record: r}
		return shared
	}
	config := s.clientConfig(r)
	config.Token = s.tokenFunc(r, account.ID)
	shared.client = mcpclient.New(config)
	runtime.AddCleanup(shared, func(client *mcpclient.Client) { go client.Close() }, shared.client)
	return shared
}

// retire stops a replaced stdio server without waiting for it to be idle for long.
func (c *sharedClient) retire() {
	if c != nil && c.process != nil {
		go c.process.retire()
	}
}

func (c *clients) forget(server id.Server) {
	c.mu.Lock()
	defer c.mu.Unlock()
	accounts, _ := c.recent.Peek(server)
	for _, shared := range accounts {
		shared.retire()
	}
	c.recent.Remove(server)
}
