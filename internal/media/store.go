// Package media keeps files: those that come with messages, which it downloads and
// transcribes, and those that are uploaded to be sent.
package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

var errNotFound = fault.NotFound("file")

// Store keeps files in PostgreSQL, or in a Bucket if it has one. Each file is read from where it was put.
type Store struct {
	db     *db.DB
	bucket *Bucket
	links  string
}

// NewStore returns a Store whose links start with publicURL. bucket may be nil.
func NewStore(database *db.DB, bucket *Bucket, publicURL string) *Store {
	return &Store{db: database, bucket: bucket, links: strings.TrimRight(publicURL, "/") + LinkPath}
}

// File is a stored file. Its MIME and Name are its sender's word.
type File struct {
	MIME, Name string
	Size       int64

	id     id.File
	tenant id.Tenant
	object string
}

// Type gives a MIME type without its parameters.
func Type(mime string) string {
	base, _, _ := strings.Cut(mime, ";")
	return strings.ToLower(strings.TrimSpace(base))
}

const sqlFile = `SELECT id, tenant_id, mime, name, size, object, error FROM files WHERE `

func scanFile(row pgx.Row) (f File, err error) {
	var (
		size    *int64
		failure string
	)
	switch err = row.Scan(&f.id, &f.tenant, &f.MIME, &f.Name, &size, &f.object, &failure); {
	case errors.Is(err, pgx.ErrNoRows):
		return f, errNotFound
	case err != nil:
		return f, err
	case failure != "":
		return f, &fault.Error{Kind: fault.KindNotFound, Message: "the file could not be downloaded: " + failure}
	case size == nil:
		return f, fault.Conflict("the file is not stored yet; try again shortly")
	}
	f.Size = *size
	return f, nil
}

// find takes a constant condition, in which arg is $2.
func (s *Store) find(ctx context.Context, tenant id.Tenant, condition string, arg any) (f File, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		f, err = scanFile(tx.QueryRow(ctx, sqlFile+`tenant_id = $1 AND `+condition, tenant, arg))
		return err
	})
	return f, err
}

// Get gives any of a tenant's files.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, file id.File) (File, error) {
	return s.find(ctx, tenant, `id = $2`, file)
}

// Received gives the file that came with a message.
func (s *Store) Received(ctx context.Context, tenant id.Tenant, message id.Message) (File, error) {
	return s.find(ctx, tenant, `message_id = $2`, message)
}

// Open reads a file a piece at a time, for as long as ctx lasts.
func (s *Store) Open(ctx context.Context, f File) (io.ReadSeekCloser, error) {
	if f.object == "" {
		return s.openChunks(ctx, f), nil
	}
	if s.bucket == nil {
		return nil, errors.New("the file is in a bucket, and PROSA_S3_URL is not set")
	}
	return s.bucket.open(ctx, f.object)
}

// Read gives all of a file. Check its Size first.
func (s *Store) Read(ctx context.Context, f File) ([]byte, error) {
	content, err := s.Open(ctx, f)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	data := make([]byte, f.Size)
	_, err = io.ReadFull(content, data)
	return data, err
}

// write stores the f.Size bytes of a file whose row exists. Doing so again is harmless.
func (s *Store) write(ctx context.Context, f *File, content io.Reader) (err error) {
	if s.bucket == nil {
		f.object, err = "", s.writeChunks(ctx, *f, content)
	} else {
		f.object = f.tenant.String() + "/" + f.id.String()
		err = s.writeObject(ctx, *f, content)
	}
	if err != nil {
		return fmt.Errorf("store a file: %w", err)
	}
	err = s.update(ctx, *f, `size = $3, mime = $4, object = $5`, f.Size, db.Text(f.MIME), f.object)
	if errors.Is(err, errNotFound) && f.object != "" { // erased meanwhile, perhaps before its object was there
		return errors.Join(err, s.exec(ctx, f.tenant, `INSERT INTO erased_objects (tenant_id, object) VALUES ($1, $2)`, f.object))
	}
	return err
}

// writeObject names the object first, so that a crash leaves none that erasing would miss.
func (s *Store) writeObject(ctx context.Context, f File, content io.Reader) error {
	if err := s.update(ctx, f, `object = $3`, f.object); err != nil {
		return err
	}
	return s.bucket.put(ctx, f.object, content, f.Size)
}

// update takes constant assignments, in which args start at $3.
func (s *Store) update(ctx context.Context, f File, assignments string, args ...any) error {
	return s.exec(ctx, f.tenant, `UPDATE files SET `+assignments+` WHERE tenant_id = $1 AND id = $2`, append([]any{f.id}, args...)...)
}

// exec runs a statement whose $1 is the tenant, and gives errNotFound if it changes no row.
func (s *Store) exec(ctx context.Context, tenant id.Tenant, sql string, args ...any) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		changed, err := tx.Exec(ctx, sql, append([]any{tenant}, args...)...)
		if err == nil && changed.RowsAffected() == 0 {
			return errNotFound
		}
		return err
	})
}
