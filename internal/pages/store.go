// Package pages is the group of tools with which an agent publishes a quote or a summary
// at an unguessable address that expires.
package pages

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Path is followed by a page's token.
const Path = "/p/"

// Store keeps pages and serves them.
type Store struct {
	db    *db.DB
	links string
}

// NewStore returns a Store whose links start with publicURL.
func NewStore(database *db.DB, publicURL string) *Store {
	return &Store{db: database, links: strings.TrimRight(publicURL, "/") + Path}
}

// Page is what an agent published in a real conversation.
type Page struct {
	ID             id.Page         `json:"id"`
	Title          string          `json:"title"`
	URL            string          `json:"url" doc:"Anyone who has it can read the page while it is live."`
	State          string          `json:"state" enum:"live,expired,revoked"`
	ConversationID id.Conversation `json:"conversation_id"`
	ContactName    string          `json:"contact_name" doc:"Or the phone of a contact who has no name."`
	CreatedAt      time.Time       `json:"created_at"`
	ExpiresAt      time.Time       `json:"expires_at"`
}

const sqlPages = `
SELECT p.id, p.title, $2 || p.token, CASE WHEN p.revoked THEN 'revoked' WHEN p.expires_at <= now() THEN 'expired' ELSE 'live' END,
       p.conversation_id, coalesce(nullif(k.name, ''), k.phone), p.created_at, p.expires_at
FROM pages p
JOIN conversations c ON c.tenant_id = p.tenant_id AND c.id = p.conversation_id
JOIN contacts k ON k.tenant_id = c.tenant_id AND k.id = c.contact_id
WHERE p.tenant_id = $1 `

// List gives a tenant's pages, the newest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (list db.List[Page], err error) {
	var before id.Page
	if err := page.After(&before); err != nil {
		return list, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlPages+`AND ($3::uuid IS NULL OR p.id < $3) ORDER BY p.id DESC LIMIT $4`, tenant, s.links, before, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Page])
		list = db.NewList(found, page, func(p Page) id.Page { return p.ID })
		return err
	})
	return list, err
}

// Revoke takes a page down for good.
func (s *Store) Revoke(ctx context.Context, tenant id.Tenant, page id.Page) (revoked Page, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE pages SET revoked = true, html = '' WHERE tenant_id = $1 AND id = $2`, tenant, page); err != nil {
			return err
		}
		revoked, err = db.One(ctx, tx, fault.NotFound("page"), pgx.RowToStructByPos[Page], sqlPages+`AND p.id = $3`, tenant, s.links, page)
		return err
	})
	return revoked, err
}

// Forget erases all tenants' pages that expired over 30 days ago.
func (s *Store) Forget(ctx context.Context) error {
	_, err := s.db.AcrossTenants().Exec(ctx, `DELETE FROM pages WHERE expires_at < now() - interval '30 days'`)
	return err
}
