package knowledge

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/document"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/webpage"
)

// maxReadings keeps a file that brings workers down from doing so for ever.
const maxReadings = 4

// The causes that are not the document's.
const (
	unreachable document.Cause = "unreachable"
	full        document.Cause = "full"
)

// read puts a source's new passages in the place of the old, or records why it cannot.
func (s *Store) read(ctx context.Context, c *claim) error {
	read, title, err := s.open(ctx, c)
	if err == nil {
		err = s.save(ctx, c, read, title)
	}
	if refusal, ok := errors.AsType[*document.Error](err); ok {
		return s.set(ctx, c, sqlRelease+`, attempts = 0, unread = false, content = NULL, cause = $4, error = $5,
			due_at = CASE WHEN embedded < passages THEN now() END`, string(refusal.Cause), db.Text(refusal.Message))
	}
	return err
}

func (s *Store) open(ctx context.Context, c *claim) (read document.Document, title string, err error) {
	if c.attempts > maxReadings {
		return read, "", &document.Error{Cause: document.Damaged, Message: fmt.Sprintf("reading it broke off %d times; try another copy", maxReadings)}
	}
	progress := func(share float64) { c.percent.Store(int32(100 * share)) }
	if c.url == "" {
		var content []byte
		err = s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error {
			return tx.QueryRow(ctx, `SELECT (SELECT content FROM knowledge_sources WHERE tenant_id = $1 AND id = $2)`, c.tenant, c.source).Scan(&content)
		})
		if err == nil {
			read, err = document.Read(ctx, c.filename, content, progress)
		}
		return read, c.filename, err
	}

	download, err := webpage.Get(ctx, s.Guard, c.url, maxFileBytes)
	if err != nil {
		return read, "", causedBy(unreachable, err)
	}
	if !download.IsHTML() {
		if address, err := url.Parse(download.URL); err == nil && path.Ext(address.Path) != "" {
			title = path.Base(address.Path)
		}
		read, err = document.Read(ctx, title, download.Body, progress)
		return read, title, err
	}
	page, err := download.Page()
	if err != nil {
		return read, "", causedBy(unreachable, err)
	}
	read, err = document.Markdown(page.Text)
	read.Format = "html"
	return read, page.Title, err
}

func causedBy(cause document.Cause, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return &document.Error{Cause: cause, Message: refusal.Message}
	}
	return err
}

const sqlSavePassages = `
INSERT INTO knowledge_passages (tenant_id, source_id, n, page, heading, text)
SELECT $1, $2, n - 1, page, heading, text FROM unnest($3::int[], $4::text[], $5::text[]) WITH ORDINALITY AS p (page, heading, text, n)`

const sqlSaveTerms = `INSERT INTO knowledge_terms (tenant_id, source_id, term, postings) SELECT $1, $2, * FROM unnest($3::text[], $4::bytea[])`

// save makes the change in one commit: a search sees the old version or the new.
func (s *Store) save(ctx context.Context, c *claim, read document.Document, title string) error {
	if len(read.Passages) > maxSourcePassages {
		return &document.Error{Cause: document.TooLarge, Message: fmt.Sprintf("it has more than the limit of %d passages; split it", maxSourcePassages)}
	}
	var (
		pages           []int
		headings, texts []string
	)
	for _, p := range read.Passages {
		pages, headings, texts = append(pages, p.Page), append(headings, p.Heading), append(texts, p.Text)
	}
	terms, postings, words := invert(read.Passages)
	if len(terms) > maxSourceTerms {
		return &document.Error{Cause: document.TooLarge, Message: fmt.Sprintf("it has more than the limit of %d different words; split it", maxSourceTerms)}
	}
	return s.DB.InTenant(ctx, c.tenant, func(tx pgx.Tx) error {
		if err := lock(ctx, tx, c.tenant); err != nil {
			return err
		}
		var others int
		err := tx.QueryRow(ctx, `SELECT coalesce(sum(passages), 0) FROM knowledge_sources WHERE tenant_id = $1 AND id <> $2`, c.tenant, c.source).Scan(&others)
		if err != nil {
			return err
		}
		if others+len(texts) > maxPassages {
			return &document.Error{Cause: full, Message: fmt.Sprintf("the knowledge base would pass its limit of %d passages; delete a source first", maxPassages)}
		}
		err = c.set(ctx, tx, sqlRelease+`, attempts = 0, unread = false, content = NULL, read_at = now(), embedded = 0, embedding_error = '',
			title = $4, format = $5, passages = $6, words = $7, blank_pages = $8, due_at = (SELECT now() FROM knowledge_settings WHERE tenant_id = $1)`,
			db.Text(plain.Clip(title, 240)), read.Format, len(texts), words, read.BlankPages)
		if err != nil {
			return err
		}
		var batch pgx.Batch
		for _, table := range []string{"knowledge_passages", "knowledge_terms", "knowledge_sketches", "knowledge_vectors"} {
			batch.Queue(`DELETE FROM `+table+` WHERE source_id = $1`, c.source)
		}
		batch.Queue(sqlSavePassages, c.tenant, c.source, pages, headings, texts)
		batch.Queue(sqlSaveTerms, c.tenant, c.source, terms, postings)
		return tx.SendBatch(ctx, &batch).Close()
	})
}
