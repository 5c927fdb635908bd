package bench

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
)

func throughput(ctx context.Context, s *stack) error {
	tenants, err := s.newTenants(ctx, s.Tenants, s.usual())
	if err == nil {
		_, err = s.measure(ctx, s.name, tenants)
	}
	return err
}

// measure runs the load that the options describe, and gives its turns a second.
func (s *stack) measure(ctx context.Context, name string, tenants []*tenant) (rate float64, err error) {
	crowd := s.start(ctx, load{tenants: tenants, customers: s.Customers, pause: s.Pause, ramp: s.Warmup / 2})
	sleep(ctx, s.Warmup)
	before, events := s.usage(), s.events.Load()
	crowd.take()
	sleep(ctx, s.Duration)
	took, used, rest := crowd.take(), s.usageSince(before), s.memory()
	if s.Desk {
		rest += fmt.Sprintf("  events/turn %.1f", float64(s.events.Load()-events)/float64(len(took)))
	}
	crowd.stop()
	rate = float64(len(took)) / used.wall.Seconds()
	return rate, s.print(ctx, name, "%.0f turns/s  %v  %s  %s", rate, took, used.perTurn(len(took)), rest)
}

// wants reports whether a run was asked for.
func (s *stack) wants(name string) bool { return strings.Contains(name, s.Only) }

func idle(ctx context.Context, s *stack) error {
	tenants, err := s.newTenants(ctx, s.Tenants, s.usual())
	if err != nil {
		return err
	}
	s.start(ctx, load{tenants: tenants, customers: len(tenants), turns: 1, ramp: min(s.Warmup/2, warmup)}).wait()
	s.meta.hangUp()
	sleep(ctx, s.Warmup)
	before := s.usage()
	sleep(ctx, s.Duration)
	used := s.usageSince(before)
	share := func(d time.Duration) float64 { return 100 * d.Seconds() / used.wall.Seconds() }
	return s.print(ctx, s.name, "%% of a core %.1f (api %.1f worker %.1f db %.1f)  %s",
		share(used.api+used.worker+used.database), share(used.api), share(used.worker), share(used.database), s.memory())
}

// burst plays its runs side by side, each in a tenant of its own, since they mostly wait.
func burst(ctx context.Context, s *stack) error {
	const window = 2 * time.Second
	var (
		running sync.WaitGroup
		lines   []func() error
	)
	for tools, path := range []string{"no tool", "one tool call"} {
		for _, messages := range []int{1, 3} {
			p := s.usual()
			p.tools, p.burstWindow = tools, window
			tenants, err := s.newTenants(ctx, 1, p)
			if err != nil {
				return err
			}
			var took times
			running.Go(func() {
				took = s.start(ctx, load{tenants: tenants, customers: s.Customers, turns: s.Turns, ramp: s.Model, preamble: messages - 1, gap: window * 2 / 5}).wait()
			})
			lines = append(lines, func() error {
				return s.print(ctx, fmt.Sprintf("burst of %d, %s", messages, path), "%v after the last message  model calls/turn %.2f",
					took, float64(tenants[0].modelCalls.Load())/float64(len(took)))
			})
		}
	}
	running.Wait()
	for _, line := range lines {
		if err := line(); err != nil {
			return err
		}
	}
	return nil
}
