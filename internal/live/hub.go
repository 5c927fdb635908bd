package live

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

const (
	// maxWatchers is per tenant, in one process.
	maxWatchers = 200
	// maxBehind is how many events a watcher can catch up on.
	maxBehind = 5000
	// maxBatches is how many polls' events may wait for a watcher before it is dropped.
	maxBatches = 100
)

// ErrTooMany refuses a watcher past the tenant's limit.
var ErrTooMany = errors.New("a tenant can have " + strconv.Itoa(maxWatchers) + " streams open; close one first")

// Event is one event of a tenant's stream.
type Event struct {
	Position int64
	Type     string
	// Data is JSON on one line.
	Data []byte
}

// Hub serves all of a process's watchers from one poller, which runs while there are any.
type Hub struct {
	db      *db.DB
	ctx     context.Context
	close   context.CancelFunc
	poller  sync.WaitGroup
	mu      sync.Mutex
	polling bool
	// watchers has no empty sets.
	watchers map[id.Tenant]map[*Watcher]bool
}

// NewHub returns a Hub.
func NewHub(database *db.DB) *Hub {
	ctx, cancel := context.WithCancel(context.Background())
	return &Hub{db: database, ctx: ctx, close: cancel, watchers: map[id.Tenant]map[*Watcher]bool{}}
}

// Close ends every watcher, and any that comes later.
func (h *Hub) Close() {
	h.mu.Lock()
	h.close()
	h.mu.Unlock()
	h.poller.Wait()
}

// Watcher is one reader of a tenant's events.
type Watcher struct {
	// Start is the position that its events follow.
	Start int64
	// Resumed is false if Start is not where it asked to be. Then whatever it knows
	// may be stale, and what it reads from now on, with its events, misses nothing.
	Resumed bool
	// Events come in batches that other watchers share.
	Events chan []Event
	// Context ends when it must reconnect: it fell behind, or the Hub closed.
	Context context.Context

	drop   context.CancelFunc
	cursor int64 // the poller's
}

// Watch gives a tenant's events until ctx ends. last is the Position of the last one seen, or empty.
func (h *Hub) Watch(ctx context.Context, tenant id.Tenant, last string) (*Watcher, error) {
	start, resumed, err := h.start(ctx, tenant, last)
	if err != nil {
		return nil, err
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.watchers[tenant]) >= maxWatchers {
		return nil, ErrTooMany
	}
	w := &Watcher{Start: start, Resumed: resumed, Events: make(chan []Event, maxBatches), cursor: start}
	w.Context, w.drop = context.WithCancel(h.ctx)
	if h.watchers[tenant] == nil {
		h.watchers[tenant] = map[*Watcher]bool{}
	}
	h.watchers[tenant][w] = true
	context.AfterFunc(ctx, w.drop)
	if !h.polling && h.ctx.Err() == nil {
		h.polling = true
		h.poller.Go(h.poll)
	}
	return w, nil
}

// watching forgets the watchers that have ended and gives the rest. With none, the poller must stop.
func (h *Hub) watching() map[id.Tenant][]*Watcher {
	h.mu.Lock()
	defer h.mu.Unlock()
	active := make(map[id.Tenant][]*Watcher, len(h.watchers))
	for tenant, watchers := range h.watchers {
		for w := range watchers {
			if w.Context.Err() == nil {
				active[tenant] = append(active[tenant], w)
			} else {
				delete(watchers, w)
			}
		}
		if len(watchers) == 0 {
			delete(h.watchers, tenant)
		}
	}
	h.polling = len(active) > 0
	return active
}

// offer passes on what is new to w among events, which end at head.
func (w *Watcher) offer(events []Event, head int64) {
	missing := head - w.cursor
	if missing == 0 {
		return
	}
	first := int64(len(events)) - missing
	if missing < 0 || first < 0 || events[first].Position != w.cursor+1 {
		w.drop()
		return
	}
	select {
	case w.Events <- events[first:]:
		w.cursor = head
	default:
		w.drop()
	}
}
