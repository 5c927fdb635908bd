package webhooks

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

const maxEndpoints = 20

var errNoEndpoint = fault.NotFound("webhook endpoint")

// Endpoint is an address that gets a tenant's events.
type Endpoint struct {
	ID             id.Endpoint `json:"id"`
	URL            string      `json:"url"`
	Description    string      `json:"description"`
	Events         []string    `json:"events"`
	Enabled        bool        `json:"enabled"`
	DisabledReason string      `json:"disabled_reason,omitzero" doc:"Why Prosa switched it off."`
	FailingSince   *time.Time  `json:"failing_since" doc:"The first failure since the last success."`
	CreatedAt      time.Time   `json:"created_at"`
	Secret         string      `json:"secret,omitzero" doc:"Shown only when it is made."`
}

// Input is a new endpoint.
type Input struct {
	URL         string   `json:"url" maxLength:"2000" example:"https://shop.example/prosa"`
	Description string   `json:"description,omitzero" maxLength:"200"`
	Events      []string `json:"events,omitzero" minItems:"1" uniqueItems:"true" enum:"message.created,message.updated,conversation.updated,conversion.created,alert.opened,alert.closed" doc:"All of them by default."`
	Enabled     *bool    `json:"enabled,omitzero" doc:"True by default."`
}

// Patch changes an endpoint.
type Patch struct {
	URL         *string  `json:"url,omitzero" maxLength:"2000"`
	Description *string  `json:"description,omitzero" maxLength:"200"`
	Events      []string `json:"events,omitzero" minItems:"1" uniqueItems:"true" enum:"message.created,message.updated,conversation.updated,conversion.created,alert.opened,alert.closed"`
	Enabled     *bool    `json:"enabled,omitzero"`
}

// Store keeps endpoints and delivers to them.
type Store struct {
	db     *db.DB
	box    *secrets.Box
	guard  *egress.Guard
	client http.Client
}

// NewStore returns a Store that seals secrets in box and reaches endpoints through guard.
func NewStore(database *db.DB, box *secrets.Box, guard *egress.Guard) *Store {
	s := &Store{db: database, box: box, guard: guard, client: *guard.Client()}
	// A redirect can turn the POST into a GET, whose 200 would pass for a delivery.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s
}

const (
	endpointColumns = `id, url, description, events, enabled, disabled_reason, failing_since, created_at, ''`
	sqlEndpoints    = `SELECT ` + endpointColumns + ` FROM webhook_endpoints WHERE tenant_id = $1`
)

const sqlCreate = `
INSERT INTO webhook_endpoints (tenant_id, id, url, description, events, enabled, secret)
SELECT $1, $2, $3, $4, $5, coalesce($6, true), $7 WHERE (SELECT count(*) FROM webhook_endpoints WHERE tenant_id = $1) < $8
RETURNING ` + endpointColumns

// Create saves an endpoint without calling it. The result has its secret.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Endpoint, error) {
	if err := s.checkURL(ctx, in.URL); err != nil {
		return Endpoint{}, err
	}
	if in.Events == nil {
		in.Events = slices.Clone(eventTypes)
	}
	endpoint := id.New[id.Endpoint]()
	secret, sealed := s.newSecret(endpoint)
	created, err := s.change(ctx, tenant, sqlCreate, tenant, endpoint, in.URL, in.Description, in.Events, in.Enabled, sealed, maxEndpoints)
	if errors.Is(err, errNoEndpoint) {
		return created, fault.Conflict("a tenant can have %d webhook endpoints; delete one first", maxEndpoints)
	}
	created.Secret = secret
	return created, err
}

// Get reads an endpoint.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint) (found Endpoint, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = oneEndpoint(ctx, tx, sqlEndpoints+` AND id = $2`, tenant, endpoint)
		return err
	})
	return found, err
}

// List gives a tenant's endpoints, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Endpoint], error) {
	return db.Listing[Endpoint, id.Endpoint]{
		SQL:  sqlEndpoints + ` AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`,
		Scan: pgx.RowToStructByPos[Endpoint],
		Key:  func(e Endpoint) id.Endpoint { return e.ID },
	}.Read(ctx, s.db, tenant, page)
}

const sqlUpdate = `
UPDATE webhook_endpoints
SET url = coalesce($3, url), description = coalesce($4, description), events = coalesce($5, events), enabled = coalesce($6, enabled),
    disabled_reason = CASE WHEN $6 THEN '' ELSE disabled_reason END,
    failing_since = CASE WHEN $3 <> url OR $6 AND NOT enabled THEN NULL ELSE failing_since END
WHERE tenant_id = $1 AND id = $2 RETURNING ` + endpointColumns

// Update changes an endpoint. Pending deliveries go to its new address.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, patch Patch) (Endpoint, error) {
	if patch.URL != nil {
		if err := s.checkURL(ctx, *patch.URL); err != nil {
			return Endpoint{}, err
		}
	}
	return s.change(ctx, tenant, sqlUpdate, tenant, endpoint, patch.URL, patch.Description, patch.Events, patch.Enabled)
}

// Delete removes an endpoint. Its log is out of reach at once, and is pruned with the rest.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint) error {
	_, err := s.change(ctx, tenant, `DELETE FROM webhook_endpoints WHERE tenant_id = $1 AND id = $2 RETURNING `+endpointColumns, tenant, endpoint)
	return err
}

const (
	sqlLockAudience = `INSERT INTO audiences (tenant_id) VALUES ($1) ON CONFLICT (tenant_id) DO UPDATE SET webhooks = audiences.webhooks`
	sqlSetAudience  = `UPDATE audiences SET webhooks = EXISTS (SELECT FROM webhook_endpoints WHERE tenant_id = $1 AND enabled) WHERE tenant_id = $1`
)

// change runs a statement that returns an endpoint, and keeps the tenant's audience
// true to the result. A tenant's changes take turns.
func (s *Store) change(ctx context.Context, tenant id.Tenant, sql string, args ...any) (changed Endpoint, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, sqlLockAudience, tenant); err != nil {
			return err
		}
		if changed, err = oneEndpoint(ctx, tx, sql, args...); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, sqlSetAudience, tenant)
		return err
	})
	return changed, err
}

func oneEndpoint(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Endpoint, error) {
	return db.One(ctx, tx, errNoEndpoint, pgx.RowToStructByPos[Endpoint], sql, args...)
}

func (s *Store) checkURL(ctx context.Context, url string) error {
	if err := s.guard.CheckURL(ctx, url); err != nil {
		return fault.Invalid("url", "%v", err)
	}
	return nil
}
