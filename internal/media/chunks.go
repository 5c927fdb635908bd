package media

import (
	"context"
	"io"

	"github.com/jackc/pgx/v5"
)

// chunkBytes is how much of a file in PostgreSQL is in memory at once. Stored files depend on it.
const chunkBytes = 512 << 10

const sqlSaveChunk = `
INSERT INTO file_chunks (tenant_id, file_id, n, data) SELECT tenant_id, id, $3, $4 FROM files WHERE tenant_id = $1 AND id = $2
ON CONFLICT (file_id, n) DO UPDATE SET data = excluded.data`

// writeChunks commits each chunk apart, so that a slow sender holds no connection.
func (s *Store) writeChunks(ctx context.Context, f File, content io.Reader) error {
	buffer := make([]byte, min(f.Size, chunkBytes))
	for at := int64(0); at < f.Size; at += chunkBytes {
		chunk := buffer[:min(f.Size-at, chunkBytes)]
		if _, err := io.ReadFull(content, chunk); err != nil {
			return err
		}
		if err := s.exec(ctx, f.tenant, sqlSaveChunk, f.id, at/chunkBytes, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) openChunks(ctx context.Context, f File) io.ReadSeekCloser {
	load := func(n int64) (data []byte, err error) {
		err = s.db.InTenant(ctx, f.tenant, func(tx pgx.Tx) error {
			return tx.QueryRow(ctx, `SELECT data FROM file_chunks WHERE tenant_id = $1 AND file_id = $2 AND n = $3`, f.tenant, f.id, n).Scan(&data)
		})
		return data, err
	}
	return unclosed{io.NewSectionReader(&chunks{load: load}, 0, f.Size)}
}

type unclosed struct{ io.ReadSeeker }

func (unclosed) Close() error { return nil }

// chunks reads a file for one goroutine, and keeps the chunk that it read last.
type chunks struct {
	load func(n int64) ([]byte, error)
	n    int64
	data []byte
}

func (c *chunks) ReadAt(p []byte, at int64) (read int, err error) {
	for read < len(p) {
		n, offset := (at+int64(read))/chunkBytes, (at+int64(read))%chunkBytes
		if c.data == nil || c.n != n {
			if c.data, err = c.load(n); err != nil {
				return read, err
			}
			c.n = n
		}
		if offset >= int64(len(c.data)) {
			return read, io.ErrUnexpectedEOF
		}
		read += copy(p[read:], c.data[offset:])
	}
	return read, nil
}
