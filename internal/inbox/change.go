package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// Store reads and changes conversations.
type Store struct {
	// ToolGroups names the groups of built-in tools. It is set once, before the Store is used.
	ToolGroups []string

	// MediaChanged, if set, is called in the Change that adds or deletes a message with a file.
	MediaChanged func(*Change, *Message)

	db         *db.DB
	jobs       db.Collector
	publishers []Publisher
	known      *expirable.LRU[sender, id.Conversation]
}

// NewStore returns a Store. In a change's transaction, jobs is given its River jobs
// and the Ref of a conversation that it wakes.
func NewStore(database *db.DB, jobs db.Collector, publishers ...Publisher) *Store {
	return &Store{db: database, jobs: jobs, publishers: publishers, known: expirable.NewLRU[sender, id.Conversation](knownSenders, nil, knownFor)}
}

// Change is a locked conversation. Whatever is altered in it, and in the messages
// that it has read or added, is saved with the statements given to its Queue.
type Change struct {
	*db.Queue
	Ref
	Conversation
	Desk
	Tags []string
	Work Work
	// Messages are those that a Need read and those added since, in order.
	Messages []*Message

	Channel id.Channel
	Contact id.Contact
	// Now is the database's clock, the one that all replicas share.
	Now time.Time
	// Revision is that of the tenant's settings.
	Revision int64
	// Halt is why the tenant's models are not to be called, if they are not.
	Halt tenants.Halt
	// Leased reports whether Work.Worker is alive.
	Leased bool

	// HeldUntil, unless zero, is when the channel may send again. It may be past.
	HeldUntil time.Time
	Audience  Audience

	// By is who makes the change, for its Activity.
	By Actor

	store  *Store
	events []Event
	woken  bool
	// contactTurns is the tenant's limit.
	contactTurns int64

	// notices are the tenant's, as JSON, and notified the last status that they were considered for.
	notices      []byte
	notified     Status
	assigneeName string
	activity     *Activity
}

// Need reads something more for a Change, under the same lock.
type Need func(*Change)

// Share applies fn to a conversation in a commit shared with other conversations.
// As with any [db.Step], fn only computes, and may run more than once.
func (s *Store) Share(ctx context.Context, ref Ref, fn func(*Change) error, needs ...Need) error {
	return s.db.Share(ctx, s.step(ref, fn, needs))
}

// Apply is Share in a transaction of the tenant's own, for ids that came from a request.
func (s *Store) Apply(ctx context.Context, ref Ref, fn func(*Change) error, needs ...Need) error {
	return s.db.Run(ctx, s.step(ref, fn, needs))
}

func (s *Store) step(ref Ref, fn func(*Change) error, needs []Need) db.Step {
	c := new(Change)
	return db.Step{
		Tenant: ref.Tenant,
		Lock:   ref.ID.Lock(),
		Read: func(q *db.Queue) {
			*c = Change{Queue: q, Ref: ref, store: s}
			q.Ask(sqlLoad, c.scan, ref.ID, ref.Tenant)
			for _, need := range needs {
				need(c)
			}
		},
		Write: func(q *db.Queue) error {
			if c.Status == "" {
				return fault.NotFound("conversation")
			}
			c.Queue, c.notified = q, c.Status
			before := *c
			if err := fn(c); err != nil {
				return err
			}
			c.settle(&before)
			c.save(&before)
			c.publish(&before)
			c.alert()
			return nil
		},
	}
}

// The row lock keeps the conversation from being deleted under the rows that the step adds.
const sqlLoad db.Bulk = `
SELECT s.n, clock_timestamp(), t.revision, t.halt, (t.limits->'contact_turns')::bigint, c.channel_id, c.contact_id, c.phone, c.user_id,
       c.status, c.status_name, c.reason, c.reason_detail, c.tags,
       c.last_seq, c.asked_seq, c.answered_seq, c.takeover_seq, c.episode_id, c.follow_ups, c.asked_digest, c.busy_until,
       c.assignee_id, c.snoozed_until, c.switches, c.has_requests, c.waiting_since, c.read_seq, t.notices,
       c.asked_at, c.unanswered_since, c.window_until, c.last_message_at,
       w.due_at, w.worker_id, coalesce(w.fence, 0), coalesce(w.unsent_seq, 0),
       w.turn_id, coalesce(w.turn_seq, 0), coalesce(w.interrupted, false), coalesce(w.restarts, 0), coalesce(w.recoveries, 0),
       coalesce(w.early, 0), coalesce(w.turn_versions, ''),
       alive.id IS NOT NULL, h.until, a.webhooks IS TRUE, (a.live_until > now()) IS TRUE
FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (id, tenant_id, n)
JOIN conversations c ON c.id = s.id AND c.tenant_id = s.tenant_id
JOIN tenants t ON t.id = s.tenant_id
LEFT JOIN LATERAL (SELECT * FROM work WHERE conversation_id = s.id OFFSET 0) w ON true
LEFT JOIN workers alive ON alive.id = w.worker_id
LEFT JOIN channel_holds h ON h.channel_id = c.channel_id
LEFT JOIN audiences a ON a.tenant_id = s.tenant_id
FOR KEY SHARE OF c`

