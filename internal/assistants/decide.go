package assistants

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	// A consent that is still running after abandonedAfter has lost its process, as no run outlasts callTimeout.
	abandonedAfter = callTimeout + 10*time.Second
	// timeToResume keeps a message from going out long after it was allowed.
	timeToResume = 15 * time.Minute
)

// Decision is a person's answer to a consent.
type Decision struct {
	Decision string `json:"decision" enum:"allow,deny"`
	Detail   string `json:"detail,omitzero" maxLength:"1000" doc:"Why it is denied. The assistant reads it."`
}

// Decide records a user's decision, and carries out what is allowed. Making the same
// one again does nothing. Users can allow only what they could do themselves.
func (s *Service) Decide(ctx context.Context, by Caller, consent id.Consent, decision Decision) (Consent, error) {
	allow, start := decision.Decision == "allow", false
	err := s.change(ctx, by.Tenant, consent, func(q *db.Queue, c Consent) error {
		start = false
		switch {
		case c.DecidedBy != "" && allow == (c.State != Denied):
			return nil
		case c.State != Pending:
			return fault.Conflict("it is already %s", c.State)
		case !allow:
			c.State, c.Detail = Denied, decision.Detail
		default:
			if err := tools()[c.Tool].admit(by); err != nil {
				return err
			}
			c.State, start = Running, true
		}
		c.DecidedBy = by.Name
		save(q, c)
		return nil
	})
	if err != nil {
		return Consent{}, err
	}
	ctx = context.WithoutCancel(ctx) // closing the tab does not take consent back
	decided, err := s.Get(ctx, by.Tenant, consent)
	if err != nil || !start {
		return decided, err
	}
	return s.carryOut(ctx, tools()[decided.Tool], decided, "")
}

// carryOut runs a consent in the name of its key. A refusal is its outcome; after
// any other error it stays running, for [Service.Tend].
func (s *Service) carryOut(ctx context.Context, t *tool, consent Consent, address string) (Consent, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	c := call{s, Caller{Tenant: consent.tenant, Key: consent.KeyID, Name: consent.KeyName, Address: address}}
	queued, err := t.run(ctx, c, consent)
	if refused, ok := refusal(err); ok {
		consent.State, consent.Detail = Failed, refused.Error()
	} else if err != nil {
		return consent, err
	} else {
		consent.State, consent.MessageIDs = Done, queued
		c.record(ctx, t.operation, "consent", consent.ID)
	}
	if err := s.settle(ctx, consent); err != nil {
		return consent, err
	}
	return s.Get(ctx, consent.tenant, consent.ID)
}

// settle stores the outcome of a consent that is running.
func (s *Service) settle(ctx context.Context, outcome Consent) error {
	return s.change(ctx, outcome.tenant, outcome.ID, func(q *db.Queue, stored Consent) error {
		if stored.State == Running {
			save(q, outcome)
		}
		return nil
	})
}

const sqlDue = sqlSelect + `
WHERE c.state IN ('pending', 'running') AND (` + sqlState + ` IN ('void', 'expired') OR c.decided_at < now() - $1::interval) LIMIT 500`

// Tend closes the consents of all tenants that have lapsed, and sees to those whose process died while it ran them.
func (s *Service) Tend(ctx context.Context) error {
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlDue, abandonedAfter)
	due, err := pgx.CollectRows(rows, scan)
	for _, c := range due {
		var failure error
		switch {
		case c.State != Running:
			failure = s.change(ctx, c.tenant, c.ID, func(q *db.Queue, stored Consent) error {
				if stored.State == Expired || stored.State == Void {
					save(q, stored)
				}
				return nil
			})
		case tools()[c.Tool].resumable && !c.KeyID.IsZero() && time.Since(c.DecidedAt) < timeToResume:
			_, failure = s.carryOut(ctx, tools()[c.Tool], c, "")
		default:
			c.State = Unknown
			failure = s.settle(ctx, c)
		}
		if !fault.Is(failure, fault.KindNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
