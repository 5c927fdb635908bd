package knowledge

import (
	"context"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/limits"
)

// PageInput adds a web page.
type PageInput struct {
	URL  string `json:"url" maxLength:"2000" doc:"An HTML or text page, or a PDF or DOCX. Its links are not followed."`
	Name string `json:"name,omitzero" maxLength:"240" doc:"By default, the page's title."`
}

// SourcePatch renames a source.
type SourcePatch struct {
	Name *string `json:"name,omitzero" maxLength:"240" doc:"What answers call it. Empty gives back its title or file name."`
}

// lock makes changes to a tenant's totals and settings take turns.
func lock(ctx context.Context, tx pgx.Tx, tenant id.Tenant) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('knowledge'), hashtext($1))`, tenant.String())
	return err
}

// AddPage queues a web page to be read.
func (s *Store) AddPage(ctx context.Context, tenant id.Tenant, in PageInput) (Source, error) {
	address := strings.TrimSpace(in.URL)
	if err := s.Guard.CheckURL(ctx, address); err != nil {
		return Source{}, fault.Invalid("url", "%v", err)
	}
	return s.add(ctx, tenant, strings.TrimSpace(in.Name), address, "", nil)
}

// AddFile queues a file to be read.
func (s *Store) AddFile(ctx context.Context, tenant id.Tenant, filename string, file io.Reader) (Source, error) {
	content, err := receive(file)
	if err != nil {
		return Source{}, err
	}
	return s.add(ctx, tenant, "", "", db.Text(filename), content)
}

func receive(file io.Reader) ([]byte, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, fault.Invalid("", "the file did not arrive whole; send it again")
	case len(content) == 0:
		return nil, fault.Invalid("", "the file is empty")
	case len(content) > maxFileBytes:
		return nil, fault.Invalid("", "the file is larger than the limit of %d MB", maxFileBytes>>20)
	}
	return content, nil
}

const sqlAdd = `
INSERT INTO knowledge_sources (tenant_id, id, name, url, filename, content) VALUES ($1, $2, $3, $4, $5, $6) RETURNING ` + sourceColumns

func (s *Store) add(ctx context.Context, tenant id.Tenant, name, address, filename string, content []byte) (source Source, err error) {
	if err := limits.CheckRoom(ctx, s.DB, tenant, int64(len(content))); err != nil {
		return source, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := lock(ctx, tx, tenant); err != nil {
			return err
		}
		var sources, twins int
		err := tx.QueryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE url = $2 AND url <> '') FROM knowledge_sources WHERE tenant_id = $1`,
			tenant, address).Scan(&sources, &twins)
		switch {
		case err != nil:
			return err
		case twins > 0:
			return fault.Conflict("this page is a source already; refresh that one")
		case sources >= maxSources:
			return fault.Conflict("the knowledge base has its limit of %d sources; delete one first", maxSources)
		}
		source, err = one(ctx, tx, sqlAdd, tenant, id.New[SourceID](), name, address, filename, content)
		return err
	})
	return source, err
}

// sqlRestart takes a source from the worker that has it, and makes it due.
const sqlRestart = `due_at = now(), claimed_until = DEFAULT, fence = fence + 1, attempts = 0`

const sqlRequeue = `
UPDATE knowledge_sources SET filename = $3, content = $4, unread = true, progress = 0, cause = '', error = '', ` + sqlRestart + `
WHERE tenant_id = $1 AND id = $2 RETURNING ` + sourceColumns

// ReplaceFile queues a new version of a file. The old passages answer until it has been read.
func (s *Store) ReplaceFile(ctx context.Context, tenant id.Tenant, source SourceID, filename string, file io.Reader) (Source, error) {
	found, err := s.Get(ctx, tenant, source)
	if err != nil {
		return Source{}, err
	}
	if found.URL != "" {
		return Source{}, fault.Conflict("this source is a web page; refresh it instead")
	}
	content, err := receive(file)
	if err == nil {
		err = limits.CheckRoom(ctx, s.DB, tenant, int64(len(content)))
	}
	if err != nil {
		return Source{}, err
	}
	return s.one(ctx, tenant, sqlRequeue, tenant, source, db.Text(filename), content)
}

// Refresh queues a web page to be read again. The old passages answer until then.
func (s *Store) Refresh(ctx context.Context, tenant id.Tenant, source SourceID) (Source, error) {
	found, err := s.Get(ctx, tenant, source)
	if err != nil {
		return Source{}, err
	}
	if found.URL == "" {
		return Source{}, fault.Conflict("this source is a file, which is not kept once read; replace it instead")
	}
	return s.one(ctx, tenant, sqlRequeue, tenant, source, "", nil)
}

const sqlRename = `UPDATE knowledge_sources SET name = coalesce(trim($3), name) WHERE tenant_id = $1 AND id = $2 RETURNING ` + sourceColumns

// Update renames a source.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, source SourceID, patch SourcePatch) (Source, error) {
	return s.one(ctx, tenant, sqlRename, tenant, source, patch.Name)
}

// Delete erases a source and its passages, even while it is being read.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, source SourceID) error {
	_, err := s.one(ctx, tenant, `DELETE FROM knowledge_sources WHERE tenant_id = $1 AND id = $2 RETURNING `+sourceColumns, tenant, source)
	return err
}
