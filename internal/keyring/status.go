package keyring

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/secrets"
)

// Status is where an installation stands with its keys.
type Status struct {
	// Keys starts with this process's, in their order.
	Keys []Key
	// Processes counts the others that are running.
	Processes int
}

// Key is a key that is given to some process, or that sealed some stored secret.
type Key struct {
	ID string
	// Given means that this process has it.
	Given   bool
	Secrets int
	// Holders counts the other processes that have it, and Sealers those that have it first.
	Holders, Sealers int
}

// Needed reports whether anything would break without the key.
func (k Key) Needed() bool { return k.Secrets > 0 || k.Sealers > 0 }

// Status counts the secrets and the processes under each key.
func (r *Ring) Status(ctx context.Context) (status Status, err error) {
	err = pgx.BeginFunc(ctx, r.db.AcrossTenants(), func(tx pgx.Tx) error {
		status, err = r.status(ctx, tx)
		return err
	})
	return status, err
}

// status reads the processes first: one that has gone by then has made its last write.
func (r *Ring) status(ctx context.Context, tx pgx.Tx) (s Status, _ error) {
	for _, id := range r.box.Keys() {
		s.key(id).Given = true
	}
	var held []string
	rows, _ := tx.Query(ctx, `SELECT keys FROM key_holders WHERE id <> $1 AND seen_at > now() - $2::interval`, r.process, goneAfter)
	_, err := pgx.ForEachRow(rows, []any{&held}, func() error {
		s.Processes++
		s.key(held[0]).Sealers++
		for _, id := range held {
			s.key(id).Holders++
		}
		return nil
	})
	if err != nil {
		return s, fmt.Errorf("list the running processes: %w", err)
	}

	// One statement sees one moment, so a value that moves between columns is not missed.
	selects := make([]string, len(r.columns))
	for i, c := range r.columns {
		selects[i] = fmt.Sprintf(`SELECT substring(%s FOR $1::int) AS head FROM %s`, c.Name, c.Table)
	}
	var (
		head  []byte
		count int
	)
	rows, _ = tx.Query(ctx, `SELECT head, count(*) FROM (`+strings.Join(selects, " UNION ALL ")+`) s GROUP BY head ORDER BY head`, secrets.HeadBytes)
	_, err = pgx.ForEachRow(rows, []any{&head, &count}, func() error {
		if id := secrets.KeyOf(head); id != "" {
			s.key(id).Secrets = count
		}
		return nil
	})
	if err != nil {
		return s, fmt.Errorf("count the sealed secrets: %w", err)
	}
	return s, nil
}

func (s *Status) key(id string) *Key {
	i := slices.IndexFunc(s.Keys, func(k Key) bool { return k.ID == id })
	if i < 0 {
		i, s.Keys = len(s.Keys), append(s.Keys, Key{ID: id})
	}
	return &s.Keys[i]
}
