package jobs

import (
	"errors"
	"strings"

	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/inbox"
)

// Nudge asks a worker to look at conversations.
type Nudge struct {
	Conversations refs `json:"conversations"`
}

// Kind implements [river.JobArgs].
func (Nudge) Kind() string { return "nudge" }

// InsertOpts implements [river.JobArgsWithInsertOpts].
func (Nudge) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: queueNudges, MaxAttempts: 1}
}

// refs are one JSON string, since River indexes each value in a job's arguments.
type refs []inbox.Ref

func (r refs) MarshalText() ([]byte, error) {
	pairs := make([]string, len(r))
	for i, ref := range r {
		pairs[i] = ref.Tenant.String() + "/" + ref.ID.String()
	}
	return []byte(strings.Join(pairs, " ")), nil
}

func (r *refs) UnmarshalText(text []byte) error {
	for pair := range strings.FieldsSeq(string(text)) {
		var ref inbox.Ref
		tenant, conversation, _ := strings.Cut(pair, "/")
		if err := errors.Join(ref.Tenant.UnmarshalText([]byte(tenant)), ref.ID.UnmarshalText([]byte(conversation))); err != nil {
			return err
		}
		*r = append(*r, ref)
	}
	return nil
}

// CheckServers is the periodic job that looks for drift in MCP servers.
type CheckServers struct{}

// Kind implements [river.JobArgs].
func (CheckServers) Kind() string { return "check_servers" }

// Forget is the periodic job that removes what is kept only for a time.
type Forget struct{}

// Kind implements [river.JobArgs].
func (Forget) Kind() string { return "forget" }

// ExpireApprovals is the periodic job that closes approvals and consents whose time is up.
type ExpireApprovals struct{}

// Kind implements [river.JobArgs].
func (ExpireApprovals) Kind() string { return "expire_approvals" }
