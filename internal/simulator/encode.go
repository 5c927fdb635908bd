package simulator

import (
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/id"
)

// encoded is a Session with what the JSON of its messages, entries and requests leaves out, in their order.
type encoded struct {
	Session *Session
	Seen    []int
	Places  []place
	Asked   []agents.Request
}

type place struct {
	Turn    id.Turn
	N, Seen int
	Detail  *agents.Detail `json:",omitzero"`
}

func encode(s *Session) encoded {
	e := encoded{Session: s}
	for _, m := range s.Messages {
		e.Seen = append(e.Seen, m.Seen)
	}
	for _, entry := range s.Entries {
		e.Places = append(e.Places, place{entry.Turn, entry.N, entry.Seen, entry.Detail})
	}
	for _, r := range s.Requests {
		e.Asked = append(e.Asked, r.asked)
	}
	return e
}

func (e encoded) decode() *Session {
	s := e.Session
	for i, seen := range e.Seen {
		s.Messages[i].Seen = seen
	}
	for i, at := range e.Places {
		entry := &s.Entries[i]
		entry.Turn, entry.N, entry.Seen, entry.Detail = at.Turn, at.N, at.Seen, at.Detail
	}
	for i, asked := range e.Asked {
		s.Requests[i].asked = asked
	}
	return s
}
