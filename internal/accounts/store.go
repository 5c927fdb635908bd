package accounts

import (
	"context"
	"sync"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/secrets"
)

// Store reads and changes accounts. A user belongs to no one tenant, so most of
// its statements run across tenants and name their tenant themselves.
//
// A transaction that locks both locks the tenant before the user.
type Store struct {
	db        *db.DB
	box       *secrets.Box
	publicURL string
	mailer    *Mailer
	mailing   sync.WaitGroup
}

// NewStore returns the Store of a database. Its links start with publicURL, and
// with a nil mailer are handed to whoever asks for them.
func NewStore(database *db.DB, box *secrets.Box, publicURL string, mailer *Mailer) *Store {
	return &Store{db: database, box: box, publicURL: publicURL, mailer: mailer}
}

// Close waits for mail that is on its way.
func (s *Store) Close() { s.mailing.Wait() }

func (s *Store) transact(ctx context.Context, fn func(pgx.Tx) error) error {
	return pgx.BeginFunc(ctx, s.db.AcrossTenants(), fn)
}

const sqlForget = `
DELETE FROM sessions WHERE NOT (` + sqlSessionLive + `);
DELETE FROM links WHERE expires_at < now();
DELETE FROM visits WHERE expires_at < now();
DELETE FROM throttles WHERE until < now();
DELETE FROM users WHERE id IN (SELECT id FROM users WHERE ` + sqlBelongsNowhere + ` FOR UPDATE SKIP LOCKED) AND ` + sqlBelongsNowhere

// Forget deletes what has expired, and any user who belongs nowhere.
func (s *Store) Forget(ctx context.Context) error {
	_, err := s.db.AcrossTenants().Exec(ctx, sqlForget)
	return err
}
