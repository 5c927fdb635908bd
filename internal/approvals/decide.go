package approvals

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// ReasonUnanswered is why a conversation waits when nobody answered its agent in time.
const ReasonUnanswered = "unanswered_request"

// timeToUse is the least that an approved call has left, however late it was approved.
// It outlasts the longest burst.
const timeToUse = 15 * time.Minute

// Decision is a person's answer to an approval.
type Decision struct {
	Decision string `json:"decision" enum:"allow,always_allow,deny,answer" doc:"A question takes answer or deny; a call takes the others. always_allow also sets the binding's permission to allow."`
	Answer   string `json:"answer,omitzero" maxLength:"4000" doc:"The answer to a question, or why a call is denied. The agent reads it."`
	HandBack bool   `json:"hand_back,omitzero" doc:"Gives the conversation back to the agent too. Needed to allow or answer while it is with people."`
}

// Decide records a decision and has the agent go on. Making the same one again does nothing.
func (s *Service) Decide(ctx context.Context, tenant id.Tenant, approval id.Approval, by string, decision Decision) (Approval, error) {
	a, err := s.Get(ctx, tenant, approval)
	if err != nil {
		return a, err
	}
	state, cue, err := decision.Outcome(a)
	if err != nil {
		return a, err
	}
	// An old approval is no leave to undo what an admin has set since.
	always := decision.Decision == "always_allow" && a.State == Pending
	var back inbox.HandBack
	err = s.Inbox.Apply(ctx, inbox.Ref{Tenant: tenant, ID: a.ConversationID}, func(c *inbox.Change) error {
		withPeople := c.Status == inbox.Waiting || c.Status == inbox.Human
		switch {
		case a.State == state && (state != Answered || a.Answer == db.Text(decision.Answer)), a.State == Used && state == Approved:
			return nil
		case a.State == Approved && state == Denied && withPeople: // or handing back would make the call
		case a.State != Pending:
			return fault.Conflict("it is already %s", a.State)
		case !c.Now.Before(a.ExpiresAt):
			return fault.Conflict("it has expired")
		case withPeople && state != Denied && !decision.HandBack:
			return fault.Conflict("the conversation is with people, so the agent cannot go on; give hand_back too")
		}
		move(c, approval, state, by, decision.Answer)
		if withPeople && !decision.HandBack {
			c.Tell(by, cue)
			return nil
		}
		if state == Approved {
			c.Exec(`UPDATE approvals SET expires_at = greatest(expires_at, $3) WHERE tenant_id = $1 AND id = $2`, tenant, approval, c.Now.Add(timeToUse))
		}
		if c.Status != inbox.Bot {
			back.Apply(c, "")
		}
		c.Cue(by, cue)
		return nil
	}, read(approval, &a), back.Read)
	if err == nil && always {
		err = s.Agents.AlwaysAllow(ctx, tenant, a.AgentID, a.ServerID, a.Tool)
	}
	if err != nil {
		return a, err
	}
	return s.Get(ctx, tenant, approval)
}

// Outcome gives the state that a decision leads to, and what the agent is told.
func (d Decision) Outcome(a Approval) (state, cue string, err error) {
	question := a.Kind == "question"
	switch {
	case d.Decision == "deny" && question:
		return Denied, strings.TrimSpace(fmt.Sprintf("The staff declined to answer %q. %s", a.Text, d.Answer)), nil
	case d.Decision == "deny":
		return Denied, strings.TrimSpace(fmt.Sprintf("The staff denied your call to %s, so it was not made. %s", a.Tool, d.Answer)), nil
	case question != (d.Decision == "answer"):
		return "", "", fault.Invalid("decision", "a question takes answer or deny, and a call takes allow, always_allow or deny")
	case question && strings.TrimSpace(d.Answer) == "":
		return "", "", fault.Invalid("answer", "is required")
	case question:
		return Answered, fmt.Sprintf("The staff answered %q: %s", a.Text, d.Answer), nil
	case a.Approver == agents.Customer:
		return "", "", fault.Conflict("only the customer can confirm this call")
	}
	return Approved, "The staff approved your call to " + a.Tool + ".", nil
}

// Expire closes the approvals of all tenants whose time is up. A customer who was told
// to wait for the staff is put in front of them; the agent never goes on by itself.
func (s *Service) Expire(ctx context.Context) error {
	type due struct {
		Tenant       id.Tenant
		Conversation id.Conversation
		ID           id.Approval
	}
	rows, _ := s.DB.AcrossTenants().Query(ctx, `
SELECT tenant_id, conversation_id, id FROM approvals WHERE state IN ('pending', 'approved') AND expires_at <= now() ORDER BY expires_at LIMIT 2000`)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[due])
	for _, one := range all {
		var a Approval
		failure := s.Inbox.Apply(ctx, inbox.Ref{Tenant: one.Tenant, ID: one.Conversation}, func(c *inbox.Change) error {
			if a.State != Pending && a.State != Approved || c.Now.Before(a.ExpiresAt) {
				return nil
			}
			lapse(c, &a.request, "Its time ran out.")
			if move(c, a.ID, Expired, "", ""); a.Approver == agents.Attendant && c.Status == inbox.Bot {
				c.Escalate(ReasonUnanswered, a.Text)
			}
			return nil
		}, read(one.ID, &a))
		if !fault.Is(failure, fault.KindNotFound) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
