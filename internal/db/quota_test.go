package db_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
)

func TestSlowQueriesOfOneTenantLeaveConnectionsForOthers(t *testing.T) {
	t.Parallel()
	database := open(t, dbtest.URL(t))
	busy, other := newTenant(t, database), newTenant(t, database)
	var (
		all     sync.WaitGroup
		begun   atomic.Int32
		release = make(chan struct{})
	)
	slow := func() error {
		begun.Add(1)
		<-release
		return nil
	}
	for range 10 {
		all.Go(func() { _ = database.InTenant(t.Context(), busy, func(pgx.Tx) error { return slow() }) })
		all.Go(func() {
			_ = database.Run(t.Context(), db.Step{Tenant: busy, Write: func(*db.Queue) error { return slow() }})
		})
	}
	for begun.Load() < 6 {
		time.Sleep(time.Millisecond)
	}
	nothing := func(pgx.Tx) error { return nil }
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := database.InTenant(ctx, busy, nothing); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("one more of the busy tenant's gave %v, and should have waited", err)
	}
	ctx, cancel = context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	if err := database.InTenant(ctx, other, nothing); err != nil {
		t.Errorf("another tenant got no connection: %v", err)
	}
	close(release)
	if all.Wait(); begun.Load() != 20 {
		t.Errorf("%d of 20 ran", begun.Load())
	}
}
