package search

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
)

// The inverted index gives matches in no order, so each must be read to find the newest.
// Reading messages from the newest back is quicker for all but rare words.
const (
	// recentEntries are read first. They fill a page for a common word, and tell how common the others are.
	recentEntries = 10_000
	// furtherEntries are read if, by the recent ones, half as many should fill the page.
	furtherEntries = 80_000
	// matchCost is about how many of the index's postings can be read in the time of one match.
	matchCost = 50
)

const (
	sqlNewestFirst = ` AND (at, conversation_id, seq) < ($3, $4, $5) ORDER BY at DESC, conversation_id DESC, seq DESC LIMIT `
	sqlWithin      = `
SELECT at, conversation_id, seq FROM (SELECT * FROM search_entries WHERE conversation_id = $7 OFFSET 0) e
WHERE tenant_id = $1 AND words @@ $2::text::tsquery` + sqlNewestFirst + `$6`
	sqlRecent = `
SELECT at, conversation_id, seq FROM (SELECT * FROM search_entries WHERE tenant_id = $1` + sqlNewestFirst + `$7) e
WHERE words @@ $2::text::tsquery ORDER BY at DESC, conversation_id DESC, seq DESC LIMIT $6`
	sqlIndexed = `SELECT * FROM search_matches($1, $2::text::tsquery, $3, $4, $5, $6, $7::text::tsquery)`
)

// matches gives a page of the entries that have all the terms, and one more if there is one.
func matches(ctx context.Context, tx pgx.Tx, tenant id.Tenant, query Query, terms []string, before place) ([]place, error) {
	ask := func(sql string, last any) ([]place, error) {
		rows, _ := tx.Query(ctx, sql, pgx.QueryExecModeCacheDescribe, tenant, tsquery(tenant, terms), before.At, before.ID, before.Seq, query.Fetch(), last)
		return pgx.CollectRows(rows, pgx.RowToStructByPos[place])
	}
	if !query.ConversationID.IsZero() {
		return ask(sqlWithin, query.ConversationID)
	}
	// Row-level security has the planner expect few entries, and sort all of a tenant's.
	if _, err := tx.Exec(ctx, `SET LOCAL enable_sort = off`); err != nil {
		return nil, err
	}
	found, err := ask(sqlRecent, recentEntries)
	if err == nil && len(found) < query.Fetch() && len(found)*furtherEntries/recentEntries >= 2*query.Fetch() {
		found, err = ask(sqlRecent, furtherEntries)
	}
	if err != nil || len(found) == query.Fetch() {
		return found, err
	}
	rare, err := rarest(ctx, tx, tenant, terms)
	if err != nil {
		return nil, err
	}
	return ask(sqlIndexed, tsquery(tenant, rare))
}

const sqlFrequencies = `
WITH sample AS MATERIALIZED (SELECT words FROM search_entries WHERE tenant_id = $1 ORDER BY at DESC LIMIT $3)
SELECT (SELECT count(*) FROM sample WHERE words @@ term) FROM unnest($2::text[]::tsquery[]) WITH ORDINALITY AS t (term, n) ORDER BY n`

// rarest gives the terms that are worth asking the index for. It reads every posting of a
// prefix, and a common word has too many to be of help beside a rare one.
func rarest(ctx context.Context, tx pgx.Tx, tenant id.Tenant, terms []string) (rare []string, err error) {
	if len(terms) == 1 {
		return terms, nil
	}
	each := make([]string, len(terms))
	for i := range terms {
		each[i] = tsquery(tenant, terms[i:i+1])
	}
	rows, _ := tx.Query(ctx, sqlFrequencies, pgx.QueryExecModeCacheDescribe, tenant, each, recentEntries/len(terms))
	counts, err := pgx.CollectRows(rows, pgx.RowTo[int])
	for i, count := range counts {
		if count <= matchCost*max(slices.Min(counts), 1) {
			rare = append(rare, terms[i])
		}
	}
	return rare, err
}
