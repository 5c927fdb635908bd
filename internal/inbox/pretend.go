package inbox

import (
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/plain"
)

// Pretend returns a Change of a conversation that does not exist. The same rules apply
// to it as to any other, but the statements, jobs and events that they queue go nowhere.
func Pretend(conversation Conversation, tags []string, messages []*Message) *Change {
	return &Change{Queue: new(db.Queue), store: new(Store), Now: time.Now(), Conversation: conversation, Tags: tags, Messages: messages}
}

// Hear adds a customer's message to a pretend conversation, quoting another unless that is nil.
func (c *Change) Hear(m, quoted *Message) {
	m.Author, m.State = ByCustomer, Received
	if quoted != nil {
		m.Quote = plain.Clip(quoted.Text(), maxQuote)
	}
	c.Append(m)
	if c.ask(); c.Status == Resolved {
		c.Move(Bot, "")
	}
}
