package dispatch

import (
	"sync"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// slots bounds each tenant's turns in this process. A conversation that finds them
// taken joins a line, where it holds no lease and no goroutine. Its work stays due,
// so another worker may take it first, and does if this one dies.
type slots struct {
	// grant is told of a conversation that has left the line with a slot.
	grant func(inbox.Ref)

	mu      sync.Mutex
	tenants map[id.Tenant]*tenantSlots
}

type tenantSlots struct {
	limit int
	taken map[id.Conversation]bool
	// line is in order of arrival, and inLine has the same conversations.
	line   []id.Conversation
	inLine map[id.Conversation]bool
}

// take reports whether the conversation has a slot, and otherwise has it in line. It may be repeated.
func (s *slots) take(ref inbox.Ref, limit int) bool {
	s.mu.Lock()
	t := s.tenants[ref.Tenant]
	if t == nil {
		t = &tenantSlots{taken: map[id.Conversation]bool{}, inLine: map[id.Conversation]bool{}}
		s.tenants[ref.Tenant] = t
	}
	switch t.limit = limit; {
	case t.taken[ref.ID], t.inLine[ref.ID]:
	case len(t.line) == 0 && len(t.taken) < limit:
		t.taken[ref.ID] = true
	default:
		t.line, t.inLine[ref.ID] = append(t.line, ref.ID), true
	}
	has := t.taken[ref.ID]
	s.advanceAndUnlock(ref.Tenant, t) // the limit may have been raised
	return has
}

// free gives up the conversation's slot, if it has one.
func (s *slots) free(ref inbox.Ref) {
	s.mu.Lock()
	t := s.tenants[ref.Tenant]
	if t == nil {
		s.mu.Unlock()
		return
	}
	delete(t.taken, ref.ID)
	s.advanceAndUnlock(ref.Tenant, t)
}

func (s *slots) advanceAndUnlock(tenant id.Tenant, t *tenantSlots) {
	n := min(len(t.line), max(t.limit-len(t.taken), 0))
	next := t.line[:n]
	t.line = t.line[n:]
	for _, conversation := range next {
		t.taken[conversation] = true
		delete(t.inLine, conversation)
	}
	if len(t.taken) == 0 {
		delete(s.tenants, tenant)
	}
	s.mu.Unlock()
	for _, conversation := range next {
		s.grant(inbox.Ref{Tenant: tenant, ID: conversation})
	}
}

// queued reports whether the conversation is in line.
func (s *slots) queued(ref inbox.Ref) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tenants[ref.Tenant]
	return t != nil && t.inLine[ref.ID]
}
