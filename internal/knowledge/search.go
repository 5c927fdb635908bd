package knowledge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/document"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	defaultHits      = 5
	maxQuestionBytes = 2000
	maxQuestionTerms = 32
	// questionTimeout is how long a customer waits for a question's embedding.
	questionTimeout = 3 * time.Second
)

// Question is what to search for.
type Question struct {
	Query string `json:"query" minLength:"1" maxLength:"1000" doc:"As a customer would ask. Not every word has to match."`
	Limit int    `json:"limit,omitzero" minimum:"1" maximum:"20" doc:"By default 5, which is what an agent gets."`
}

// Results are the passages that best answer a question, the best first.
type Results struct {
	Items          []Hit  `json:"items"`
	Embeddings     bool   `json:"embeddings" doc:"Whether meaning counted as well as words."`
	EmbeddingError string `json:"embedding_error,omitzero" doc:"Why the search went by words alone, though the tenant has embeddings."`
}

// Hit is a passage that was found.
type Hit struct {
	SourceID SourceID `json:"source_id,omitzero"`
	Source   string   `json:"source" doc:"The source's name."`
	URL      string   `json:"url,omitzero"`
	document.Passage
}

// A snapshot keeps a replacement from falling between the statements of a search. Tables
// grow faster here than their statistics, so plans keep to the indexes.
const sqlSnapshot = `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0`

const sqlHits = `
SELECT source, s.*, p.* FROM unnest($1::uuid[], $2::int[]) WITH ORDINALITY AS wanted (source, place, rank),
LATERAL (SELECT ` + sqlName + `, url FROM knowledge_sources WHERE id = source OFFSET 0) s,
LATERAL (SELECT heading, page, text FROM knowledge_passages WHERE source_id = source AND n = place OFFSET 0) p
ORDER BY rank`

// Search finds passages. When the provider of embeddings fails or is slow, it goes by words alone.
func (s *Store) Search(ctx context.Context, tenant id.Tenant, question Question) (results Results, err error) {
	text := plain.Clip(strings.TrimSpace(question.Query), maxQuestionBytes)
	if text == "" {
		return results, fault.Invalid("query", "must not be blank")
	}
	asked := terms(text)
	asked = slices.Compact(slices.Sorted(slices.Values(asked[max(0, len(asked)-maxQuestionTerms):]))) // a long message ends with its question
	meaning, err := s.embedQuestion(ctx, tenant, text)
	if results.EmbeddingError = providerProblem(err); err != nil && results.EmbeddingError == "" {
		return results, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlSnapshot); err != nil {
			return err
		}
		worded, err := byWords(ctx, tx, tenant, asked)
		var meant []scored
		if err == nil && meaning != nil {
			meant, err = byMeaning(ctx, tx, tenant, meaning)
		}
		if err != nil {
			return err
		}
		results.Embeddings = len(meant) > 0
		sources, places := columns(fuse(cmp.Or(question.Limit, defaultHits), worded, meant))
		rows, _ := tx.Query(ctx, sqlHits, sources, places)
		results.Items, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Hit])
		return err
	})
	return results, err
}

// embedQuestion gives nil for a tenant with no embeddings.
func (s *Store) embedQuestion(ctx context.Context, tenant id.Tenant, text string) ([]float32, error) {
	settings, err := s.Settings(ctx, tenant)
	if err != nil || settings.Embeddings == nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, questionTimeout)
	defer cancel()
	vectors, err := s.embed(ctx, tenant, *settings.Embeddings, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}
