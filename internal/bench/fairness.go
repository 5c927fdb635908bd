package bench

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

// floodConnections is how many webhooks of a flood are in flight at once.
const floodConnections = 64

// neighbour is a tenant in trouble. disturb returns once all its customers have been seen to.
type neighbour struct {
	name    string
	profile profile
	disturb func(context.Context, *tenant) error
}

func fairness(ctx context.Context, s *stack) error {
	quiet, err := s.newTenants(ctx, 1, s.usual())
	if err != nil {
		return err
	}
	light := load{tenants: quiet, customers: 10, pause: 200 * time.Millisecond}
	crowd := s.start(ctx, light)
	sleep(ctx, s.Warmup)
	crowd.take()
	sleep(ctx, s.Duration)
	alone := crowd.stop()
	if err := s.print(ctx, "alone", "%v  of %d turns", alone, len(alone)); err != nil {
		return err
	}

	hung, slow := s.usual(), s.usual()
	hung.hung, slow.thinking = make(chan struct{}), s.Duration/2
	pileUp := func(ctx context.Context, t *tenant) error {
		waiting := s.start(ctx, load{tenants: []*tenant{t}, customers: s.Customers, turns: 1, ramp: s.Duration / 2})
		if t.hung != nil {
			sleep(ctx, s.Duration)
			close(t.hung)
		}
		waiting.wait()
		return nil
	}
	for _, n := range []neighbour{
		{"beside a hung server", hung, pileUp},
		{"beside a slow model", slow, pileUp},
		{"beside a flood from many", s.usual(), s.floodFromMany},
		{"beside a flood from one", s.usual(), s.floodFromOne},
	} {
		if !s.wants(n.name) {
			continue
		}
		noisy, err := s.newTenants(ctx, 1, n.profile)
		if err != nil {
			return err
		}
		crowd, began := s.start(ctx, light), time.Now()
		err = n.disturb(ctx, noisy[0])
		lasted, memory, beside := time.Since(began), s.memory(), crowd.stop()
		if err == nil {
			err = s.print(ctx, n.name, "%v  of %d turns  adds %.1f ms to p99  for %.1f s  %s",
				beside, len(beside), beside.percentile(99)-alone.percentile(99), lasted.Seconds(), memory)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// flood delivers the messages as fast as they are acknowledged.
func (s *stack) flood(ctx context.Context, from func(n int) *customer) {
	var (
		posting sync.WaitGroup
		next    atomic.Int64
	)
	for range floodConnections {
		posting.Go(func() {
			for n := int(next.Add(1)); n <= s.Messages && ctx.Err() == nil; n = int(next.Add(1)) {
				s.say(ctx, from(n-1), true)
			}
		})
	}
	posting.Wait()
}

func (s *stack) floodFromMany(ctx context.Context, t *tenant) error {
	customers := make([]*customer, s.Messages)
	s.flood(ctx, func(n int) *customer {
		customers[n] = s.newCustomer(t)
		return customers[n]
	})
	for _, c := range customers {
		if ctx.Err() == nil {
			s.wait(ctx, c)
		}
	}
	return nil
}

const sqlSeenTo = `
SELECT (SELECT count(*) FROM messages WHERE conversation_id = c.id AND author = 'customer'), status = 'waiting' OR answered_seq >= asked_seq
FROM conversations c WHERE tenant_id = $1`

// floodFromOne wants no reply to each message: all must be kept, and answered or left to a person.
func (s *stack) floodFromOne(ctx context.Context, t *tenant) error {
	c := s.newCustomer(t)
	s.flood(ctx, func(int) *customer { return c })
	for giveUp := time.Now().Add(patience); time.Now().Before(giveUp); sleep(ctx, 100*time.Millisecond) {
		var (
			kept   int
			seenTo bool
		)
		switch err := s.db.QueryRow(ctx, sqlSeenTo, t.ID).Scan(&kept, &seenTo); {
		case err == nil && kept != s.Messages:
			return fmt.Errorf("%d of a flood's %d messages were kept", kept, s.Messages)
		case err != nil || seenTo:
			return err
		}
	}
	return fmt.Errorf("a flood was neither answered nor left to a person in %v", patience)
}
