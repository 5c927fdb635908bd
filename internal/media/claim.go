package media

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// claimFor is how long a killed worker keeps others from a file.
const claimFor = 4 * time.Second

var errClaimed = errors.New("another worker is fetching the file")

// task is a message's file that is still to be stored or transcribed.
type task struct {
	File
	stored  bool
	kind    whatsapp.Kind
	message id.Message
	channel id.Channel
	mediaID string
}

const sqlClaim = `
UPDATE files SET claimed_until = now() + $3::interval
WHERE tenant_id = $1 AND message_id = $2 AND pending AND claimed_until < now()
RETURNING id, mime, size IS NOT NULL, coalesce(size, 0), object, kind, channel_id, media_id`

// claim gives errNotFound when there is nothing left to do.
func (s *Store) claim(ctx context.Context, job Job) (*task, error) {
	t := &task{tenant: job.Tenant, message: job.Message}
	return t, s.db.InTenant(ctx, job.Tenant, func(tx pgx.Tx) error {
		err := tx.QueryRow(ctx, sqlClaim, job.Tenant, job.Message, claimFor).
			Scan(&t.id, &t.MIME, &t.stored, &t.Size, &t.object, (*string)(&t.kind), &t.channel, &t.mediaID)
		if !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		var pending bool
		err = tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM files WHERE tenant_id = $1 AND message_id = $2 AND pending)`, job.Tenant, job.Message).Scan(&pending)
		switch {
		case err != nil:
			return err
		case pending:
			return errClaimed
		}
		return errNotFound
	})
}

// keepClaim renews a claim until release is called. One that cannot be renewed or released lapses.
func (s *Store) keepClaim(ctx context.Context, f File) (release func()) {
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(claimFor / 4):
				_ = s.update(ctx, f, `claimed_until = now() + $3::interval`, claimFor)
			case <-stop:
				_ = s.update(ctx, f, `claimed_until = DEFAULT`)
				return
			}
		}
	}()
	return func() {
		close(stop)
		<-stopped
	}
}