func (c *Change) scan(row pgx.Rows) error {
	work, turn := &c.Work, &c.Work.Turn
	return row.Scan(nil, &c.Now, &c.Revision, (*string)(&c.Halt), &c.contactTurns, &c.Channel, &c.Contact, &c.Phone, &c.UserID,
		(*string)(&c.Status), &c.StatusName, &c.Reason, &c.ReasonDetail, &c.Tags,
		&c.LastSeq, &c.AskedSeq, &c.AnsweredSeq, &c.TakeoverSeq, &c.Episode, &c.FollowUps, &c.AskedDigest, db.Time(&c.BusyUntil),
		&c.Assignee, db.Time(&c.SnoozedUntil), &c.Switches, &c.HasRequests, db.Time(&c.WaitingSince), &c.ReadSeq, &c.notices,
		db.Time(&c.AskedAt), db.Time(&c.UnansweredSince), db.Time(&c.WindowUntil), db.Time(&c.LastMessageAt),
		db.Time(&work.DueAt), &work.Worker, &work.Fence, &work.UnsentSeq,
		&turn.ID, &turn.Seq, &turn.Interrupted, &turn.Restarts, &turn.Recoveries, &turn.Early, &turn.Versions,
		&c.Leased, db.Time(&c.HeldUntil), &c.Audience.Webhooks, &c.Audience.Live)
}

const sqlSaveConversation db.Bulk = `
UPDATE conversations c
SET phone = s.phone, user_id = s.user_id, status = s.status, status_name = s.status_name,
    reason = s.reason, reason_detail = s.reason_detail,
    last_seq = s.last_seq, asked_seq = s.asked_seq, answered_seq = s.answered_seq, takeover_seq = s.takeover_seq,
    asked_at = s.asked_at, unanswered_since = s.unanswered_since, window_until = s.window_until, last_message_at = s.last_message_at,
    episode_id = s.episode_id, follow_ups = s.follow_ups, asked_digest = s.asked_digest, busy_until = s.busy_until
FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::text[], $6::text[], $7::text[], $8::text[],
            $9::int[], $10::int[], $11::int[], $12::int[],
            $13::timestamptz[], $14::timestamptz[], $15::timestamptz[], $16::timestamptz[],
            $17::uuid[], $18::int[], $19::bigint[], $20::timestamptz[])
  AS s (id, tenant_id, phone, user_id, status, status_name, reason, reason_detail,
        last_seq, asked_seq, answered_seq, takeover_seq, asked_at, unanswered_since, window_until, last_message_at,
        episode_id, follow_ups, asked_digest, busy_until)
WHERE c.id = s.id AND c.tenant_id = s.tenant_id`

const sqlSaveDesk = `
UPDATE conversations SET assignee_id = $3, snoozed_until = $4, switches = $5, has_requests = $6, waiting_since = $7, read_seq = $8
WHERE id = $1 AND tenant_id = $2`

const sqlSaveWork db.Bulk = `
INSERT INTO work (conversation_id, tenant_id, due_at, worker_id, fence, unsent_seq, turn_id, turn_seq, interrupted, restarts, recoveries, early, turn_versions)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::timestamptz[], $4::uuid[], $5::bigint[], $6::int[],
                     $7::uuid[], $8::int[], $9::bool[], $10::int[], $11::int[], $12::int[], $13::text[])
ON CONFLICT (conversation_id) DO UPDATE
SET due_at = excluded.due_at, worker_id = excluded.worker_id, fence = excluded.fence, unsent_seq = excluded.unsent_seq,
    turn_id = excluded.turn_id, turn_seq = excluded.turn_seq, interrupted = excluded.interrupted,
    restarts = excluded.restarts, recoveries = excluded.recoveries, early = excluded.early, turn_versions = excluded.turn_versions`

const sqlEndWork db.Bulk = `DELETE FROM work WHERE conversation_id = ANY ($1::uuid[])`

func (c *Change) save(before *Change) {
	if c.Conversation != before.Conversation {
		c.Add(sqlSaveConversation, c.ID, c.Tenant, c.Phone, c.UserID, string(c.Status), c.StatusName, c.Reason, db.Text(c.ReasonDetail),
			c.LastSeq, c.AskedSeq, c.AnsweredSeq, c.TakeoverSeq,
			db.Time(&c.AskedAt), db.Time(&c.UnansweredSince), db.Time(&c.WindowUntil), db.Time(&c.LastMessageAt),
			c.Episode, c.FollowUps, c.AskedDigest, db.Time(&c.BusyUntil))
	}
	c.saveEpisode(before)
	if c.Desk != before.Desk {
		c.Exec(sqlSaveDesk, c.ID, c.Tenant, c.Assignee, db.Time(&c.SnoozedUntil), c.Switches, c.HasRequests, db.Time(&c.WaitingSince), c.ReadSeq)
	}
	if !slices.Equal(c.Tags, before.Tags) {
		c.Exec(sqlSaveTags, c.ID, c.Tenant, c.Tags)
	}
	switch work, turn := c.Work, c.Work.Turn; {
	case work == before.Work:
	case work.DueAt.IsZero():
		c.Add(sqlEndWork, c.ID)
	default:
		c.Add(sqlSaveWork, c.ID, c.Tenant, work.DueAt, work.Worker, work.Fence, work.UnsentSeq,
			turn.ID, turn.Seq, turn.Interrupted, turn.Restarts, turn.Recoveries, turn.Early, turn.Versions)
	}
	for _, message := range c.Messages {
		c.saveMessage(message)
	}
}
