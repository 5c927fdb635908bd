package inbox

import (
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// Actor is who makes a change. It is zero when Prosa does, as when a snooze ends.
type Actor struct {
	Author Author  `json:"author" enum:"customer,agent,owner,attendant,api"`
	Name   string  `json:"name,omitzero"`
	User   id.User `json:"user_id,omitzero"`
	// Quiet keeps the change from sending the customer a notice.
	Quiet bool `json:"-"`
}

// Activity is a line of the thread that says who did what. It is no message: the
// customer and the model never see it, and it does not move the conversation in a list.
type Activity struct {
	Kind         string    `json:"kind" enum:"claimed,assigned,unassigned,took_over,handed_over,handed_back,resolved,reopened,status_named,snoozed,woke"`
	AfterSeq     int       `json:"after_seq" doc:"The seq of the message that it follows."`
	At           time.Time `json:"at"`
	By           Actor     `json:"by,omitzero" doc:"Absent when Prosa itself did it."`
	StatusName   string    `json:"status_name,omitzero"`
	Reason       string    `json:"reason,omitzero"`
	Assignee     Assignee  `json:"assignee,omitzero" doc:"Who got the conversation."`
	SnoozedUntil time.Time `json:"snoozed_until,omitzero"`
}

const sqlInsertActivity db.Bulk = `
INSERT INTO activities (conversation_id, tenant_id, after_seq, at, activity)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::timestamptz[], $5::text[]::json[])`

// settle does what follows from a change, whoever made it. Only a conversation that
// people have is assigned, and only one that needs them is snoozed.
func (c *Change) settle(before *Change) {
	if c.Status != Human {
		c.Assignee = id.User{}
	}
	if c.Status == Bot || c.Status == Resolved || c.AskedSeq > before.AskedSeq {
		c.SnoozedUntil = time.Time{}
	}
	if c.Status != Waiting {
		c.WaitingSince = time.Time{}
	} else if c.WaitingSince.IsZero() {
		c.WaitingSince = c.Now
	}
	if kind := c.activityKind(before); kind != "" {
		c.record(kind, before)
	}
	c.notify()
}

func (c *Change) activityKind(before *Change) string {
	assigned := c.Assignee != before.Assignee && !c.Assignee.IsZero()
	switch moved := c.Status != before.Status; {
	case assigned && c.Assignee == c.By.User:
		return "claimed"
	case assigned:
		return "assigned"
	case moved && c.Status == Human:
		return "took_over"
	case moved && c.Status == Resolved:
		return "resolved"
	case moved && before.Status == Resolved:
		return "reopened"
	case moved && c.Status == Bot:
		return "handed_back"
	case moved && before.Status == Human:
		return "unassigned"
	case moved:
		return "handed_over"
	case c.StatusName != before.StatusName:
		return "status_named"
	case c.SnoozedUntil.Equal(before.SnoozedUntil):
		return ""
	case c.SnoozedUntil.IsZero():
		return "woke"
	}
	return "snoozed"
}

func (c *Change) record(kind string, before *Change) {
	// A person takes over and then writes. An agent writes and then hands over.
	a := &Activity{Kind: kind, AfterSeq: before.LastSeq, At: c.Now, By: c.By, StatusName: c.StatusName, Reason: c.Reason, SnoozedUntil: c.SnoozedUntil}
	if c.By.Author == ByAgent || kind == "handed_over" {
		a.AfterSeq = c.LastSeq
	}
	if c.By.Author == ByCustomer && c.Status == Waiting && kind != "woke" { // for want of an agent
		a.By = Actor{}
	}
	if c.Assignee != before.Assignee {
		a.Assignee = Assignee{c.Assignee, c.assigneeName}
	}
	c.activity = a
	c.Add(sqlInsertActivity, c.ID, c.Tenant, a.AfterSeq, c.Now, db.JSON{Value: a})
}
