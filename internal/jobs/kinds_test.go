package jobs_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/jobs"
)

func TestNudgeKeepsItsConversations(t *testing.T) {
	t.Parallel()
	var want, got jobs.Nudge
	for range 3 {
		want.Conversations = append(want.Conversations, inbox.Ref{Tenant: id.New[id.Tenant](), ID: id.New[id.Conversation]()})
	}
	stored, err := json.Marshal(want)
	if err != nil || json.Unmarshal(stored, &got) != nil || !slices.Equal(got.Conversations, want.Conversations) {
		t.Errorf("%s came back as %v (%v)", stored, got, err)
	}
	if json.Unmarshal([]byte(`{"conversations":"half/"}`), new(jobs.Nudge)) == nil {
		t.Error("a broken nudge was read")
	}
}
