// Package dispatch is the worker process: it leases each conversation that has
// work, runs its turn, sends its messages and lets it go.
package dispatch

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/turns"
)

const (
	// A process holds maxHeld conversations, and maxHeldOfTenant of one tenant's unless
	// they have a slot for a turn. The rest wait for the sweep.
	maxHeld         = 20_000
	maxHeldOfTenant = 5_000
	// drainFor is how long a stopping worker lets its turns finish.
	drainFor = 20 * time.Second
)

// Dispatcher is one worker.
type Dispatcher struct {
	id     id.Worker
	db     *db.DB
	inbox  *inbox.Store
	runner *turns.Runner
	sender *outbox.Sender

	// ctx ends when turns under way are given up, which is after draining.
	ctx      context.Context //nolint:containedctx // the life of the goroutines that Wake starts
	abort    context.CancelFunc
	fence    atomic.Int64
	draining atomic.Bool

	mu   sync.Mutex
	held map[id.Conversation]*holder
	// counts is how many of held each tenant has.
	counts  map[id.Tenant]int
	holders sync.WaitGroup

	slots slots

	presence *presence
}

// Start announces a worker and has it sweep for work until Stop.
func Start(ctx context.Context, runner *turns.Runner, sender *outbox.Sender) (*Dispatcher, error) {
	d := &Dispatcher{id: id.New[id.Worker](), db: runner.DB, inbox: runner.Inbox, runner: runner, sender: sender, held: map[id.Conversation]*holder{}}
	d.counts, d.slots.tenants = map[id.Tenant]int{}, map[id.Tenant]*tenantSlots{}
	d.slots.grant = func(ref inbox.Ref) { d.hold(ref, granted) }
	d.presence = newPresence(d.db, d.id)
	if err := d.presence.beat(ctx); err != nil {
		return nil, err
	}
	d.ctx, d.abort = context.WithCancel(context.WithoutCancel(ctx))
	go d.sweep()
	return d, nil
}

// Stop lets turns under way finish, begins no more, and hands over what is left.
func (d *Dispatcher) Stop() {
	d.mu.Lock()
	d.draining.Store(true)
	d.mu.Unlock()
	giveUp := time.AfterFunc(drainFor, d.abort)
	defer giveUp.Stop()
	d.holders.Wait()
	d.abort()
	<-d.presence.left
}

// Wake has a conversation looked at.
func (d *Dispatcher) Wake(ref inbox.Ref) { d.hold(ref, woken) }

// share is this worker's part of a limit that all workers share.
func (d *Dispatcher) share(limit int) int {
	workers := int(d.presence.workers.Load())
	return (limit + workers - 1) / workers
}

// cause is why a conversation is looked at.
type cause int

const (
	// swept means that its work is due, which its holder knows if it has one.
	swept cause = iota
	woken
	// granted means that it has a slot, which only a holder can free.
	granted
)

// hold starts a holder for a conversation, or wakes the one that it has.
func (d *Dispatcher) hold(ref inbox.Ref, why cause) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if h := d.held[ref.ID]; h != nil {
		if why != swept && h.wake() {
			go h.drive()
		}
		return
	}
	if full := len(d.held) >= maxHeld || d.counts[ref.Tenant] >= maxHeldOfTenant; full && why != granted || d.draining.Load() {
		return
	}
	h := &holder{Dispatcher: d, ref: ref, driven: true}
	d.held[ref.ID] = h
	d.counts[ref.Tenant]++
	d.holders.Add(1)
	go h.drive()
}

// wakeHolder wakes a conversation's holder, if it still has one.
func (d *Dispatcher) wakeHolder(conversation id.Conversation) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if h := d.held[conversation]; h != nil && h.wake() {
		go h.drive()
	}
}

// forget ends a conversation's holder. It needs mu.
func (d *Dispatcher) forget(ref inbox.Ref) {
	delete(d.held, ref.ID)
	if d.counts[ref.Tenant]--; d.counts[ref.Tenant] == 0 {
		delete(d.counts, ref.Tenant)
	}
	d.holders.Done()
}
