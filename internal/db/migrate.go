package db

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/prosahq/prosa/migrations"
)

// tenantRole is SQL for the name of the role under which tenants' rows are
// read. Roles belong to the whole server, so each owner has its own.
const tenantRole = `left(session_user, 56) || '_tenant'`

// sqlGrant runs at every start, so that a dump restored on another server works.
const sqlGrant = `
DO $$
DECLARE tenant_role text := ` + tenantRole + `;
BEGIN
    BEGIN
        IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = tenant_role) THEN
            EXECUTE format('CREATE ROLE %I NOLOGIN', tenant_role);
        END IF;
        -- The role may have been made by hand, without its member. From version 16, being a member is not enough.
        IF NOT pg_has_role(session_user, tenant_role, CASE WHEN current_setting('server_version_num')::int < 160000 THEN 'MEMBER' ELSE 'SET' END) THEN
            EXECUTE format('GRANT %I TO %I', tenant_role, session_user);
        END IF;
    EXCEPTION
        WHEN duplicate_object OR unique_violation THEN NULL; -- made just now for another database
        WHEN insufficient_privilege THEN
            RAISE 'the user % needs CREATEROLE, or membership of a role named %', session_user, tenant_role;
    END;
    EXECUTE format('GRANT USAGE ON SCHEMA %I TO %I', current_schema(), tenant_role);
    EXECUTE format('GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA %I TO %I', current_schema(), tenant_role);
    EXECUTE format('GRANT USAGE ON ALL SEQUENCES IN SCHEMA %I TO %I', current_schema(), tenant_role);
END $$`

// sqlCheckOwner catches a dump restored by another user. Row-level security spares only
// the owner, so with mere grants Prosa would find no tenant and say nothing.
const sqlCheckOwner = `
DO $$
DECLARE owner regrole := (SELECT relowner FROM pg_class WHERE oid = to_regclass('tenants'));
BEGIN
    IF NOT pg_has_role(owner, 'USAGE') THEN
        RAISE 'the tables belong to %, and must belong to %: restore as that user, with pg_restore --no-owner --no-privileges', owner, session_user;
    END IF;
END $$`

// Migrate brings the schema up to date. Processes that start together take turns.
func Migrate(ctx context.Context, url string) error {
	pool, err := newPool(ctx, url, 2, nil)
	if err != nil {
		return err
	}
	defer pool.Close() // which also frees the lock
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	defer conn.Release()
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext('prosa'), hashtext('migrate'))"); err != nil {
		return fmt.Errorf("wait for other migrations: %w", err)
	}

	if _, err := conn.Exec(ctx, sqlCheckOwner); err != nil {
		return fmt.Errorf("check the database's owner: %w", err)
	}

	queue, err := rivermigrate.New(riverpgxv5.New(pool), nil)
	if err == nil {
		_, err = queue.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate River: %w", err)
	}

	handle := stdlib.OpenDBFromPool(pool)
	defer handle.Close()
	schema, err := goose.NewProvider(goose.DialectPostgres, handle, migrations.FS)
	if err == nil {
		_, err = schema.Up(ctx)
	}
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}

	if _, err := conn.Exec(ctx, sqlGrant); err != nil {
		return fmt.Errorf("set up row-level security: %w", err)
	}
	return nil
}
