package inbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// maxCount is where a queue's count stops, which keeps it cheap.
const maxCount = 1000

// Filter narrows a queue. Its zero value lets everything through.
type Filter struct {
	ChannelID  id.Channel `query:"channel_id"`
	ContactID  id.Contact `query:"contact_id"`
	AssigneeID id.User    `query:"assignee_id"`
	Tag        string     `query:"tag" maxLength:"100"`
	Status     string     `query:"status" maxLength:"100" doc:"bot, waiting, human, resolved, or one of the tenant's own statuses."`
}

// Counts says how many conversations each queue has, up to maxCount.
type Counts struct {
	Mine     int `json:"mine"`
	Waiting  int `json:"waiting"`
	Human    int `json:"human"`
	Bot      int `json:"bot"`
	Snoozed  int `json:"snoozed"`
	Resolved int `json:"resolved"`
	All      int `json:"all"`

	MineUnread int `json:"mine_unread" doc:"Those of mine with a message that nobody has read or answered."`
}

// part is a stretch of one index. A queue takes a page from each of its parts and merges them.
type part struct{ from, at, where string }

type queue struct {
	parts       []part
	oldestFirst bool
}

func byActivity(where string) part { return part{"conversations c", "c.last_message_at", where} }

const awake = " AND c.snoozed_until IS NULL"

var queues = map[string]queue{
	"mine": {parts: []part{byActivity("c.assignee_id = @user" + awake)}},
	"waiting": {oldestFirst: true, parts: []part{
		{"conversations c", "c.waiting_since", "c.waiting_since IS NOT NULL" + awake},
		{`(SELECT conversation_id, min(created_at) AS since FROM approvals WHERE tenant_id = @tenant AND state = 'pending' AND for_staff GROUP BY 1) a
          JOIN conversations c ON c.id = a.conversation_id`, "a.since", "c.status = 'bot'"},
	}},
	"human":    {parts: []part{byActivity("c.status = 'human'" + awake)}},
	"bot":      {parts: []part{byActivity("c.status = 'bot'")}},
	"snoozed":  {oldestFirst: true, parts: []part{{"conversations c", "c.snoozed_until", "c.snoozed_until IS NOT NULL"}}},
	"resolved": {parts: []part{byActivity("c.status = 'resolved'")}},
	"all": {parts: []part{byActivity("c.status = 'bot'"), byActivity("c.status = 'waiting'"),
		byActivity("c.status = 'human'"), byActivity("c.status = 'resolved'")}},
}

// where gives the filter as SQL that is made of constants alone, and its values.
func (f Filter) where(tenant id.Tenant, user id.User) (string, pgx.NamedArgs) {
	where := " AND c.tenant_id = @tenant AND c.last_message_at IS NOT NULL"
	and := func(wanted bool, condition string) {
		if wanted {
			where += " AND " + condition
		}
	}
	builtIn := slices.Contains([]Status{Bot, Waiting, Human, Resolved}, Status(f.Status))
	and(!f.ChannelID.IsZero(), "c.channel_id = @channel")
	and(!f.ContactID.IsZero(), "c.contact_id = @contact")
	and(!f.AssigneeID.IsZero(), "c.assignee_id = @assignee")
	and(f.Tag != "", "@tag = ANY (c.tags)")
	and(builtIn, "c.status = @status")
	and(!builtIn && f.Status != "", "c.status_name = @status AND c.status_name <> ''")
	return where, pgx.NamedArgs{"tenant": tenant, "user": user,
		"channel": f.ChannelID, "contact": f.ContactID, "assignee": f.AssigneeID, "tag": f.Tag, "status": f.Status}
}

// union selects at and id from each part, with a tail of SQL that may depend on the part's time.
func (q queue) union(tail func(at string) string) (sql string) {
	for i, p := range q.parts {
		if i > 0 {
			sql += " UNION ALL "
		}
		sql += "(SELECT " + p.at + " AS at, c.id FROM " + p.from + " WHERE " + p.where + tail(p.at) + ")"
	}
	return sql
}

// replan has a query planned for its values: a rare tag and a common one want different plans.
const replan = pgx.QueryExecModeCacheDescribe

