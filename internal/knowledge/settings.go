package knowledge

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Settings say how a tenant's knowledge base is searched.
type Settings struct {
	Embeddings *Embeddings `json:"embeddings,omitzero" doc:"Left out, search is by words alone."`
}

// Embeddings name the model that lets search go by meaning as well.
type Embeddings struct {
	ProviderID id.Provider `json:"provider_id"`
	Model      string      `json:"model" minLength:"1" maxLength:"200" example:"text-embedding-3-small"`
}

// Settings gives a tenant's settings.
func (s *Store) Settings(ctx context.Context, tenant id.Tenant) (settings Settings, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		settings.Embeddings, err = embeddings(ctx, tx, tenant)
		return err
	})
	return settings, err
}

func embeddings(ctx context.Context, tx pgx.Tx, tenant id.Tenant) (*Embeddings, error) {
	rows, _ := tx.Query(ctx, `SELECT provider_id, model FROM knowledge_settings WHERE tenant_id = $1`, tenant)
	found, err := pgx.CollectOneRow(rows, pgx.RowToAddrOfStructByPos[Embeddings])
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return found, err
}

// Configure saves settings, once the model has given an embedding. Another model
// embeds every passage anew; the same one only has what is held up tried at once.
func (s *Store) Configure(ctx context.Context, tenant id.Tenant, settings Settings) (Settings, error) {
	chosen := settings.Embeddings
	if chosen != nil {
		chosen.Model = strings.TrimSpace(chosen.Model)
		trying, cancel := context.WithTimeout(ctx, trialTimeout)
		defer cancel()
		if _, err := s.embed(trying, tenant, *chosen, []string{"Prosa"}); fault.Is(err, fault.KindNotFound) {
			return Settings{}, errNoProvider
		} else if problem := providerProblem(err); problem != "" {
			return Settings{}, fault.Invalid("embeddings.model", "gave no embedding: %s", problem)
		} else if err != nil {
			return Settings{}, err
		}
	}
	err := s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := lock(ctx, tx, tenant); err != nil {
			return err
		}
		before, err := embeddings(ctx, tx, tenant)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		if before == nil || chosen == nil || *before != *chosen {
			batch.Queue(`UPDATE knowledge_sources SET embedded = 0, embedding_error = '', due_at = CASE WHEN unread THEN due_at END,
			             fence = fence + (NOT unread)::int WHERE tenant_id = $1`, tenant)
			batch.Queue(`DELETE FROM knowledge_sketches WHERE tenant_id = $1`, tenant)
			batch.Queue(`DELETE FROM knowledge_vectors WHERE source_id IN (SELECT id FROM knowledge_sources WHERE tenant_id = $1)`, tenant)
			batch.Queue(`DELETE FROM knowledge_settings WHERE tenant_id = $1`, tenant)
		}
		if chosen != nil {
			batch.Queue(`INSERT INTO knowledge_settings VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, tenant, chosen.ProviderID, chosen.Model)
			batch.Queue(`UPDATE knowledge_sources SET `+sqlRestart+` WHERE tenant_id = $1 AND NOT unread AND embedded < passages`, tenant)
		}
		return tx.SendBatch(ctx, &batch).Close()
	})
	if db.Violates(err, "embedding_provider") {
		err = errNoProvider
	}
	return settings, err
}

var errNoProvider = fault.Invalid("embeddings.provider_id", "no such model provider")
