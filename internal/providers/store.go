package providers

import (
	"context"
	"errors"
	"strings"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/secrets"
)

const (
	maxProviders        = 100
	foreignKeyViolation = "23503"
)

var errNotFound = fault.NotFound("model provider")

// Store reads and changes providers.
type Store struct {
	db    *db.DB
	box   *secrets.Box
	guard *egress.Guard

	lessons *expirable.LRU[endpoint, models.Lessons]
}

// NewStore returns a Store that seals keys in box and reaches providers through guard.
func NewStore(database *db.DB, box *secrets.Box, guard *egress.Guard) *Store {
	return &Store{db: database, box: box, guard: guard, lessons: expirable.NewLRU[endpoint, models.Lessons](maxTaught, nil, taughtFor)}
}

const (
	sqlInsert = `
INSERT INTO providers (tenant_id, id, name, base_url, api, dialect, header_names, secrets, transcription_model)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING created_at`
	sqlCount = `SELECT count(*) FROM providers WHERE tenant_id = $1`
)

// Create saves a provider without calling it.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Provider, error) {
	r := record{id: id.New[id.Provider](), name: in.Name, baseURL: in.BaseURL, api: in.API, dialect: in.Dialect, transcription: in.TranscriptionModel}
	if err := s.checkURL(ctx, r.baseURL); err != nil {
		return Provider{}, err
	}
	if err := s.seal(tenant, &r, credentials{APIKey: in.APIKey, Headers: in.Headers}); err != nil {
		return Provider{}, err
	}
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := tx.QueryRow(ctx, sqlInsert, r.arguments(tenant)...).Scan(&r.createdAt); err != nil {
			return err
		}
		// The insert locked the tenant's revision, so the count is exact.
		var count int
		if err := tx.QueryRow(ctx, sqlCount, tenant).Scan(&count); err != nil || count <= maxProviders {
			return err
		}
		return fault.Conflict("a tenant can have %d model providers; delete one first", maxProviders)
	})
	return r.public(), err
}

const (
	sqlSelect = `SELECT id, name, base_url, api, dialect, header_names, secrets, transcription_model, created_at FROM providers WHERE tenant_id = $1`
	sqlGet    = sqlSelect + ` AND id = $2`
	sqlList   = sqlSelect + ` AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`
)

// Get reads a provider.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, provider id.Provider) (Provider, error) {
	r, err := s.load(ctx, tenant, provider)
	return r.public(), err
}

// List gives a tenant's providers, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Provider], error) {
	return db.Listing[Provider, id.Provider]{
		SQL: sqlList,
		Scan: func(row pgx.CollectableRow) (Provider, error) {
			r, err := scan(row)
			return r.public(), err
		},
		Key: func(p Provider) id.Provider { return p.ID },
	}.Read(ctx, s.db, tenant, page)
}

const sqlUpdate = `
UPDATE providers SET name = $3, base_url = $4, api = $5, dialect = $6, header_names = $7, secrets = $8, transcription_model = $9
WHERE tenant_id = $1 AND id = $2`

// Update changes a provider. Its secrets never follow it to another origin.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, provider id.Provider, patch Patch) (Provider, error) {
	if patch.BaseURL != nil {
		if err := s.checkURL(ctx, *patch.BaseURL); err != nil {
			return Provider{}, err
		}
	}
	var r record
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		if r, err = scan(tx.QueryRow(ctx, sqlGet+` FOR NO KEY UPDATE`, tenant, provider)); err != nil {
			return err
		}
		if err := r.apply(patch); err != nil {
			return err
		}
		if err := s.reseal(tenant, &r, patch); err != nil {
			return err
		}
		_, err = tx.Exec(ctx, sqlUpdate, r.arguments(tenant)...)
		return err
	})
	return r.public(), err
}

const sqlDelete = `DELETE FROM providers WHERE tenant_id = $1 AND id = $2`

// Delete removes a provider that no agent uses.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, provider id.Provider) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, sqlDelete, tenant, provider)
		if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == foreignKeyViolation {
			return fault.Conflict("an agent uses this model provider; give the agent another one first")
		}
		if err == nil && deleted.RowsAffected() == 0 {
			return errNotFound
		}
		return err
	})
}

func (s *Store) checkURL(ctx context.Context, baseURL string) error {
	if baseURL != strings.TrimSpace(baseURL) {
		return fault.Invalid("base_url", "must not start or end with a space")
	}
	if err := s.guard.CheckURL(ctx, baseURL); err != nil {
		return fault.Invalid("base_url", "%v", err)
	}
	return nil
}

func (s *Store) load(ctx context.Context, tenant id.Tenant, provider id.Provider) (r record, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		r, err = scan(tx.QueryRow(ctx, sqlGet, tenant, provider))
		return err
	})
	return r, err
}

func scan(row pgx.Row) (r record, err error) {
	err = row.Scan(&r.id, &r.name, &r.baseURL, &r.api, &r.dialect, &r.headerNames, &r.sealed, &r.transcription, &r.createdAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return r, errNotFound
	}
	return r, err
}

func (r record) arguments(tenant id.Tenant) []any {
	return []any{tenant, r.id, r.name, r.baseURL, r.api, r.dialect, r.headerNames, r.sealed, r.transcription}
}
