// Package db connects to PostgreSQL, keeps tenants apart, and lets the steps of
// concurrent conversations share commits.
package db

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/prosahq/prosa/internal/id"
)

// Connections that one process opens at most.
const (
	tenantConnections = 8
	ownerConnections  = 4
)

// DB is one process's access to the database.
type DB struct {
	// tenant's connections have a role that owns nothing, so row-level security
	// holds even when DATABASE_URL names a superuser.
	tenant    *pgxpool.Pool
	owner     *pgxpool.Pool
	committer *committer
	quotas    quotas
}

// Open migrates the database and connects to it.
func Open(ctx context.Context, url string) (*DB, error) {
	if err := Migrate(ctx, url); err != nil {
		return nil, err
	}
	owner, err := newPool(ctx, url, ownerConnections, nil)
	if err != nil {
		return nil, err
	}
	// A pool connects only when it is used, so these fail no more than the first did.
	tenant, err := newPool(ctx, url, tenantConnections, dropRights)
	if err != nil {
		return nil, err
	}
	shared, err := newPool(ctx, url, 1, dropRights)
	if err != nil {
		return nil, err
	}
	return &DB{tenant: tenant, owner: owner, committer: startCommitter(shared), quotas: quotas{inUse: map[id.Tenant]*quota{}}}, nil
}

func dropRights(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, "SELECT set_config('role', "+tenantRole+", false)")
	return err
}

func newPool(ctx context.Context, url string, size int32, afterConnect func(context.Context, *pgx.Conn) error) (*pgxpool.Pool, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's own message quotes the URL.
		return nil, errors.New("DATABASE_URL is not a PostgreSQL address such as postgres://user:password@host/database")
	}
	config.MaxConns, config.AfterConnect = size, afterConnect
	settings := config.ConnConfig.RuntimeParams
	settings["application_name"] = "prosa"
	settings["jit"] = "off"
	// A frozen process must not keep conversations locked.
	settings["idle_in_transaction_session_timeout"] = "10s"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return pool, nil
}

// Close waits for the commit under way and closes every connection.
func (d *DB) Close() {
	d.committer.stop()
	d.tenant.Close()
	d.owner.Close()
}

// InTenant runs fn in a transaction that sees one tenant's rows and no others.
// Make no network call inside it.
func (d *DB) InTenant(ctx context.Context, tenant id.Tenant, fn func(pgx.Tx) error) error {
	return d.quotas.within(ctx, tenant, func() error {
		return pgx.BeginTxFunc(ctx, d.tenant, pgx.TxOptions{BeginQuery: begin(tenant)}, fn)
	})
}

// AcrossTenants gives connections that row-level security does not bind. Its
// callers are few: finding a key or a number, the sweep, River and the operator.
func (d *DB) AcrossTenants() *pgxpool.Pool { return d.owner }

func begin(tenants ...id.Tenant) string {
	names := make([]string, len(tenants))
	for i, tenant := range tenants {
		names[i] = tenant.String()
	}
	return "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL prosa.tenants = '{" + strings.Join(names, ",") + "}'"
}
