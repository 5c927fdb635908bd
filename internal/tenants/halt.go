package tenants

import (
	"time"

	"github.com/prosahq/prosa/internal/fault"
)

// Halt is why none of a tenant's models is called. It is empty while they may be, and
// is also the reason for which conversations wait meanwhile.
type Halt string

// The halts. A suspension hides a spent budget.
const (
	Suspended  Halt = "suspended"
	OverBudget Halt = "budget"
)

// Err refuses what the halt stops. It is nil for no halt.
func (h Halt) Err() error {
	switch h {
	case Suspended:
		return &fault.Error{Kind: fault.KindForbidden, Message: "the operator has suspended this account, so it can only be read"}
	case OverBudget:
		return fault.Conflict("this month's budget for models is used up; no model is called until it is raised or the month ends")
	}
	return nil
}

// Suspension is the operator's stop to all that a tenant sends and changes.
type Suspension struct {
	Reason string    `json:"reason"`
	Since  time.Time `json:"since"`
}
