// Package quickreplies keeps the texts that attendants call up by a shortcut.
package quickreplies

import (
	"context"
	"strings"
	"time"
	"unicode"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// QuickReply is a text that a tenant's whole team shares.
type QuickReply struct {
	ID        id.QuickReply `json:"id"`
	Shortcut  string        `json:"shortcut"`
	Text      string        `json:"text"`
	CreatedAt time.Time     `json:"created_at"`
}

// Input describes a new quick reply.
type Input struct {
	Shortcut string `json:"shortcut" maxLength:"32" example:"horario" doc:"One word. It is kept in lower case, without a leading slash."`
	Text     string `json:"text" maxLength:"4096"`
}

// Patch changes the fields that are not nil.
type Patch struct {
	Shortcut *string `json:"shortcut,omitempty" maxLength:"32"`
	Text     *string `json:"text,omitempty" maxLength:"4096"`
}

// Store reads and changes quick replies.
type Store struct{ DB *db.DB }

const columns = ` id, shortcut, text, created_at`

// Create adds a quick reply.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (QuickReply, error) {
	return s.write(ctx, tenant, id.New[id.QuickReply](), Patch{&in.Shortcut, &in.Text},
		`INSERT INTO quick_replies (tenant_id, id, shortcut, text) VALUES ($1, $2, $3, $4)`)
}

// Update changes a quick reply.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, reply id.QuickReply, patch Patch) (QuickReply, error) {
	return s.write(ctx, tenant, reply, patch,
		`UPDATE quick_replies SET shortcut = coalesce($3, shortcut), text = coalesce($4, text) WHERE tenant_id = $1 AND id = $2`)
}

func (s *Store) write(ctx context.Context, tenant id.Tenant, reply id.QuickReply, patch Patch, sql string) (QuickReply, error) {
	if patch.Shortcut != nil {
		shortcut := strings.ToLower(strings.TrimPrefix(*patch.Shortcut, "/"))
		if shortcut == "" || strings.ContainsFunc(shortcut, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
			return QuickReply{}, fault.Invalid("shortcut", "must be one word")
		}
		patch.Shortcut = &shortcut
	}
	if patch.Text != nil && strings.TrimSpace(*patch.Text) == "" {
		return QuickReply{}, fault.Invalid("text", "must not be blank")
	}
	return s.one(ctx, tenant, sql+` RETURNING`+columns, reply, patch.Shortcut, patch.Text)
}

// Get reads a quick reply.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, reply id.QuickReply) (QuickReply, error) {
	return s.one(ctx, tenant, `SELECT`+columns+` FROM quick_replies WHERE tenant_id = $1 AND id = $2`, reply)
}

// Delete removes a quick reply.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, reply id.QuickReply) error {
	_, err := s.one(ctx, tenant, `DELETE FROM quick_replies WHERE tenant_id = $1 AND id = $2 RETURNING`+columns, reply)
	return err
}

// List gives the quick replies in the order of their shortcuts.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[QuickReply], error) {
	return db.Listing[QuickReply, string]{
		SQL:  `SELECT` + columns + ` FROM quick_replies WHERE tenant_id = $1 AND shortcut > $2 ORDER BY shortcut LIMIT $3`,
		Scan: pgx.RowToStructByPos[QuickReply],
		Key:  func(r QuickReply) string { return r.Shortcut },
	}.Read(ctx, s.DB, tenant, page)
}

func (s *Store) one(ctx context.Context, tenant id.Tenant, sql string, args ...any) (QuickReply, error) {
	found, err := db.Get(ctx, s.DB, tenant, fault.NotFound("quick reply"), pgx.RowToStructByPos[QuickReply], sql, args...)
	if db.Violates(err, "one_reply_per_shortcut") {
		err = fault.Conflict("another quick reply has this shortcut")
	}
	return found, err
}
