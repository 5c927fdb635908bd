package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/toolkit"
)

const (
	// searched is how many of a contact's newest messages a search reads. So few need no index.
	searched   = 5000
	maxMatches = 8
	// excerptWords is how much of a long message is shown, from a little before its first match.
	excerptWords = 80
)

// sqlHistory gives only what the customer wrote or was sent, less the messages now being answered.
const sqlHistory = `
SELECT m.author, m.content, m.element, m.created_at
FROM conversations c, LATERAL (
    SELECT * FROM messages
    WHERE conversation_id = c.id AND author <> 'system' AND state IN ('received', 'sent', 'delivered', 'read')
      AND NOT (c.id = $3 AND author = 'customer' AND seq > c.answered_seq)
    ORDER BY seq DESC LIMIT $4) m
WHERE c.tenant_id = $1 AND c.contact_id = $2
ORDER BY m.created_at DESC, m.seq DESC LIMIT $4`

type match struct {
	At   string `json:"at"`
	From string `json:"from"`
	Text string `json:"text"`
}

type query struct {
	Query string `json:"query"`
}

func (s *Store) searchHistory(ctx context.Context, call toolkit.Call, in query) (toolkit.Result, error) {
	terms := termsOf(in.Query)
	if len(terms) == 0 {
		return toolkit.Result{}, fault.Invalid("query", "has no word to look for")
	}
	var messages []*inbox.Message
	err := s.DB.InTenant(ctx, call.Tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, sqlHistory, call.Tenant, call.OfContact().Real, call.Conversation, searched)
		messages, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (*inbox.Message, error) {
			m := new(inbox.Message)
			return m, row.Scan((*string)(&m.Author), db.JSON{Value: &m.Content}, db.JSON{Value: &m.Element}, &m.CreatedAt)
		})
		return err
	})
	return toolkit.Result{Data: map[string][]match{"messages": best(messages, terms, call.Zone)}}, err
}

// best ranks messages by the terms that they have, a rare one counting for more, and else keeps their order.
func best(messages []*inbox.Message, terms []string, zone *time.Location) []match {
	type hit struct {
		*inbox.Message
		terms []int
		score int
	}
	var hits []hit
	having := make([]int, len(terms))
	for _, m := range messages {
		found, words := hit{Message: m}, search.WordsOf(m.Text())
		for i, term := range terms {
			if words.Has(term) {
				found.terms = append(found.terms, i)
				having[i]++
			}
		}
		if found.terms != nil {
			hits = append(hits, found)
		}
	}
	for i := range hits {
		for _, term := range hits[i].terms {
			hits[i].score += searched / having[term]
		}
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return b.score - a.score })

	var matches []match
	for _, found := range hits[:min(len(hits), maxMatches)] {
		from := "business"
		if found.Author == inbox.ByCustomer {
			from = "customer"
		}
		rarest := slices.MinFunc(found.terms, func(a, b int) int { return having[a] - having[b] })
		matches = append(matches, match{found.CreatedAt.In(zone).Format("2006-01-02 15:04"), from, excerpt(found.Text(), terms[rarest])})
	}
	return matches
}

// termsOf drops a plural's s, so that a term starts both forms of its word.
func termsOf(query string) []string {
	terms := search.WordsOf(query)
	for i, term := range terms {
		if len(term) > 3 {
			terms[i] = strings.TrimSuffix(term, "s")
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func excerpt(text, term string) string {
	if fields := strings.Fields(text); len(fields) > excerptWords {
		at := slices.IndexFunc(fields, func(field string) bool { return search.WordsOf(field).Has(term) })
		start := min(max(at-excerptWords/4, 0), len(fields)-excerptWords)
		text = "… " + strings.Join(fields[start:start+excerptWords], " ") + " …"
	}
	return plain.Clip(text, 1000)
}
