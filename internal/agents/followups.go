package agents

import (
	"cmp"
	"time"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/fault"
)

const (
	maxFollowUpMinutes = 23 * 60 // the window closes after 24 hours
	maxFollowUpTimes   = 5
	maxGuidanceChars   = 2000
)

// FollowUps say when an agent writes to a customer who has not. Each is off unless given.
type FollowUps struct {
	Quiet     FollowUp `json:"quiet,omitzero" doc:"For a customer who has not answered the agent's last message."`
	UnpaidPix FollowUp `json:"unpaid_pix,omitzero" doc:"For a Pix with a reference that has not been marked paid."`
}

// FollowUp is one kind of reminder.
type FollowUp struct {
	AfterMinutes int    `json:"after_minutes" minimum:"1" example:"30" doc:"How long nothing must have been said: 1 to 1380."`
	MaxTimes     int    `json:"max_times" minimum:"1" example:"1" doc:"1 to 5."`
	Guidance     string `json:"guidance,omitzero" doc:"What the model is told about the reminder. At most 2000 characters."`
}

// Delay is how long nothing must have been said.
func (f FollowUp) Delay() time.Duration { return time.Duration(f.AfterMinutes) * time.Minute }

func (f FollowUps) check() error {
	return cmp.Or(f.Quiet.check("follow_ups.quiet."), f.UnpaidPix.check("follow_ups.unpaid_pix."))
}

func (f FollowUp) check(field string) error {
	switch {
	case f == FollowUp{}:
	case f.AfterMinutes < 1 || f.AfterMinutes > maxFollowUpMinutes:
		return fault.Invalid(field+"after_minutes", "must be from 1 to %d, since only templates can be sent after 24 hours", maxFollowUpMinutes)
	case f.MaxTimes < 1 || f.MaxTimes > maxFollowUpTimes:
		return fault.Invalid(field+"max_times", "must be from 1 to %d", maxFollowUpTimes)
	case utf8.RuneCountInString(f.Guidance) > maxGuidanceChars:
		return fault.Invalid(field+"guidance", "must have at most %d characters", maxGuidanceChars)
	}
	return nil
}
