package bench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// maxStay keeps a customer under the 120 quick turns after which Prosa takes them for a bot.
const maxStay = 100

// load is customers who each write, wait for the reply, and write again.
type load struct {
	tenants []*tenant
	// customers is how many there are at once, shared evenly among the tenants.
	customers int
	// pause is the mean time between a reply and the next message. Arrivals are spread over it, or over ramp.
	pause, ramp time.Duration
	// stay is how many turns a customer has before another takes their place. It is maxStay by default.
	stay int
	// turns is how many each place has. Zero goes on until the crowd is stopped.
	turns int
	// preamble is how many messages come before each question, gap apart.
	preamble int
	gap      time.Duration
}

// crowd is a load under way.
type crowd struct {
	places   sync.WaitGroup
	stopping atomic.Bool

	mu   sync.Mutex
	took []time.Duration
}

func (s *stack) start(ctx context.Context, l load) *crowd {
	s.meta.hangUp()
	crowd := new(crowd)
	for place := range l.customers {
		crowd.places.Go(func() {
			sleep(ctx, rand.N(max(l.pause, l.ramp)+1))
			var c *customer
			for turn := 0; (l.turns == 0 || turn < l.turns) && !crowd.stopping.Load() && ctx.Err() == nil; turn++ {
				if turn%cmp.Or(l.stay, maxStay) == 0 {
					c = s.newCustomer(l.tenants[place%len(l.tenants)])
				}
				for range l.preamble {
					s.say(ctx, c, false)
					sleep(ctx, l.gap)
				}
				began := time.Now()
				s.say(ctx, c, true)
				took := s.wait(ctx, c).Sub(began)
				crowd.mu.Lock()
				crowd.took = append(crowd.took, took)
				crowd.mu.Unlock()
				c.reporting.Wait()
				sleep(ctx, l.pause/2+rand.N(l.pause+1))
			}
		})
	}
	return crowd
}

// take gives the reply times since it was last called.
func (c *crowd) take() (took times) {
	c.mu.Lock()
	defer c.mu.Unlock()
	took, c.took = c.took, nil
	return took
}

// wait lets every turn end, and gives the reply times not yet taken.
func (c *crowd) wait() times {
	c.places.Wait()
	return c.take()
}

// stop is wait with no more turns begun.
func (c *crowd) stop() times {
	c.stopping.Store(true)
	return c.wait()
}

type times []time.Duration

// percentile is in milliseconds.
func (t times) percentile(p int) float64 {
	if len(t) == 0 {
		return 0
	}
	slices.Sort(t)
	return milliseconds(t[(len(t)*p+99)/100-1])
}

func (t times) String() string {
	return fmt.Sprintf("reply p50 %.1f p99 %.1f ms", t.percentile(50), t.percentile(99))
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func sleep(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}
