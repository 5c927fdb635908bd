package db

import (
	"context"
	"encoding/binary"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/id"
)

// Step is one atomic change: take a lock, read, decide in Go, write.
//
// Its functions only queue statements and compute. They run again when a
// transaction is retried, even one whose commit may have happened, so Read must
// reset what it fills and Write must do no harm the second time.
type Step struct {
	Tenant id.Tenant
	// Lock, unless zero, is held from before Read's statements until the commit.
	Lock int64
	// Read queues the statements whose rows Write needs. Optional.
	Read func(*Queue)
	// Write queues the change. If it fails, nothing that it queued is run. Optional.
	Write func(*Queue) error
}

// Bulk is a statement that does the work of many steps at once. Each parameter is
// an array with one element per row. If it returns rows, their first column is the
// position, from WITH ORDINALITY, of the row that each one answers.
type Bulk string

// Scan reads one row of a result.
type Scan func(pgx.Rows) error

// Collector writes what many steps gave it, in their transaction, by means other than a Bulk.
type Collector interface {
	Collect(ctx context.Context, tx pgx.Tx, items []any) error
}

// Queue gathers the statements of one step. They run in the order in which the
// transaction's steps first used them.
type Queue struct{ items []queued }

type queued struct {
	sql       string
	bulk      bool
	args      []any
	scan      Scan
	collector Collector
}

// Add gives a Bulk one row.
func (q *Queue) Add(sql Bulk, args ...any) { q.Ask(sql, nil, args...) }

// Ask gives a Bulk one row, and calls scan with each row that answers it. Skip the
// first column by scanning it into nil.
func (q *Queue) Ask(sql Bulk, scan Scan, args ...any) {
	q.items = append(q.items, queued{sql: string(sql), bulk: true, args: args, scan: scan})
}

// Exec queues an ordinary statement, for what is too rare to be worth a Bulk.
func (q *Queue) Exec(sql string, args ...any) { q.Query(sql, nil, args...) }

// Query queues an ordinary statement and calls scan with each of its rows.
func (q *Queue) Query(sql string, scan Scan, args ...any) {
	q.items = append(q.items, queued{sql: sql, args: args, scan: scan})
}

// Give hands items to a Collector, which runs after the statements.
func (q *Queue) Give(collector Collector, items ...any) {
	q.items = append(q.items, queued{collector: collector, args: items})
}

// Keys are sorted, so two transactions never wait for each other.
const sqlLock = `SELECT count(pg_advisory_xact_lock(key)) FROM unnest($1::bigint[]) AS key`

// commit runs steps with different locks in one transaction. It gives each step's
// own error, or one error for the transaction.
func commit(ctx context.Context, pool *pgxpool.Pool, steps []*Step) ([]error, error) {
	var (
		tenants []id.Tenant
		locks   []int64
		reads   = Queue{make([]queued, 0, 3*len(steps))}
	)
	for _, step := range steps {
		if !slices.Contains(tenants, step.Tenant) {
			tenants = append(tenants, step.Tenant)
		}
		if step.Lock != 0 {
			locks = append(locks, step.Lock)
		}
	}
	if len(locks) > 0 {
		slices.Sort(locks)
		reads.Exec(sqlLock, locks)
	}
	for _, step := range steps {
		if step.Read != nil {
			step.Read(&reads)
		}
	}

	conn, err := pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Release()
	defer replanIfSlow(ctx, conn.Conn(), time.Now())
	errs := make([]error, len(steps))
	return errs, pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{BeginQuery: begin(tenants...) + sqlStepSettings}, func(tx pgx.Tx) error {
		if err := reads.run(ctx, tx); err != nil {
			return err
		}
		writes := Queue{reads.items[:0]}
		for i, step := range steps {
			if step.Write == nil {
				continue
			}
			before := len(writes.items)
			if errs[i] = step.Write(&writes); errs[i] != nil {
				writes.items = writes.items[:before]
			}
		}
		return writes.run(ctx, tx)
	})
}

// run sends the statements in one round trip, and then calls the collectors.
func (q *Queue) run(ctx context.Context, tx pgx.Tx) error {
	var (
		groups    [][]*queued
		groupOf   = map[string]int{}
		collected = map[Collector][]any{}
	)
	for i := range q.items {
		item := &q.items[i]
		at, seen := groupOf[item.sql]
		switch {
		case item.collector != nil:
			collected[item.collector] = append(collected[item.collector], item.args...)
		case item.bulk && seen:
			groups[at] = append(groups[at], item)
		default:
			groupOf[item.sql] = len(groups)
			groups = append(groups, []*queued{item})
		}
	}
	var batch pgx.Batch
	for _, group := range groups {
		queueGroup(&batch, group)
	}
	if batch.Len() > 0 {
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
	}
	for collector, items := range collected {
		if err := collector.Collect(ctx, tx, items); err != nil {
			return err
		}
	}
	return nil
}

func queueGroup(batch *pgx.Batch, group []*queued) {
	first := group[0]
	args := first.args
	if first.bulk {
		args = make([]any, len(first.args))
		for c := range args {
			column := make(pgtype.FlatArray[any], len(group))
			for r := range group {
				column[r] = group[r].args[c]
			}
			args[c] = column
		}
	}
	statement := batch.Queue(first.sql, args...)
	if first.scan == nil {
		return
	}
	statement.Query(func(rows pgx.Rows) error {
		for rows.Next() {
			scan := first.scan
			if first.bulk {
				scan = group[binary.BigEndian.Uint64(rows.RawValues()[0])-1].scan
			}
			if err := scan(rows); err != nil {
				return err
			}
		}
		return rows.Err()
	})
}
