package outbox

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func TestCallbackDataComesBackAsItWent(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.IntRange(0, math.MaxInt32)
		want := callback{id.Conversation(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "id")), number.Draw(t, "seq"), number.Draw(t, "part"), number.Draw(t, "attempt")}
		if got, ok := parseCallback(want.String()); !ok || got != want {
			t.Fatalf("%s came back as %s", want, got)
		}
	})
}

// Another system on the same number may put anything there.
func TestForeignCallbackDataIsRefusedOrFitsTheColumns(t *testing.T) {
	t.Parallel()
	field := rapid.OneOf(rapid.String(), rapid.StringMatching(`-?[0-9]{1,12}`))
	rapid.Check(t, func(t *rapid.T) {
		first := rapid.OneOf(field, rapid.Just("0191e0c8-7c5e-7000-8000-000000000001")).Draw(t, "first")
		data := strings.Join(append([]string{first}, rapid.SliceOfN(field, 2, 4).Draw(t, "rest")...), "/")
		got, ok := parseCallback(data)
		if ok && (strings.Count(data, "/") != 3 || max(got.seq, got.part, got.attempt) > math.MaxInt32 || min(got.seq, got.part, got.attempt) < math.MinInt32) {
			t.Fatalf("%q was read as %s", data, got)
		}
	})
}

func TestStatusesInAnyOrderEndAtTheFurthest(t *testing.T) {
	t.Parallel()
	order := []string{whatsapp.StateSent, whatsapp.StateFailed, whatsapp.StateDelivered, whatsapp.StateRead}
	rapid.Check(t, func(t *rapid.T) {
		c, m := new(inbox.Change), &inbox.Message{State: inbox.Unconfirmed, Attempts: 1}
		ranks := rapid.SliceOfN(rapid.IntRange(0, len(order)-1), 1, 8).Draw(t, "statuses")
		for _, rank := range ranks {
			track(c, m, 1, whatsapp.Status{MessageID: "wamid.1", State: order[rank], Error: &whatsapp.Error{Action: whatsapp.Permanent}})
		}
		if want := order[slices.Max(ranks)]; string(m.State) != want {
			t.Fatalf("got %s, want %s", m.State, want)
		}
	})
}
