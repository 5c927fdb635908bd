// Package search finds conversations by their contact's name or phone, and messages by
// their words, whatever the case or the accents.
//
// Turns pay nothing for it. Messages are indexed in the background, and a search first
// indexes what has come since. Each hit is checked against the message as it is now.
package search

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const maxConversations = 20

// Store searches and indexes.
type Store struct{ DB *db.DB }

// Query is what to look for.
type Query struct {
	db.Page
	Text           string          `query:"q" required:"true" minLength:"1" maxLength:"200" doc:"Part of a name or a phone, or words that a message must all have. Three letters or more also match the start of a word."`
	ConversationID id.Conversation `query:"conversation_id" doc:"Looks only among this conversation's messages."`
}

// Results are the messages found, the newest first.
type Results struct {
	db.List[Hit]
	Conversations []inbox.Summary `json:"conversations" doc:"On the first page, those of up to 20 contacts whose name or phone matches."`
	Indexing      bool            `json:"indexing" doc:"Some messages are not indexed yet, and may be missing."`
}

// Hit is a message that was found.
type Hit struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Contact        inbox.Contact   `json:"contact"`
	MessageID      id.Message      `json:"message_id"`
	Seq            int             `json:"seq" doc:"Pass it as around to open the thread there."`
	Author         inbox.Author    `json:"author"`
	Sender         string          `json:"sender,omitzero"`
	State          inbox.State     `json:"state"`
	Snippet        []Fragment      `json:"snippet" doc:"Plain text, in pieces."`
	CreatedAt      time.Time       `json:"created_at"`
}

// place is an entry's, in the order of results.
type place struct {
	At  time.Time
	ID  id.Conversation
	Seq int32
}

// Search runs a query.
func (s *Store) Search(ctx context.Context, tenant id.Tenant, query Query) (results Results, err error) {
	before := place{At: time.Now().AddDate(100, 0, 0), ID: id.Conversation{1}}
	if err := query.After(&before); err != nil {
		return results, err
	}
	results.Items, results.Conversations = []Hit{}, []inbox.Summary{}
	if strings.TrimSpace(query.Text) == "" {
		return results, nil
	}
	if results.Indexing, err = s.indexBatch(ctx, tenant); err != nil {
		return results, err
	}
	// In a large tenant each half can take tens of milliseconds.
	var halves errgroup.Group
	run := func(half func(pgx.Tx) error) { halves.Go(func() error { return s.DB.InTenant(ctx, tenant, half) }) }
	if query.Cursor == "" && query.ConversationID.IsZero() {
		run(func(tx pgx.Tx) (err error) {
			results.Conversations, err = conversations(ctx, tx, tenant, query.Text)
			return err
		})
	}
	if terms := words(query.Text); len(terms) > 0 {
		run(func(tx pgx.Tx) error {
			found, err := matches(ctx, tx, tenant, query, terms, before)
			if err != nil {
				return err
			}
			page := db.NewList(found, query.Page, func(p place) place { return p })
			results.NextCursor = page.NextCursor
			results.Items, err = hits(ctx, tx, tenant, page.Items, terms)
			return err
		})
	}
	err = halves.Wait()
	return results, err
}

// Of very many contacts that match, the first thousand found are ranked.
const sqlConversations = `
SELECT c.id FROM contacts_like($1, ` + contactPatterns + `, 1000) AS p (id),
LATERAL (SELECT id, last_message_at FROM conversations WHERE contact_id = p.id OFFSET 0) c
ORDER BY c.last_message_at DESC NULLS LAST LIMIT $3`

func conversations(ctx context.Context, tx pgx.Tx, tenant id.Tenant, text string) ([]inbox.Summary, error) {
	rows, _ := tx.Query(ctx, sqlConversations, pgx.QueryExecModeCacheDescribe, tenant, ContactTerms(text), maxConversations)
	found, err := pgx.CollectRows(rows, pgx.RowTo[id.Conversation])
	if err != nil {
		return nil, err
	}
	return inbox.Summaries(ctx, tx, tenant, found)
}

const sqlHits = `
SELECT s.id, p.id, p.name, p.phone, m.id, m.seq, m.author, m.sender, m.state, m.created_at, m.content, m.element
FROM unnest($2::uuid[], $3::int[]) WITH ORDINALITY AS s (id, seq, n),
LATERAL (SELECT * FROM messages WHERE conversation_id = s.id AND seq = s.seq AND part = 0 LIMIT 1) m,
LATERAL (SELECT * FROM contacts WHERE tenant_id = $1 AND id = (SELECT contact_id FROM conversations WHERE id = s.id AND tenant_id = $1) LIMIT 1) p
ORDER BY s.n`

func hits(ctx context.Context, tx pgx.Tx, tenant id.Tenant, places []place, terms []string) ([]Hit, error) {
	ids, seqs := make([]id.Conversation, len(places)), make([]int32, len(places))
	for i, p := range places {
		ids[i], seqs[i] = p.ID, p.Seq
	}
	var (
		found = []Hit{}
		h     Hit
		m     inbox.Message
	)
	rows, _ := tx.Query(ctx, sqlHits, tenant, ids, seqs)
	_, err := pgx.ForEachRow(rows, []any{&h.ConversationID, &h.Contact.ID, &h.Contact.Name, &h.Contact.Phone,
		&h.MessageID, &h.Seq, &h.Author, &h.Sender, &h.State, &h.CreatedAt, db.JSON{Value: &m.Content}, db.JSON{Value: &m.Element}}, func() error {
		if h.Snippet = snippet(m.Words(), terms); h.Snippet != nil {
			found = append(found, h)
		}
		m = inbox.Message{}
		return nil
	})
	return found, err
}
