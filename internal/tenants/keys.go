package tenants

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

const (
	keyPrefix = "prosa_"
	maxKeys   = 200
)

// Key is what is known of an API key after it was handed out.
type Key struct {
	ID        id.Key    `json:"id"`
	Name      string    `json:"name" example:"Deploy script"`
	Hint      string    `json:"hint" example:"9f3c" doc:"The key's last four characters."`
	CreatedAt time.Time `json:"created_at"`
}

// KeyInput describes a new key.
type KeyInput struct {
	Name string `json:"name" minLength:"1" maxLength:"200" example:"Deploy script" doc:"Who or what will use the key."`
}

// CreatedKey is a new key.
type CreatedKey struct {
	Key
	APIKey string `json:"api_key" doc:"Shown only here."`
}

const sqlAuthenticate = `SELECT tenant_id FROM api_keys WHERE hash = $1`

// Authenticate finds the tenant of an API key. Nothing is cached, so a revoked key fails at once.
func (s *Store) Authenticate(ctx context.Context, key string) (tenant id.Tenant, err error) {
	err = s.db.AcrossTenants().QueryRow(ctx, sqlAuthenticate, secrets.Hash(key)).Scan(&tenant)
	if errors.Is(err, pgx.ErrNoRows) {
		return tenant, &fault.Error{Kind: fault.KindUnauthorized, Message: "the key is unknown or was revoked"}
	}
	return tenant, err
}

const sqlCountKeys = `SELECT count(*) FROM api_keys WHERE tenant_id = $1`

// CreateKey makes another key with full rights in the tenant.
func (s *Store) CreateKey(ctx context.Context, tenant id.Tenant, in KeyInput) (created CreatedKey, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := one(ctx, tx, sqlGet+` FOR NO KEY UPDATE`, tenant); err != nil {
			return err
		}
		var count int
		if err := tx.QueryRow(ctx, sqlCountKeys, tenant).Scan(&count); err != nil {
			return err
		}
		if count >= maxKeys {
			return fault.Conflict("a tenant can have %d API keys; revoke one first", maxKeys)
		}
		created, err = insertKey(ctx, tx, tenant, in.Name)
		return err
	})
	return created, err
}

const sqlInsertKey = `INSERT INTO api_keys (tenant_id, id, name, hash, hint) VALUES ($1, $2, $3, $4, $5) RETURNING created_at`

func insertKey(ctx context.Context, tx pgx.Tx, tenant id.Tenant, name string) (CreatedKey, error) {
	token := secrets.Token(keyPrefix)
	key := Key{ID: id.New[id.Key](), Name: name, Hint: token[len(token)-4:]}
	err := tx.QueryRow(ctx, sqlInsertKey, tenant, key.ID, key.Name, secrets.Hash(token), key.Hint).Scan(&key.CreatedAt)
	return CreatedKey{Key: key, APIKey: token}, err
}

const sqlKeys = `
SELECT id, name, hint, created_at FROM api_keys
WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`

// Keys lists a tenant's keys, oldest first.
func (s *Store) Keys(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Key], error) {
	var after id.Key
	if err := page.After(&after); err != nil {
		return db.List[Key]{}, err
	}
	var keys []Key
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, sqlKeys, tenant, after, page.Fetch())
		keys, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Key])
		return err
	})
	return db.NewList(keys, page, func(k Key) id.Key { return k.ID }), err
}

const sqlRevokeKey = `DELETE FROM api_keys WHERE tenant_id = $1 AND id = $2`

// RevokeKey ends a key, even the tenant's last: the operator can give it another.
func (s *Store) RevokeKey(ctx context.Context, tenant id.Tenant, key id.Key) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, sqlRevokeKey, tenant, key)
		if err == nil && deleted.RowsAffected() == 0 {
			return fault.NotFound("API key")
		}
		return err
	})
}
