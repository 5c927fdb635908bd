package followups

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

// sender is the Sender of every cue for a reminder.
const sender = "Follow-up"

// plan is how one channel's agent follows up, as of a revision of the tenant's settings.
type plan struct {
	agents.FollowUps
	tenant   tenants.Tenant
	channel  id.Channel
	revision int64
	now      time.Time
}

const sqlPlans = `
SELECT a.follow_ups, t.id, t.time_zone, t.hours, h.id, t.revision, now()
FROM agents a
JOIN channels h ON h.tenant_id = a.tenant_id AND h.agent_id = a.id AND h.disconnected_at IS NULL
JOIN tenants t ON t.id = a.tenant_id
WHERE a.follow_ups::text <> '{}' AND t.halt = ''`

func (s *Sweeper) remind(ctx context.Context) error {
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlPlans)
	plans, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (p plan, err error) {
		err = row.Scan(db.JSON{Value: &p.FollowUps}, &p.tenant.ID, &p.tenant.TimeZone, &p.tenant.Hours, &p.channel, &p.revision, &p.now)
		return p, err
	})
	if err != nil {
		return fmt.Errorf("find agents that follow up: %w", err)
	}
	for _, p := range plans {
		err = errors.Join(err, s.follow(ctx, p))
	}
	return err
}

// silence is a conversation in which the agent may write first.
type silence struct {
	conversation id.Conversation
	since        time.Time
	followUps    int
	// agentLast means that the last message is the agent's, and went out.
	agentLast bool
	// pix is the newest one of the last 24 hours, if it went out and is unpaid.
	pix struct {
		reference string
		amount    elements.Centavos
		reminders int
	}
}

// Five minutes of the window are left for the turn and its messages. The last line
// takes a condition: conversations_by_activity serves a sweep, and the key a lock's holder.
const sqlSilences = `
SELECT c.id, c.last_message_at, c.follow_ups,
       EXISTS (SELECT FROM messages WHERE conversation_id = c.id AND seq = c.last_seq AND author = 'agent' AND state IN ('sent', 'delivered', 'read')),
       coalesce(pix.reference, ''), coalesce(pix.centavos, 0), coalesce(pix.reminders, 0)
FROM conversations c
LEFT JOIN LATERAL (
    SELECT g.reference, g.centavos, (SELECT sum(reminders) FROM charges WHERE conversation_id = c.id AND reference = g.reference) AS reminders
    FROM (SELECT * FROM charges WHERE conversation_id = c.id ORDER BY seq DESC LIMIT 1) g
    WHERE g.created_at > now() - interval '24 hours'
      AND NOT EXISTS (SELECT FROM charges WHERE conversation_id = c.id AND reference = g.reference AND paid_at IS NOT NULL)
      AND EXISTS (SELECT FROM messages WHERE conversation_id = c.id AND seq = g.seq AND state IN ('sent', 'delivered', 'read'))
) pix ON true
WHERE c.tenant_id = $1 AND c.status = 'bot' AND c.window_until > now() + interval '5 minutes'
  AND NOT (SELECT opted_out FROM contacts WHERE tenant_id = c.tenant_id AND id = c.contact_id)
  AND ` + sqlAtRest + `
  AND `

func scanSilence(row pgx.CollectableRow) (s silence, err error) {
	err = row.Scan(&s.conversation, &s.since, &s.followUps, &s.agentLast, &s.pix.reference, &s.pix.amount, &s.pix.reminders)
	return s, err
}

const sqlCountReminder = `
UPDATE charges SET reminders = reminders + 1
WHERE conversation_id = $1 AND tenant_id = $2 AND seq = (SELECT max(seq) FROM charges WHERE conversation_id = $1)`

func (s *Sweeper) follow(ctx context.Context, p plan) error {
	schedule := p.tenant.Schedule()
	if !schedule.Open(p.now) {
		return nil
	}
	var candidates []inbox.Ref
	err := s.DB.InTenant(ctx, p.tenant.ID, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlSilences+`c.channel_id = $2 AND c.last_message_at > now() - interval '24 hours'`, p.tenant.ID, p.channel)
		silences, err := pgx.CollectRows(rows, scanSilence)
		for _, found := range silences {
			if cue, _ := p.due(found, p.now); cue != "" {
				candidates = append(candidates, inbox.Ref{Tenant: p.tenant.ID, ID: found.conversation})
			}
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("find quiet conversations: %w", err)
	}
	return each(candidates, func(ref inbox.Ref) error {
		var found silence
		return s.Inbox.Share(ctx, ref, func(c *inbox.Change) error {
			// After a change of settings, the next sweep decides.
			if cue, pix := p.due(found, c.Now); cue != "" && c.Revision == p.revision && schedule.Open(c.Now) {
				c.Cue(sender, cue)
				if c.FollowUps = found.followUps + 1; pix {
					c.Exec(sqlCountReminder, c.ID, c.Tenant)
				}
			}
			return nil
		}, func(c *inbox.Change) {
			found = silence{}
			c.Query(sqlSilences+`c.id = $2`, func(row pgx.Rows) (err error) {
				found, err = scanSilence(row)
				return err
			}, c.Tenant, c.ID)
		})
	})
}

// due gives the cue for the reminder that is due, if one is, and whether it is about the Pix.
func (p plan) due(s silence, now time.Time) (cue string, pix bool) {
	rule, done, about := p.Quiet, s.followUps, "The customer has not answered your last message."
	if pix = s.pix.reference != "" && s.pix.reminders < p.UnpaidPix.MaxTimes; pix {
		rule, done = p.UnpaidPix, s.pix.reminders
		about = fmt.Sprintf("The Pix of %s with reference %q has not been reported as paid. Do not make a new charge.", s.pix.amount, s.pix.reference)
	}
	if !pix && !s.agentLast || done >= rule.MaxTimes || now.Sub(s.since) < rule.Delay() {
		return "", false
	}
	cue = fmt.Sprintf("%s Nothing has been said for %d minutes. Write one short, friendly reminder (number %d of at most %d). "+
		"If the matter is settled or a reminder would be out of place, answer only %s",
		about, int(now.Sub(s.since).Minutes()), done+1, rule.MaxTimes, turns.Skip)
	if rule.Guidance != "" {
		cue += "\nThe business's guidance: " + rule.Guidance
	}
	return cue, pix
}
