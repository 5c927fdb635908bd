//go:build unix

package faults

import (
	"net/http"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/localpg"
)

func TestMain(m *testing.M) { apptest.Main(m) }

const (
	api    = apptest.RoleAPI
	worker = apptest.RoleWorker
)

// room bounds the clusters that run at once, whose connections must fit in one PostgreSQL.
var room = make(chan struct{}, 4)

// cluster is two APIs behind a load balancer and two workers. Each reaches PostgreSQL through a relay of its own.
type cluster struct {
	*apptest.App
	t        *testing.T
	balancer *balancer
	// database is where relays connect to.
	database atomic.Pointer[url.URL]
	trap     atomic.Pointer[trap]

	mu    sync.Mutex
	nodes []*node
}

// node is one process of a cluster.
type node struct {
	*apptest.Process
	role apptest.Role
	// url is where an API serves.
	url, metricsURL string
}

// newCluster starts a cluster on a database, or on a new one if that is empty.
func newCluster(t *testing.T, database string, options ...apptest.Option) *cluster {
	t.Helper()
	room <- struct{}{}
	t.Cleanup(func() { <-room })
	c := &cluster{t: t}
	if database == "" {
		database = dbtest.URL(t)
	}
	c.moveDatabase(database)
	c.balancer = newBalancer(c)
	apptest.New(t, append(options, apptest.Env("DATABASE_URL", c.relay(&node{})), apptest.Behind(func(app *apptest.App) http.Handler {
		c.App = app
		c.fill()
		return c.balancer
	}))...)
	return c
}

func (c *cluster) moveDatabase(to string) {
	c.t.Helper()
	parsed, err := url.Parse(to)
	must(c.t, err)
	c.database.Store(parsed)
}

// fill starts processes until there are two of each role, and waits until they have started.
func (c *cluster) fill() {
	c.t.Helper()
	for _, role := range []apptest.Role{api, worker} {
		for len(c.running(role)) < 2 {
			c.start(role)
		}
	}
	for _, n := range c.all() {
		c.Until("the "+string(n.role)+" has started", n.Started)
	}
}

func (c *cluster) start(role apptest.Role) {
	c.t.Helper()
	address, metrics := c.freeAddress(), c.freeAddress()
	n := &node{role: role, url: "http://" + address, metricsURL: "http://" + metrics + "/metrics"}
	database := c.relay(n)
	c.mu.Lock()
	defer c.mu.Unlock()
	n.Process = c.Spawn(role, "DATABASE_URL="+database, "PROSA_ADDR="+address, "PROSA_METRICS_ADDR="+metrics)
	c.nodes = append(c.nodes, n)
}

// addresses are those given out, each of which is free until its process has started.
var addresses sync.Map

func (c *cluster) freeAddress() string {
	c.t.Helper()
	for {
		port, err := localpg.FreePort(c.t.Context())
		must(c.t, err)
		if _, given := addresses.LoadOrStore(port, true); !given {
			return "127.0.0.1:" + port
		}
	}
}

// all gives the processes, the oldest first.
func (c *cluster) all() []*node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.nodes)
}

func (c *cluster) running(role apptest.Role) []*node {
	return slices.DeleteFunc(c.all(), func(n *node) bool { return n.role != role })
}

// forget has the next fill replace n.
func (c *cluster) forget(n *node) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.nodes = slices.DeleteFunc(c.nodes, func(other *node) bool { return other == n })
}

func (c *cluster) kill(n *node) {
	c.forget(n)
	n.Kill()
}

// stop ends a process as an operator would, and wants a clean exit.
func (c *cluster) stop(n *node) {
	c.t.Helper()
	n.Stop()
	c.forget(n)
}

// rest waits until no worker has anything to do now.
func (c *cluster) rest() {
	c.t.Helper()
	c.Elapse(0)
}

// settle moves time on until no conversation has anything left to do.
func (c *cluster) settle() {
	c.t.Helper()
	for minutes := 0; ; minutes++ {
		if c.rest(); c.Count("work") == 0 {
			return
		}
		if minutes == 10 {
			c.t.Fatalf("%d conversations still have work after %d minutes", c.Count("work"), minutes)
		}
		c.Elapse(time.Minute)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
