package search

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	// IndexInterval is how often new messages are indexed in the background.
	IndexInterval = 10 * time.Second
	// batch bounds the messages of one transaction, for which a search may wait.
	batch = 500
	// slack is longer than any change takes from reading the clock to its commit.
	slack = time.Minute
)

// IndexJob is the periodic job that indexes new messages.
type IndexJob struct{}

// Kind names the job for River.
func (IndexJob) Kind() string { return "index_messages" }

// A tenant with no members, that has never searched, is spared the index.
const sqlBehind = `
SELECT t.id FROM tenants t LEFT JOIN search_progress p ON p.tenant_id = t.id
WHERE (p.until IS NOT NULL OR EXISTS (SELECT FROM memberships WHERE tenant_id = t.id))
  AND (EXISTS (SELECT FROM search_amendments WHERE tenant_id = t.id OFFSET 0)
       OR EXISTS (SELECT FROM conversations WHERE tenant_id = t.id AND status = ANY ('{bot,waiting,human,resolved}')
                  AND last_message_at >= coalesce(p.until, '-infinity') OFFSET 0))`

// Index brings every tenant's index up to date, a batch of each in turn, for up to IndexInterval.
func (s *Store) Index(ctx context.Context) error {
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlBehind)
	behind, err := pgx.CollectRows(rows, pgx.RowTo[id.Tenant])
	for stop := time.Now().Add(IndexInterval); len(behind) > 0 && time.Now().Before(stop) && ctx.Err() == nil; behind = behind[1:] {
		more, failed := s.indexBatch(ctx, behind[0])
		if err = errors.Join(err, failed); more && failed == nil {
			behind = append(behind, behind[0])
		}
	}
	return err
}

// The row's lock makes a tenant's batches take turns.
const sqlProgress = `
INSERT INTO search_progress AS p (tenant_id, until) VALUES ($1, 'epoch')
ON CONFLICT (tenant_id) DO UPDATE SET until = p.until RETURNING until, now()`

const sqlUnindexed = `
SELECT page.* FROM unnest('{bot,waiting,human,resolved}'::text[]) AS wanted (status),
LATERAL (SELECT c.id, mark.seq + 1, c.last_seq, c.last_message_at
         FROM conversations c, LATERAL (SELECT coalesce((SELECT seq FROM search_marks WHERE conversation_id = c.id), 0) AS seq OFFSET 0) mark
         WHERE c.tenant_id = $1 AND c.status = wanted.status AND c.last_message_at >= $2 AND c.last_seq > mark.seq
         ORDER BY c.last_message_at LIMIT $3) page
ORDER BY last_message_at LIMIT $3`

const sqlAmended = `
DELETE FROM search_amendments WHERE ctid = ANY (ARRAY(SELECT ctid FROM search_amendments WHERE tenant_id = $1 LIMIT $2))
RETURNING conversation_id, seq, seq, now()`

// run is some of a conversation's messages, and when its last one was added.
type run struct {
	Conversation id.Conversation
	First, Last  int
	At           time.Time
}

// indexBatch indexes some of what is new or amended, and reports whether more may be left.
func (s *Store) indexBatch(ctx context.Context, tenant id.Tenant) (more bool, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		var until, now time.Time
		if err := tx.QueryRow(ctx, sqlProgress, tenant).Scan(&until, &now); err != nil {
			return err
		}
		// A lost batch is done again. Tables grow faster here than their statistics, so plans keep to the indexes.
		if _, err := tx.Exec(ctx, `SET LOCAL synchronous_commit = off; SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off`); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlUnindexed, tenant, until, batch)
		fresh, errFresh := pgx.CollectRows(rows, pgx.RowToStructByPos[run])
		rows, _ = tx.Query(ctx, sqlAmended, tenant, batch)
		amended, errAmended := pgx.CollectRows(rows, pgx.RowToStructByPos[run])
		if err := errors.Join(errFresh, errAmended); err != nil {
			return err
		}

		until, more = now.Add(-slack), len(amended) == batch
		room := batch
		for i := range fresh {
			r := &fresh[i]
			r.Last = min(r.Last, r.First+room-1)
			if room -= r.Last - r.First + 1; room == 0 {
				if fresh, more = fresh[:i+1], true; r.At.Before(until) {
					until = r.At
				}
				break
			}
		}
		if err := write(ctx, tx, tenant, fresh, amended); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, `UPDATE search_progress SET until = $2 WHERE tenant_id = $1`, tenant, until)
		return err
	})
	if db.Violates(err, "search_entries_conversation_id_tenant_id_fkey") || db.Violates(err, "search_marks_conversation_id_tenant_id_fkey") {
		return true, nil // a conversation was erased meanwhile
	} else if err != nil {
		return false, fmt.Errorf("index messages: %w", err)
	}
	return more, nil
}

// The texts that stand in for a refused element repeat it, and a cue is not for people.
const sqlTexts = `
SELECT DISTINCT ON (m.conversation_id, m.seq) m.conversation_id, m.seq, m.created_at, m.content, m.element
FROM unnest($1::uuid[], $2::int[], $3::int[]) AS s (id, first, last),
LATERAL (SELECT * FROM messages WHERE conversation_id = s.id AND seq BETWEEN s.first AND s.last AND part = 0 AND author <> 'system' OFFSET 0) m`

const sqlSaveEntries = `
INSERT INTO search_entries (tenant_id, conversation_id, seq, at, words)
SELECT $1, id, seq, at, words::tsvector FROM unnest($2::uuid[], $3::int[], $4::timestamptz[], $5::text[]) AS s (id, seq, at, words)
ON CONFLICT (conversation_id, seq) DO UPDATE SET words = excluded.words`

const sqlSaveMarks = `
INSERT INTO search_marks (tenant_id, conversation_id, seq) SELECT $1, * FROM unnest($2::uuid[], $3::int[])
ON CONFLICT (conversation_id) DO UPDATE SET seq = excluded.seq`

func write(ctx context.Context, tx pgx.Tx, tenant id.Tenant, fresh, amended []run) error {
	var (
		conversations, ofEntries []id.Conversation
		firsts, lasts, seqs      []int
		times                    []time.Time
		vectors                  []string
	)
	for _, runs := range [][]run{fresh, amended} {
		for _, r := range runs {
			conversations, firsts, lasts = append(conversations, r.Conversation), append(firsts, r.First), append(lasts, r.Last)
		}
	}
	if len(conversations) == 0 {
		return nil
	}
	rows, _ := tx.Query(ctx, sqlTexts, conversations, firsts, lasts)
	var m inbox.Located
	_, err := pgx.ForEachRow(rows, []any{&m.ConversationID, &m.Seq, &m.CreatedAt, db.JSON{Value: &m.Content}, db.JSON{Value: &m.Element}}, func() error {
		ofEntries, seqs, times = append(ofEntries, m.ConversationID), append(seqs, m.Seq), append(times, m.CreatedAt)
		vectors, m = append(vectors, vector(tenant, m.Words())), inbox.Located{}
		return nil
	})
	if err != nil {
		return err
	}
	var writes pgx.Batch
	writes.Queue(sqlSaveEntries, tenant, ofEntries, seqs, times, vectors)
	writes.Queue(sqlSaveMarks, tenant, conversations[:len(fresh)], lasts[:len(fresh)])
	return tx.SendBatch(ctx, &writes).Close()
}
