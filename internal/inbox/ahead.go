package inbox

import (
	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/id"
)

// AheadQueue keeps jobs that wait on a tenant's model from filling the queue of all other jobs.
const AheadQueue = "suggestions"

// AheadJob asks Copilot for a suggestion that nobody has asked for yet.
type AheadJob struct {
	Tenant       id.Tenant       `json:"tenant"`
	Conversation id.Conversation `json:"conversation"`
	AskedSeq     int             `json:"asked_seq"`
}

// Kind implements [river.JobArgs].
func (AheadJob) Kind() string { return "suggest_ahead" }

// InsertOpts implements [river.JobArgsWithInsertOpts].
func (AheadJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: AheadQueue, MaxAttempts: 1}
}
