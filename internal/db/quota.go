package db

import (
	"context"
	"sync"

	"github.com/prosahq/prosa/internal/id"
)

// oneTenantsConnections leaves two for the others, however many slow searches or reports one tenant asks for.
const oneTenantsConnections = tenantConnections - 2

// quotas bounds the connections that each tenant holds or waits for in the pool.
type quotas struct {
	mu sync.Mutex
	// inUse has only the tenants with a transaction under way.
	inUse map[id.Tenant]*quota
}

type quota struct {
	taken chan struct{}
	// users includes those that wait.
	users int
}

// within calls use once the tenant has room for another transaction.
func (q *quotas) within(ctx context.Context, tenant id.Tenant, use func() error) error {
	q.mu.Lock()
	own := q.inUse[tenant]
	if own == nil {
		own = &quota{taken: make(chan struct{}, oneTenantsConnections)}
		q.inUse[tenant] = own
	}
	own.users++
	q.mu.Unlock()
	defer func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if own.users--; own.users == 0 {
			delete(q.inUse, tenant)
		}
	}()
	select {
	case own.taken <- struct{}{}:
		defer func() { <-own.taken }()
		return use()
	case <-ctx.Done():
		return ctx.Err()
	}
}
