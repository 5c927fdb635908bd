package db

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
)

// One gives the row that a statement returns, or else the error missing.
func One[T any](ctx context.Context, tx pgx.Tx, missing error, scan pgx.RowToFunc[T], sql string, args ...any) (T, error) {
	rows, _ := tx.Query(ctx, sql, args...)
	found, err := pgx.CollectExactlyOneRow(rows, scan)
	if errors.Is(err, pgx.ErrNoRows) {
		err = missing
	}
	return found, err
}

// Get is [One] in a transaction of its own. The tenant is $1, and args follow.
func Get[T any](ctx context.Context, d *DB, tenant id.Tenant, missing error, scan pgx.RowToFunc[T], sql string, args ...any) (found T, err error) {
	err = d.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = One(ctx, tx, missing, scan, sql, append([]any{tenant}, args...)...)
		return err
	})
	return found, err
}

// Listing is a tenant's rows of type T, in the order of a key of type K.
type Listing[T, K any] struct {
	// SQL takes the tenant as $1, the key to go on from as $2, and its LIMIT as $3.
	SQL string
	// Start is $2 on the first page. A zero id is NULL.
	Start K
	Scan  pgx.RowToFunc[T]
	Key   func(T) K
}

// Read gives one page. args are $4 and up.
func (l Listing[T, K]) Read(ctx context.Context, d *DB, tenant id.Tenant, page Page, args ...any) (list List[T], err error) {
	after := l.Start
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = d.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, l.SQL, append([]any{tenant, after, page.Fetch()}, args...)...)
		found, err := pgx.CollectRows(rows, l.Scan)
		list = NewList(found, page, l.Key)
		return err
	})
	return list, err
}
