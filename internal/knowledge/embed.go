package knowledge

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/models"
)

const (
	// embedBatch is the most that every provider takes in one request.
	embedBatch   = 32
	trialTimeout = 30 * time.Second
	// firstPause doubles with each failure in a row, up to about an hour.
	firstPause = 2 * time.Second
	doublings  = 11
)

// embed makes one attempt. Its callers have better things to do than wait for another.
func (s *Store) embed(ctx context.Context, tenant id.Tenant, with Embeddings, texts []string) ([][]float32, error) {
	client, err := s.Providers.Client(ctx, tenant, with.ProviderID)
	if err == nil {
		err = limits.Meter(ctx, s.DB, client, limits.Spender{Tenant: tenant})
	}
	if err != nil {
		return nil, err
	}
	return client.Embed(ctx, with.Model, texts, -1)
}

// providerProblem gives the text of an error that is the provider's, and else nothing.
func providerProblem(err error) string {
	if failure, ok := errors.AsType[*models.Error](err); ok {
		return db.Text(failure.Error())
	}
	return ""
}

const sqlUnembedded = `SELECT concat_ws(E'\n', nullif(heading, ''), text) FROM knowledge_passages WHERE source_id = $1 AND n >= $2 ORDER BY n LIMIT $3`

// embedSome embeds a source's next passages. Each batch is saved, so a killed worker costs one request at most.
func (s *Store) embedSome(ctx context.Context, c *claim) error {
	var (
		with  *Embeddings
		texts []string
	)
	err := s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) (err error) {
		if with, err = embeddings(ctx, tx, c.tenant); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlUnembedded, c.source, c.embedded, embedBatch)
		texts, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	})
	if err != nil {
		return err
	}
	if with == nil || len(texts) == 0 {
		return s.set(ctx, c, sqlRelease+`, attempts = 0, embedding_error = '', due_at = NULL`)
	}
	vectors, err := s.embed(ctx, c.tenant, *with, texts)
	if problem := providerProblem(err); problem != "" {
		return s.set(ctx, c, sqlRelease+`, embedding_error = $4, due_at = now() + $5::interval`, problem, firstPause<<min(c.attempts-1, doublings))
	} else if err != nil {
		return err
	}
	return s.saveVectors(ctx, c, vectors)
}

const sqlSaveVectors = `
WITH sketch AS (INSERT INTO knowledge_sketches (tenant_id, source_id, first, dimensions, signs) VALUES ($1, $2, $3, $4, $5))
INSERT INTO knowledge_vectors (tenant_id, source_id, n, vector)
SELECT $1, $2, $3::int + n - 1, vector FROM unnest($6::bytea[]) WITH ORDINALITY AS v (vector, n)`

func (s *Store) saveVectors(ctx context.Context, c *claim, vectors [][]float32) error {
	var (
		signs  []byte
		packed [][]byte
	)
	for _, vector := range vectors {
		signs, packed = append(signs, sketch(vector)...), append(packed, pack(vector))
	}
	return s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error {
		// It keeps its place in the queue, so sources are finished one by one.
		err := c.set(ctx, tx, sqlRelease+`, attempts = 0, embedding_error = '', embedded = $4, due_at = CASE WHEN $4 < passages THEN due_at END`,
			c.embedded+len(vectors))
		if err == nil {
			_, err = tx.Exec(ctx, sqlSaveVectors, c.tenant, c.source, c.embedded, len(vectors[0]), signs, packed)
		}
		return err
	})
}
