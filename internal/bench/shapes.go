package bench

import (
	"context"
	"fmt"
)

// shape is a kind of turn. history is how many messages its conversation already has.
type shape struct {
	name                        string
	history, tools, resultBytes int
}

// shapes plays the same few customers at once in every run, so that commits are shared alike.
func shapes(ctx context.Context, s *stack) error {
	var all []shape
	for _, n := range []int{visitMessages, s.Messages / 100, s.Messages} {
		all = append(all, shape{fmt.Sprintf("conversation of %d", n), max(n, visitMessages), 1, 0})
	}
	for _, n := range []int{1, 10, 100} {
		all = append(all, shape{fmt.Sprintf("tools: %d", n), 0, n, 0})
	}
	for _, n := range []int{1, 100, 1000} {
		all = append(all, shape{fmt.Sprintf("result of %d KB", n), 0, 1, n * 1000})
	}
	for _, shape := range all {
		if s.wants(shape.name) {
			if err := s.playShape(ctx, shape); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *stack) playShape(ctx context.Context, shape shape) error {
	p := s.usual()
	p.tools, p.resultBytes = shape.tools, shape.resultBytes
	tenants, err := s.newTenants(ctx, 1, p)
	if err != nil {
		return err
	}
	// Customers leave before their conversation outgrows its shape.
	l := load{tenants: tenants, customers: s.Customers, turns: 5, stay: min(max(shape.history/10, 5), maxStay)}
	s.start(ctx, l).wait()
	l.turns = s.Turns
	if shape.history > 0 {
		conversations := l.customers * ((l.turns + l.stay - 1) / l.stay)
		if err := s.seed(ctx, past{owners: tenants, conversations: conversations, visits: shape.history / visitMessages}); err != nil {
			return err
		}
		if err := s.invite(ctx, tenants[0], conversations); err != nil {
			return err
		}
	}
	before := s.usage()
	took := s.start(ctx, l).wait()
	return s.print(ctx, shape.name, "%v  %s  %s", took, s.usageSince(before).perTurn(len(took)), s.memory())
}
