package inbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// ReasonUnassigned is why a conversation waits when the person who had it no longer does.
const ReasonUnassigned = "unassigned"

// EventConversationRead reports that the team has read further. Only the live stream has it.
const EventConversationRead = "conversation.read"

const maxSnooze = 366 * 24 * time.Hour

// Assignee is the member who has a conversation.
type Assignee struct {
	ID   id.User `json:"id"`
	Name string  `json:"name"`
}

// Assignment gives a conversation to a user, who must be a member.
type Assignment struct {
	To id.User
	// members has the names of To and of the present assignee, if they are members.
	members map[id.User]string
}

const sqlAssignees = `
SELECT u.id, u.name FROM memberships m JOIN users u ON u.id = m.user_id
WHERE m.tenant_id = $2 AND m.user_id = ANY (ARRAY[$3, (SELECT assignee_id FROM conversations WHERE id = $1 AND tenant_id = $2)])`

// Read is the Need that Claim has.
func (a *Assignment) Read(c *Change) {
	a.members = map[id.User]string{}
	c.Query(sqlAssignees, func(row pgx.Rows) error {
		var member Assignee
		err := row.Scan(&member.ID, &member.Name)
		a.members[member.ID] = member.Name
		return err
	}, c.ID, c.Tenant, a.To)
}

// Claim assigns a conversation that people have, unless one of them has it already.
func (a *Assignment) Claim(c *Change) {
	if name, member := a.members[a.To]; member && c.Status == Human && c.Assignee.IsZero() {
		c.Assignee, c.assigneeName = a.To, name
	}
}

// force takes the conversation from the agent or from whoever has it.
func (a *Assignment) force(c *Change) {
	if c.Status != Human {
		c.TakeOver(Human, "")
	}
	c.Assignee = id.User{}
	a.Claim(c)
}

// act applies what someone does at the desk.
func (s *Store) act(ctx context.Context, ref Ref, by Actor, fn func(*Change) error, needs ...Need) error {
	return s.Apply(ctx, ref, func(c *Change) error {
		c.By = by
		return fn(c)
	}, needs...)
}

// Claim gives a conversation to the one who asks, unless someone else has it.
func (s *Store) Claim(ctx context.Context, ref Ref, by Actor) error {
	claim := Assignment{To: by.User}
	return s.act(ctx, ref, by, func(c *Change) error {
		if _, member := claim.members[by.User]; !member {
			return fault.Conflict("only a member who is signed in can claim a conversation; assign it to one instead")
		}
		if holder, held := claim.members[c.Assignee]; held && c.Assignee != by.User {
			return fault.Conflict("%s already has this conversation", holder)
		}
		claim.force(c)
		return nil
	}, claim.Read, Outbox)
}

// Assign gives a conversation to a member, whoever has it, with a private note unless that is empty.
func (s *Store) Assign(ctx context.Context, ref Ref, by Actor, to id.User, note string) error {
	assignment := Assignment{To: to}
	return s.act(ctx, ref, by, func(c *Change) error {
		if _, member := assignment.members[to]; !member {
			return fault.Invalid("user_id", "no such member")
		}
		if c.Assignee != to { // or its new holder would not see it
			c.SnoozedUntil = time.Time{}
		}
		if assignment.force(c); strings.TrimSpace(note) != "" {
			c.AddNote(by.Author, by.Name, note)
		}
		return nil
	}, assignment.Read, Outbox)
}

// Unassign returns a conversation that people have to the waiting queue.
func (s *Store) Unassign(ctx context.Context, ref Ref, by Actor) error {
	return s.act(ctx, ref, by, func(c *Change) error {
		c.unassign()
		return nil
	})
}

func (c *Change) unassign() {
	if c.Status == Human {
		c.Move(Waiting, "")
		c.Reason, c.SnoozedUntil = ReasonUnassigned, time.Time{}
	}
}

