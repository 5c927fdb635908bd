package agents

import (
	"cmp"
	"slices"

	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/plain"
)

// Message is a message of the conversation, as the model should read it.
type Message struct {
	// Seq is its place in the conversation. For the agent's own messages it is
	// the newest message that the agent had seen, which keeps one that arrived
	// meanwhile after the answer that missed it.
	Seq   int
	Role  models.Role
	Text  string
	Files []models.File
}

// FileNotShown follows the text of a message whose file the model is not given.
const FileNotShown = "\n[The file is not shown to you. Do not guess what it holds; if that matters, ask the customer to write it.]"

func withFiles(messages []Message) (seqs []int) {
	for _, m := range messages {
		if len(m.Files) > 0 {
			seqs = append(seqs, m.Seq)
		}
	}
	return seqs
}

// Prompt is what, with the conversation's messages and journal, makes one request
// to the model. The trace keeps it in place of the request.
type Prompt struct {
	// Digest names the instructions and tools.
	Digest string `json:"digest"`
	// Note tells the time and the customer. It goes just before the messages
	// after Answered, so that all before it can come from the provider's cache.
	Note     string `json:"note"`
	Answered int    `json:"answered"`
	// Task, unless empty, follows the note, in place of a message from the customer.
	Task string `json:"task,omitzero"`
	// Under is that of the entries shown.
	Under Place `json:"under,omitzero"`
	// Since is the oldest message considered, and Budget the characters allowed.
	Since  int `json:"since"`
	Budget int `json:"budget"`
	// Attached are the messages, by Seq, whose files went with it.
	Attached []int `json:"attached,omitzero"`
}

// block is a run of messages that is kept or dropped as a whole.
type block struct {
	seq, rank int
	messages  []models.Message
}

// The order of blocks that share a place in the conversation.
const (
	rankCustomer = iota
	rankCalls
	rankAnswer
)

// History puts messages and the journal's calls in order, the oldest dropped past the budget.
func (p Prompt) History(messages []Message, journal []Entry) []models.Message {
	blocks := make([]block, 0, len(messages)+len(journal)/2)
	for _, m := range messages {
		if len(m.Files) > 0 && !slices.Contains(p.Attached, m.Seq) {
			m.Text, m.Files = m.Text+FileNotShown, nil
		}
		rank := rankAnswer
		if m.Role == models.User {
			rank = rankCustomer
		}
		blocks = append(blocks, block{seq: m.Seq, rank: rank, messages: []models.Message{{Role: m.Role, Text: m.Text, Files: m.Files}}})
	}
	if p.Task != "" {
		blocks = append(blocks, block{seq: p.Answered + 1, rank: rankCustomer, messages: []models.Message{{Role: models.User, Text: p.Task}}})
	}
	for _, s := range stepsOf(journal, p.Under) {
		blocks = append(blocks, block{seq: s.Seen, rank: rankCalls, messages: s.messages()})
	}
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Or(a.seq-b.seq, a.rank-b.rank) })
	blocks = trim(blocks, p.Budget)

	history := make([]models.Message, 0, 2*len(blocks)+1)
	note := []models.Message{{Role: models.System, Text: p.Note}}
	for _, b := range blocks {
		if b.seq > p.Answered {
			history, note = append(history, note...), nil
		}
		history = append(history, b.messages...)
	}
	return append(history, note...)
}

func (s *step) messages() []models.Message {
	messages := make([]models.Message, 1, 1+len(s.Model.Calls))
	messages[0] = models.Message{Role: models.Assistant, Text: s.Model.Text, Calls: s.Model.Calls, Replay: s.Model.Replay}
	for i, call := range s.Model.Calls {
		messages = append(messages, models.Message{Role: models.ToolResult, CallID: call.ID, Text: s.shown(i)})
	}
	return messages
}

// clippedResult is what is left of a result when the newest calls alone pass the budget.
const clippedResult = 1000

// trim keeps the newest blocks that fit.
func trim(blocks []block, budget int) []block {
	asked := len(blocks) - 1
	for asked > 0 && blocks[asked].rank != rankCustomer {
		asked--
	}
	first := len(blocks)
	for ; first > 0; first-- {
		b := &blocks[first-1]
		if size := b.size(); size > budget {
			if first-1 < asked {
				break
			}
			b.clip(max(budget/len(b.messages), clippedResult))
		}
		budget -= b.size()
	}
	// Providers refuse a history that opens with a tool call.
	for first < asked && blocks[first].rank == rankCalls {
		first++
	}
	return blocks[first:]
}

func (b *block) size() (size int) {
	for _, m := range b.messages {
		size += len(m.Text)
		for _, call := range m.Calls {
			size += len(call.Name) + len(call.Arguments)
		}
	}
	return size
}

func (b *block) clip(limit int) {
	for i, m := range b.messages {
		if m.Role == models.ToolResult {
			b.messages[i].Text = plain.Clip(m.Text, limit)
		}
	}
}
