package tenants

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/accounts"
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
	ID         id.Key           `json:"id"`
	Name       string           `json:"name" example:"Deploy script"`
	Hint       string           `json:"hint" example:"9f3c" doc:"The key's last four characters."`
	Role       accounts.Role    `json:"role" enum:"admin,owner"`
	Scopes     []accounts.Scope `json:"scopes" enum:"read,send,inbox,setup,full"`
	Assistant  bool             `json:"assistant"`
	Autonomous bool             `json:"autonomous"`
	MadeBy     id.User          `json:"made_by,omitzero" doc:"The user who made it, or who made the key that did."`
	ExpiresAt  *time.Time       `json:"expires_at"`
	LastUsedAt *time.Time       `json:"last_used_at" doc:"To the minute."`
	CreatedAt  time.Time        `json:"created_at"`
}

// KeyInput describes a new key.
type KeyInput struct {
	Name      string           `json:"name" minLength:"1" maxLength:"200" example:"Deploy script" doc:"Who or what will use the key. It signs the key's messages."`
	Scopes    []accounts.Scope `json:"scopes,omitzero" minItems:"1" uniqueItems:"true" enum:"read,send,inbox,setup,full" doc:"full unless given."`
	Role      accounts.Role    `json:"role,omitzero" enum:"admin,owner" doc:"admin unless given. A full key that is an owner can also make and change owners."`
	ExpiresAt time.Time        `json:"expires_at,omitzero" doc:"Never unless given, and never after the key that makes it."`

	Assistant  bool `json:"assistant,omitzero" doc:"Makes a key for Prosa's MCP server, at /mcp. It works nowhere else."`
	Autonomous bool `json:"autonomous,omitzero" doc:"Lets an assistant send and erase without a person's consent. Only an admin who is signed in can set it."`
}

// CreatedKey is a new key.
type CreatedKey struct {
	Key
	APIKey string `json:"api_key" doc:"Shown only here."`
}

const (
	sqlAuthenticate = `
SELECT t.id, k.id, k.name, role, scopes, assistant, autonomous, expires_at, coalesce(last_used_at < now() - interval '1 minute', true), ` + accounts.SQLAllowed + `
FROM api_keys k JOIN tenants t ON t.id = k.tenant_id WHERE hash = $1 AND coalesce(expires_at > now(), true)`
	sqlTouchKey = `UPDATE api_keys SET last_used_at = now() WHERE id = $1`
)

// Authenticate finds an API key. Nothing is cached, so a revoked key fails at once.
func (s *Store) Authenticate(ctx context.Context, key string) (caller accounts.Caller, err error) {
	var stale bool
	err = s.db.AcrossTenants().QueryRow(ctx, sqlAuthenticate, secrets.Hash(key)).
		Scan(&caller.Tenant, &caller.Key, &caller.Name, &caller.Role, &caller.Scopes, &caller.Assistant, &caller.Autonomous, db.Time(&caller.Expires), &stale,
			&caller.RequestsPerMinute, &caller.Suspended)
	if errors.Is(err, pgx.ErrNoRows) {
		return caller, &fault.Error{Kind: fault.KindUnauthorized, Message: "the key is unknown, has expired or was revoked"}
	}
	if err == nil && stale {
		_, err = s.db.AcrossTenants().Exec(ctx, sqlTouchKey, caller.Key)
	}
	return caller, err
}

const sqlCountKeys = `SELECT count(*) FROM api_keys WHERE tenant_id = $1`

// CreateKey makes a key in the caller's tenant, no higher in role and no longer lived
// than the caller. Scopes need no such check, as only a full caller gets here.
func (s *Store) CreateKey(ctx context.Context, by accounts.Caller, in KeyInput) (created CreatedKey, err error) {
	tenant := by.Tenant
	in.Role = cmp.Or(in.Role, accounts.Admin)
	if err := by.Covers(in.Role); err != nil {
		return created, err
	}
	if in.Autonomous && !in.Assistant {
		return created, fault.Invalid("autonomous", "is only for an assistant's key")
	}
	if in.Autonomous && by.User.IsZero() {
		return created, &fault.Error{Kind: fault.KindForbidden, Message: "only an admin who is signed in can make an autonomous key"}
	}
	if !in.ExpiresAt.IsZero() && in.ExpiresAt.Before(time.Now()) {
		return created, fault.Invalid("expires_at", "must be in the future")
	}
	if !by.Expires.IsZero() && (in.ExpiresAt.IsZero() || in.ExpiresAt.After(by.Expires)) {
		in.ExpiresAt = by.Expires
	}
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
		created, err = insertKey(ctx, tx, by, in)
		return err
	})
	return created, err
}

// keyColumns are in the order of Key's fields.
const keyColumns = `id, name, hint, role, scopes, assistant, autonomous, made_by, expires_at, last_used_at, created_at`

const sqlInsertKey = `
INSERT INTO api_keys (tenant_id, id, name, hash, hint, role, scopes, expires_at, made_by, assistant, autonomous)
VALUES ($1, $2, $3, $4, $5, $6, coalesce($7::text[], '{full}'), $8, coalesce($9, (SELECT made_by FROM api_keys WHERE id = $10)), $11, $12)
RETURNING ` + keyColumns

func insertKey(ctx context.Context, tx pgx.Tx, by accounts.Caller, in KeyInput) (CreatedKey, error) {
	token := secrets.Token(keyPrefix)
	rows, _ := tx.Query(ctx, sqlInsertKey, by.Tenant, id.New[id.Key](), in.Name, secrets.Hash(token), token[len(token)-4:],
		in.Role, in.Scopes, db.Time(&in.ExpiresAt), by.User, by.Key, in.Assistant, in.Autonomous)
	key, err := pgx.CollectExactlyOneRow(rows, pgx.RowToStructByPos[Key])
	return CreatedKey{Key: key, APIKey: token}, err
}

const sqlKeys = `SELECT ` + keyColumns + ` FROM api_keys WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`

// Keys lists a tenant's keys, oldest first.
func (s *Store) Keys(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Key], error) {
	return db.Listing[Key, id.Key]{
		SQL:  sqlKeys,
		Scan: pgx.RowToStructByPos[Key],
		Key:  func(k Key) id.Key { return k.ID },
	}.Read(ctx, s.db, tenant, page)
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
