package bench

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// visitMessages is how many messages a seeded visit has: five questions and their replies.
const visitMessages = 10

//go:embed seed.sql
var sqlSeed string

// past is a year of conversations to be seeded.
type past struct {
	// owners take the conversations in rotation. The first must have had a real turn, whose journal is copied.
	owners                []*tenant
	conversations, visits int
	// varied leaves some conversations with people, and adds their messages to the search index.
	varied bool
}

const sqlSeedInput = `
CREATE TEMP TABLE plan (conversations int, visits int, varied bool, owners uuid[]);
CREATE TEMP TABLE phrases (n int, text text)`

func (s *stack) seed(ctx context.Context, p past) error {
	if err := s.drain(ctx); err != nil {
		return err
	}
	conn, err := pgx.ConnectConfig(ctx, s.db.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	owners := make([]string, len(p.owners))
	for i, t := range p.owners {
		owners[i] = t.ID
	}
	if _, err := conn.Exec(ctx, sqlSeedInput); err != nil {
		return err
	}
	var input pgx.Batch
	input.Queue(`INSERT INTO plan VALUES ($1, $2, $3, $4)`, p.conversations, p.visits, p.varied, owners)
	input.Queue(`INSERT INTO phrases SELECT n - 1, text FROM unnest($1::text[]) WITH ORDINALITY AS p (text, n)`, phrases(p.conversations*p.visits*visitMessages))
	if err := conn.SendBatch(ctx, &input).Close(); err != nil {
		return err
	}
	// Vacuuming and the checkpoint would otherwise fall within a measurement.
	for _, sql := range []string{sqlSeed, `VACUUM (ANALYZE) contacts, contact_identities, conversations, conversation_tags, episodes, messages, turns,
		journal, receipts, usage, conversions, search_entries, search_marks`, `CHECKPOINT`} {
		if _, err := conn.Exec(ctx, sql); err != nil {
			return fmt.Errorf("seed: %w", err)
		}
	}
	return nil
}

const sqlReturning = `
SELECT phone FROM conversations WHERE tenant_id = $1 AND status IN ('bot', 'resolved') AND busy_until IS NULL ORDER BY random() LIMIT $2`

// invite has the tenant's next n customers be seeded ones.
func (s *stack) invite(ctx context.Context, t *tenant, n int) error {
	t.returning = make(chan string, n)
	var phone string
	rows, _ := s.db.Query(ctx, sqlReturning, t.ID, n)
	_, err := pgx.ForEachRow(rows, []any{&phone}, func() error {
		t.returning <- phone
		return nil
	})
	return err
}
