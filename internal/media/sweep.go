package media

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/minio/minio-go/v7"
)

// SweepInterval is how long an erased file may stay in the bucket.
const SweepInterval = time.Minute

// SweepJob is the periodic job that calls [Store.Sweep].
type SweepJob struct{}

// Kind implements [river.JobArgs].
func (SweepJob) Kind() string { return "sweep_files" }

// Sweep removes, for all tenants, uploads that a crash cut short and the objects of erased files.
func (s *Store) Sweep(ctx context.Context) error {
	all := s.db.AcrossTenants()
	_, err := all.Exec(ctx, `DELETE FROM files WHERE pending AND message_id IS NULL AND created_at < now() - interval '1 hour'`)
	if err != nil || s.bucket == nil {
		return err
	}
	type erased struct {
		ID     int64
		Object string
	}
	for {
		rows, _ := all.Query(ctx, `SELECT id, object FROM erased_objects ORDER BY id LIMIT 500`)
		batch, err := pgx.CollectRows(rows, pgx.RowToStructByPos[erased])
		if err != nil || len(batch) == 0 {
			return err
		}
		for _, e := range batch {
			if err := s.bucket.client.RemoveObject(ctx, s.bucket.name, e.Object, minio.RemoveObjectOptions{}); err != nil {
				return fmt.Errorf("remove an erased file from the bucket: %w", err)
			}
			if _, err := all.Exec(ctx, `DELETE FROM erased_objects WHERE id = $1`, e.ID); err != nil {
				return err
			}
		}
	}
}
