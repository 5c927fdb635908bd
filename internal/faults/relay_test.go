//go:build unix

package faults

import (
	"bytes"
	"net"
	"sync/atomic"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/id"
)

// idle is PostgreSQL's ReadyForQuery outside a transaction, which ends the answer to a commit.
var idle = []byte("Z\x00\x00\x00\x05I")

// trap strikes a process at one moment of one conversation. Each transaction that names the
// conversation has two moments: before PostgreSQL has heard of it, and after the
// commit but before the process has. So a trap needs to know nothing of the SQL.
type trap struct {
	role         apptest.Role
	conversation id.Conversation
	// left counts down the moments.
	left   atomic.Int64
	strike strike
	sprung chan struct{}
}

// strike does something to a process. If it reports cut, the bytes that were held are lost with their connection.
type strike func(*node) (cut bool)

func (t *trap) pass(n *node) (cut bool) {
	if t.left.Add(-1) != 0 {
		return false
	}
	defer close(t.sprung)
	return t.strike(n)
}

// relay listens for one process's connections to PostgreSQL, and gives the URL for it to use.
func (c *cluster) relay(n *node) string {
	c.t.Helper()
	listener, err := new(net.ListenConfig).Listen(c.t.Context(), "tcp", "127.0.0.1:0")
	must(c.t, err)
	c.t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go c.carry(n, client)
		}
	}()
	through := *c.database.Load()
	through.Host, through.RawQuery = listener.Addr().String(), "sslmode=disable"
	return through.String()
}

func (c *cluster) carry(n *node, client net.Conn) {
	server, err := net.Dial("tcp", c.database.Load().Host)
	if err != nil {
		_ = client.Close()
		return
	}
	var named atomic.Pointer[trap] // by the transaction under way
	go pipe(server, client, func(request []byte) (cut bool) {
		t := c.trap.Load()
		return t != nil && t.role == n.role && bytes.Contains(request, t.conversation[:]) && named.Swap(t) == nil && t.pass(n)
	})
	pipe(client, server, func(answer []byte) (cut bool) {
		if !bytes.HasSuffix(answer, idle) {
			return false
		}
		t := named.Swap(nil)
		return t != nil && t == c.trap.Load() && t.pass(n)
	})
}

// pipe copies until either end closes or cut says so, and then closes both.
func pipe(to, from net.Conn, cut func([]byte) bool) {
	defer to.Close()
	defer from.Close()
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		if err != nil || cut(buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}
