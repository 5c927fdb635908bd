package turns

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/plain"
)

// A turn reads a bounded window of a conversation, however long that is.
const (
	// pastMessages is how many answered messages are read at least, and maxMessages how many in all.
	pastMessages = 60
	maxMessages  = 300
	// The window moves in strides, so that most prompts begin as the one before did.
	stride = 20
)

// history is a window of a conversation.
type history struct {
	messages []*inbox.Message
	entries  []agents.Entry
	// attached are the messages whose files go to the model, and data their bytes, both by Seq. A trace has no data.
	attached []int
	data     map[int][]byte
}

const sqlEntries db.Bulk = `
SELECT s.n, j.turn_id, j.n, j.seen_seq, j.entry
FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::int[], $5::uuid[]) WITH ORDINALITY AS s (id, tenant_id, first, last, turn_id, n)
JOIN journal j ON j.conversation_id = s.id AND j.tenant_id = s.tenant_id AND j.seen_seq BETWEEN s.first AND s.last
WHERE j.remembered OR j.turn_id = s.turn_id`

// read queues the reads of a window that has all of one turn's entries, which began at Seq began.
func (h *history) read(q *db.Queue, ref inbox.Ref, turn id.Turn, began, since, seen int) {
	inbox.ReadSaid(q, ref, since, seen, &h.messages)
	h.entries = nil
	q.Ask(sqlEntries, func(row pgx.Rows) error {
		var entry agents.Entry
		err := row.Scan(nil, &entry.Turn, &entry.N, &entry.Seen, db.JSON{Value: &entry})
		h.entries = append(h.entries, entry)
		return err
	}, ref.ID, ref.Tenant, min(since, began), seen, turn)
}

// journal gives the entries in order, those of the given turn last.
func (h *history) journal(turn id.Turn) []agents.Entry {
	slices.SortFunc(h.entries, func(a, b agents.Entry) int {
		switch {
		case a.Turn == b.Turn:
			return a.N - b.N
		case a.Turn == turn:
			return 1
		case b.Turn == turn:
			return -1
		}
		return slices.Compare(a.Turn[:], b.Turn[:])
	})
	return h.entries
}

// read also gives WhatsApp's id for the newest message to be answered.
func (r *Runner) read(ctx, wanted context.Context, ref inbox.Ref, run *Run) (turn *agents.Turn, asked string, err error) {
	since := max(max(run.answered-pastMessages, 0)/stride*stride, run.seen-maxMessages)
	var (
		window  history
		contact inbox.Contact
	)
	err = r.DB.Share(ctx, db.Step{Tenant: ref.Tenant, Read: func(q *db.Queue) {
		window.read(q, ref, run.turn.ID, run.turn.Seq, since, run.seen)
		inbox.ReadContact(q, ref.Tenant, run.contact, &contact)
		if run.hasRequests {
			run.waiting.Read(q, ref)
		}
	}})
	for _, m := range window.messages {
		if m.Author == inbox.ByCustomer && m.Seq > run.answered {
			if asked = m.Wamid; m.Content.Choice != nil {
				run.waiting.Tap(m.Content.Choice.ID)
			}
		}
	}
	if err == nil {
		err = r.readMedia(ctx, wanted, ref, run, &window, asked)
	}
	return &agents.Turn{
		ID:       run.turn.ID,
		Context:  agents.Context{Tenant: ref.Tenant, Conversation: ref.ID, Contact: agents.Contact(contact)},
		Now:      run.now,
		Messages: window.transcript(),
		Since:    since, Answered: run.answered, Seen: run.seen,
		Requests: run.waiting.Requests,
		Entries:  window.journal(run.turn.ID),
	}, asked, err
}

// transcript gives the messages as the model should read them.
func (h *history) transcript() []agents.Message {
	transcript := make([]agents.Message, 0, len(h.messages))
	for i, m := range h.messages {
		line := agents.Message{Seq: m.Seq, Role: models.Assistant}
		// The texts that stand in for a refused element say the same as it does.
		replaced := i+1 < len(h.messages) && h.messages[i+1].Seq == m.Seq
		lost := m.State.Abandoned() && !replaced
		switch {
		case m.State == inbox.Deleted, m.State == inbox.Note, m.Part > 0:
			continue
		case m.Author == inbox.BySystem:
			line.Role, line.Text = models.User, "[From the business's system, unseen by the customer: "+m.Text()+"]"
		case m.Author == inbox.ByCustomer:
			line.Role, line.Text = models.User, m.Text()
			if m.Quote != "" {
				line.Text = "[In reply to: " + m.Quote + "]\n" + line.Text
			}
			h.addMedia(m, &line)
		case m.Tool != "" && lost: // the tool's result says that it was sent
			line.Text = "[This did not reach the customer: " + plain.Clip(m.Text(), 200) + "]"
		case m.Tool != "", lost:
			continue
		case m.Author == inbox.ByAgent:
			line.Text = m.Text()
		default:
			line.Text = "[Sent by the business, not by you:]\n" + m.Text()
		}
		if m.Author == inbox.ByAgent {
			line.Seq = m.Seen
		}
		transcript = append(transcript, line)
	}
	return transcript
}