// Snooze keeps a conversation out of the queues until a time, or until the customer
// writes. The zero time wakes it.
func (s *Store) Snooze(ctx context.Context, ref Ref, by Actor, until time.Time) error {
	return s.act(ctx, ref, by, func(c *Change) error {
		switch {
		case until.IsZero():
		case !until.After(c.Now) || until.Sub(c.Now) > maxSnooze:
			return fault.Invalid("until", "must be in the future, and within a year")
		case c.Status == Bot || c.Status == Resolved:
			return fault.Conflict("only a conversation that is waiting or with people can be snoozed, and this one is %s", c.Status)
		}
		if until = until.Truncate(time.Microsecond); !until.Equal(c.SnoozedUntil) {
			c.SnoozedUntil = until
		}
		return nil
	})
}

// Note adds a private note.
func (s *Store) Note(ctx context.Context, ref Ref, by Actor, text string) (note *Message, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, fault.Invalid("text", "must not be blank")
	}
	err = s.act(ctx, ref, by, func(c *Change) error {
		note = c.AddNote(by.Author, by.Name, text)
		return nil
	})
	return note, err
}

// MarkRead records that the team has read up to seq, or everything if that is zero.
func (s *Store) MarkRead(ctx context.Context, ref Ref, seq int) error {
	return s.Apply(ctx, ref, func(c *Change) error {
		read := c.LastSeq
		if seq > 0 {
			read = min(read, seq)
		}
		if read > c.ReadSeq {
			c.ReadSeq = read
			c.Emit(EventConversationRead, struct {
				About
				ReadSeq int `json:"read_seq"`
			}{c.About(), read})
		}
		return nil
	})
}

// WakeSnoozed wakes the conversations of all tenants whose time has come.
func (s *Store) WakeSnoozed(ctx context.Context) error {
	return s.sweep(ctx, `SELECT tenant_id, id FROM conversations WHERE snoozed_until <= now()`, nil, func(ref Ref) error {
		return s.Share(ctx, ref, func(c *Change) error {
			if !c.SnoozedUntil.After(c.Now) {
				c.SnoozedUntil = time.Time{}
			}
			return nil
		})
	})
}

const sqlOrphans = `
SELECT c.tenant_id, c.id FROM conversations c
WHERE c.assignee_id IS NOT NULL AND ($1::uuid IS NULL OR c.tenant_id = $1)
  AND NOT EXISTS (SELECT FROM memberships m WHERE m.tenant_id = c.tenant_id AND m.user_id = c.assignee_id)`

// ReturnOrphans puts back in the waiting queue the conversations whose assignee is
// no longer a member. The zero tenant means all tenants.
func (s *Store) ReturnOrphans(ctx context.Context, tenant id.Tenant) error {
	return s.sweep(ctx, sqlOrphans, []any{tenant}, func(ref Ref) error {
		var present Assignment
		return s.Share(ctx, ref, func(c *Change) error {
			if !c.Assignee.IsZero() && len(present.members) == 0 {
				c.unassign()
			}
			return nil
		}, present.Read)
	})
}

// sweep calls fn with each conversation that a query across tenants gives.
func (s *Store) sweep(ctx context.Context, query string, args []any, fn func(Ref) error) error {
	rows, _ := s.db.AcrossTenants().Query(ctx, query, args...)
	refs, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Ref])
	if err != nil {
		return fmt.Errorf("find conversations to tend: %w", err)
	}
	for _, ref := range refs {
		if failed := fn(ref); ctx.Err() != nil {
			return ctx.Err()
		} else if !fault.Is(failed, fault.KindNotFound) {
			err = errors.Join(err, failed)
		}
	}
	return err
}

// TendJob is the periodic job that wakes snoozed conversations and returns orphaned ones.
type TendJob struct{}

// Kind names the job for River.
func (TendJob) Kind() string { return "tend_inbox" }

// Tend does a TendJob.
func (s *Store) Tend(ctx context.Context) error {
	return errors.Join(s.WakeSnoozed(ctx), s.ReturnOrphans(ctx, id.Tenant{}))
}
