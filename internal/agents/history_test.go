package agents_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
)

// drawConversation makes turns whose results came in any order, or never. Every call's result starts with its id.
func drawConversation(t *rapid.T) (messages []agents.Message, journal []agents.Entry) {
	padding := func() string { return strings.Repeat("é", rapid.IntRange(0, 900).Draw(t, "size")) }
	for seq := range rapid.IntRange(1, 6).Draw(t, "turns") {
		seq++
		messages = append(messages, agents.Message{Seq: seq, Role: models.User, Text: fmt.Sprint(seq, padding())})
		turn, n := id.Turn{byte(seq)}, 0
		add := func(entry agents.Entry) {
			n++
			entry.Turn, entry.N, entry.Seen = turn, n, seq
			journal = append(journal, entry)
		}
		for range rapid.IntRange(0, 3).Draw(t, "steps") {
			step := &agents.ModelStep{Dropped: rapid.IntRange(0, 5).Draw(t, "dropped") == 5}
			var results []*agents.ToolResult
			for i := range rapid.IntRange(1, 3).Draw(t, "calls") {
				call := models.Call{ID: fmt.Sprintf("%d.%d.%d;", seq, n, i), Name: "lookup", Arguments: "{}"}
				step.Calls = append(step.Calls, call)
				if !step.Dropped && rapid.IntRange(0, 5).Draw(t, "lost") < 5 {
					results = append(results, &agents.ToolResult{Step: n + 1, Index: i, Shown: call.ID + padding()})
				}
			}
			add(agents.Entry{Model: step})
			for _, result := range rapid.Permutation(results).Draw(t, "order") {
				add(agents.Entry{Result: result})
			}
		}
		if rapid.Bool().Draw(t, "answered") {
			messages = append(messages, agents.Message{Seq: seq, Role: models.Assistant, Text: "answer" + padding()})
		}
	}
	return messages, journal
}

func TestTrimmedHistoryIsAWellFormedEndOfTheConversation(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		messages, journal := drawConversation(t)
		newest := messages[len(messages)-1].Seq
		prompt := agents.Prompt{Note: "now", Answered: rapid.IntRange(0, newest).Draw(t, "answered"), Budget: rapid.IntRange(1000, 20_000).Draw(t, "budget")}
		history := prompt.History(messages, journal)

		var open []models.Call
		for _, m := range history {
			switch {
			case (m.Role == models.ToolResult) != (len(open) > 0):
				t.Fatalf("a call and its result are split at a message of role %s", m.Role)
			case m.Role != models.ToolResult:
				open = m.Calls
			case m.CallID != open[0].ID || !strings.HasPrefix(m.Text, m.CallID) && !strings.Contains(m.Text, "unknown"):
				t.Fatalf("call %s is answered by %.30q", open[0].ID, m.Text)
			default:
				open = open[1:]
			}
		}
		if len(open) > 0 {
			t.Fatal("the last calls have no results")
		}

		isNote := func(m models.Message) bool { return m.Role == models.System }
		kept := slices.DeleteFunc(slices.Clone(history), isNote)
		if len(kept) != len(history)-1 || len(kept[0].Calls) > 0 {
			t.Fatalf("%d notes, and it opens with %d calls", len(history)-len(kept), len(kept[0].Calls))
		}
		prompt.Budget = math.MaxInt32
		whole := slices.DeleteFunc(prompt.History(messages, journal), isNote)
		asked := slices.IndexFunc(kept, func(m models.Message) bool {
			return m.Role == models.User && strings.HasPrefix(m.Text, fmt.Sprint(newest))
		})
		if asked < 0 {
			t.Fatal("the customer's newest message was dropped")
		}
		// Only the results that follow it may be clipped.
		if end := whole[len(whole)-len(kept):]; !reflect.DeepEqual(kept[:asked+1], end[:asked+1]) {
			t.Fatal("what was kept is not the end of the conversation")
		}
	})
}
