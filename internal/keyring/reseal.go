package keyring

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

const (
	// A value that is busy, or that changed as it was being resealed, is tried again
	// at each passEvery, for passesFor at most.
	passEvery = 250 * time.Millisecond
	passesFor = 3 * time.Minute
)

// Column is a column of sealed values, in a table that has a tenant_id.
type Column struct {
	Table, Name string
	// Row is SQL for the ID and the Detail of a [Row].
	Row string
	// Context gives what a row's value is sealed to.
	Context func(context.Context, Row) (string, error)
	// Busy, unless empty, is SQL that holds for a row whose value must keep its bytes for now.
	Busy string
}

// Row is what a [Column] needs to know of a value's row.
type Row struct {
	Tenant id.Tenant
	ID     [16]byte
	Detail string
}

// Reseal moves every stored secret from the process's other keys to its first, while
// the installation runs. It goes on past values that will not open, and names them in its error.
func (r *Ring) Reseal(ctx context.Context) error {
	for giveUp := time.Now().Add(passesFor); ; time.Sleep(passEvery) {
		status, err := r.Status(ctx)
		if err != nil {
			return err
		}
		if first := status.Keys[0]; first.Sealers < status.Processes {
			return fmt.Errorf("%d of the running processes still seal with another key; put key %s first in their PROSA_SECRET_KEY before resealing",
				status.Processes-first.Sealers, first.ID)
		}
		if !slices.ContainsFunc(status.Keys[1:], func(k Key) bool { return k.Given && k.Secrets > 0 }) {
			return nil
		}
		if time.Now().After(giveUp) {
			return errors.New("some secrets stayed in use and were not resealed; run this again")
		}
		for _, column := range r.columns {
			err = errors.Join(err, r.resealColumn(ctx, column))
		}
		if err != nil {
			return err
		}
	}
}

func (r *Ring) resealColumn(ctx context.Context, c Column) error {
	type value struct {
		Row
		Sealed []byte
	}
	all, old := r.db.AcrossTenants(), r.box.Keys()[1:]
	rows, _ := all.Query(ctx, fmt.Sprintf(`SELECT tenant_id, %s, %s FROM %s`, c.Row, c.Name, c.Table))
	values, err := pgx.CollectRows(rows, pgx.RowToStructByPos[value])
	if err != nil {
		return fmt.Errorf("read %s.%s: %w", c.Table, c.Name, err)
	}
	// No two sealed values are alike, so the old one both finds its row and yields to any write since.
	where := fmt.Sprintf(`tenant_id = $1 AND %s = $2`, c.Name)
	replace := fmt.Sprintf(`UPDATE %s SET %s = $3 WHERE %s AND (%s) IS NOT TRUE`, c.Table, c.Name, where, cmp.Or(c.Busy, "false"))
	for _, v := range values {
		if !slices.Contains(old, secrets.KeyOf(v.Sealed)) {
			continue
		}
		sealed, failure := r.reseal(ctx, c, v.Row, v.Sealed)
		if failure == nil {
			_, failure = all.Exec(ctx, replace, v.Tenant, v.Sealed, sealed)
		} else if errors.Is(all.QueryRow(ctx, `SELECT FROM `+c.Table+` WHERE `+where, v.Tenant, v.Sealed).Scan(), pgx.ErrNoRows) {
			continue // it went with a change of its context
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("reseal %s.%s of tenant %s: %w", c.Table, c.Name, v.Tenant, failure))
		}
	}
	return err
}

func (r *Ring) reseal(ctx context.Context, c Column, row Row, sealed []byte) ([]byte, error) {
	place, err := c.Context(ctx, row)
	if err != nil {
		return nil, err
	}
	plain, err := r.box.Open(sealed, place)
	if err != nil {
		return nil, err
	}
	return r.box.Seal(plain, place), nil
}