// List gives a page of a queue, or of "all" if name is empty. user is whose "mine" is.
func (s *Store) List(ctx context.Context, tenant id.Tenant, user id.User, name string, filter Filter, page db.Page) (list db.List[Summary], err error) {
	type place struct {
		At time.Time
		ID id.Conversation
	}
	var after place
	if err := page.After(&after); err != nil {
		return list, err
	}
	q, known := queues[cmp.Or(name, "all")]
	if !known {
		return list, fault.Invalid("queue", "no such queue")
	}
	order, beyond := " ORDER BY at DESC, id DESC LIMIT @limit", " < "
	if q.oldestFirst {
		order, beyond = " ORDER BY at, id LIMIT @limit", " > "
	}
	where, args := filter.where(tenant, user)
	args["at"], args["id"], args["limit"] = after.At, after.ID, page.Fetch()
	sql := "SELECT at, id FROM (" + q.union(func(at string) string {
		if page.Cursor == "" {
			return where + order
		}
		return where + " AND (" + at + ", c.id)" + beyond + "(@at, @id)" + order
	}) + ") merged" + order

	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		with, err := onlyTagged(ctx, tx, tenant, filter.Tag)
		if err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, with+sql, replan, args)
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[place])
		if err != nil {
			return err
		}
		places := db.NewList(found, page, func(p place) place { return p })
		ids := make([]id.Conversation, len(places.Items))
		for i, p := range places.Items {
			ids[i] = p.ID
		}
		list.NextCursor = places.NextCursor
		list.Items, err = Summaries(ctx, tx, tenant, ids)
		return err
	})
	return list, err
}

// A tag with up to fewTagged conversations has them read once, in the place of the table, for all
// the queues. A commoner one is found soon enough by reading each queue.
const (
	fewTagged     = 10 * maxCount
	sqlFewTagged  = `SELECT count(*) <= $3 FROM (SELECT FROM conversation_tags WHERE tenant_id = $1 AND tag = $2 LIMIT $3 + 1) t`
	sqlOnlyTagged = `
WITH conversations AS MATERIALIZED (
    SELECT c.* FROM conversation_tags t, LATERAL (SELECT * FROM conversations WHERE id = t.conversation_id OFFSET 0) c
    WHERE t.tenant_id = @tenant AND t.tag = @tag) `
)

// onlyTagged gives the SQL to put before a query that filters by tag, which may be none.
func onlyTagged(ctx context.Context, tx pgx.Tx, tenant id.Tenant, tag string) (string, error) {
	if tag == "" {
		return "", nil
	}
	var few bool
	if err := tx.QueryRow(ctx, sqlFewTagged, replan, tenant, tag, fewTagged).Scan(&few); err != nil || !few {
		return "", err
	}
	return sqlOnlyTagged, nil
}

// Counts counts every queue under a filter.
func (s *Store) Counts(ctx context.Context, tenant id.Tenant, user id.User, filter Filter) (n Counts, err error) {
	where, args := filter.where(tenant, user)
	args["limit"] = maxCount
	sql := "SELECT NULL"
	for _, name := range []string{"mine", "waiting", "human", "bot", "snoozed", "resolved"} {
		// The order has the planner read the queue's index, and not the table until it has enough.
		sql += ", (SELECT least(count(*), @limit) FROM (" + queues[name].union(func(string) string { return where + " ORDER BY at DESC LIMIT @limit" }) + ") queue)"
	}
	sql += ", (SELECT count(*) FROM (SELECT FROM conversations c WHERE true" + where + " LIMIT @limit) queue)"
	sql += ", (SELECT count(*) FROM (" + queues["mine"].union(func(string) string {
		return where + " AND c.asked_seq > greatest(c.read_seq, c.answered_seq) LIMIT @limit"
	}) + ") queue)"
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		with, err := onlyTagged(ctx, tx, tenant, filter.Tag)
		if err != nil {
			return err
		}
		return tx.QueryRow(ctx, with+sql, replan, args).Scan(nil, &n.Mine, &n.Waiting, &n.Human, &n.Bot, &n.Snoozed, &n.Resolved, &n.All, &n.MineUnread)
	})
	return n, err
}
