// Package knowledge keeps a tenant's documents and pages as passages, and finds
// those that answer a question: by their words, and by embeddings if the tenant has them.
package knowledge

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/document"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/providers"
)

// A tenant's limits.
const (
	maxFileBytes = 25 << 20
	maxSources   = 1000
	maxPassages  = 100_000
)

// Store holds every tenant's knowledge base.
type Store struct {
	DB        *db.DB
	Guard     *egress.Guard
	Providers *providers.Store
}

// SourceID identifies a Source.
type SourceID = id.Of[sourceKind]

type sourceKind struct{}

// Source is a file or a web page.
type Source struct {
	ID             SourceID   `json:"id"`
	Name           string     `json:"name"`
	URL            string     `json:"url,omitzero" doc:"Only a web page has one."`
	Format         string     `json:"format,omitzero" enum:"pdf,docx,markdown,text,html" doc:"Known once it has been read."`
	State          string     `json:"state" enum:"queued,reading,embedding,ready,failed" doc:"While it is embedding, it is found by its words already."`
	Progress       float64    `json:"progress" doc:"Of reading or embedding, from 0 to 1."`
	Cause          string     `json:"cause,omitzero" enum:"scanned,locked,unsupported,damaged,empty,too_large,unreachable,full" doc:"Why it failed."`
	Error          string     `json:"error,omitzero" doc:"The cause, and what to do about it."`
	EmbeddingError string     `json:"embedding_error,omitzero" doc:"Why embedding is held up. It is tried again."`
	Passages       int        `json:"passages" doc:"Those of the last reading that worked, which a failed replacement leaves in use."`
	BlankPages     int        `json:"blank_pages" doc:"Pages of a PDF that gave no text, as scanned ones do."`
	ReadAt         *time.Time `json:"read_at"`
	CreatedAt      time.Time  `json:"created_at"`
}

const sqlName = `coalesce(nullif(name, ''), nullif(title, ''), nullif(filename, ''), nullif(url, ''), format)`

const sourceColumns = `id, ` + sqlName + `, url, format,
CASE WHEN unread AND claimed_until > now() THEN 'reading' WHEN unread THEN 'queued' WHEN cause <> '' THEN 'failed'
     WHEN due_at IS NOT NULL THEN 'embedding' ELSE 'ready' END,
CASE WHEN unread THEN progress WHEN due_at IS NOT NULL THEN embedded::real / greatest(passages, 1) ELSE 1 END::float8,
cause, error, embedding_error, passages, blank_pages, read_at, created_at`

// one runs a statement that returns a source's columns.
func one(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Source, error) {
	return db.One(ctx, tx, fault.NotFound("knowledge source"), pgx.RowToStructByPos[Source], sql, args...)
}

func (s *Store) one(ctx context.Context, tenant id.Tenant, sql string, args ...any) (source Source, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		source, err = one(ctx, tx, sql, args...)
		return err
	})
	return source, err
}

const sqlGet = `SELECT ` + sourceColumns + ` FROM knowledge_sources WHERE tenant_id = $1 AND id = $2`

// Get gives one source.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, source SourceID) (Source, error) {
	return s.one(ctx, tenant, sqlGet, tenant, source)
}

const sqlList = `SELECT ` + sourceColumns + ` FROM knowledge_sources WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id < $2) ORDER BY id DESC LIMIT $3`

// List gives sources, the newest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Source], error) {
	return db.Listing[Source, SourceID]{
		SQL:  sqlList,
		Scan: pgx.RowToStructByPos[Source],
		Key:  func(s Source) SourceID { return s.ID },
	}.Read(ctx, s.DB, tenant, page)
}

// Passage is a passage of a source.
type Passage struct {
	N int `json:"n" doc:"Its place in the source, from 0."`
	document.Passage
}

const sqlPassages = `SELECT n, heading, page, text FROM knowledge_passages WHERE tenant_id = $1 AND source_id = $2 AND n > $3 ORDER BY n LIMIT $4`

// Passages gives what was read from a source, in order.
func (s *Store) Passages(ctx context.Context, tenant id.Tenant, source SourceID, page db.Page) (list db.List[Passage], err error) {
	after := int32(-1)
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, missing := one(ctx, tx, sqlGet, tenant, source)
		rows, _ := tx.Query(ctx, sqlPassages, tenant, source, after, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Passage])
		list = db.NewList(found, page, func(p Passage) int { return p.N })
		return cmp.Or(missing, err)
	})
	return list, err
}
