package channels

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/whatsapp"
)

var errNotFound = fault.NotFound("channel")

// ErrSealed means that a channel's secrets will not open. A route that gives it gives the other channels too.
var ErrSealed = errors.New("a channel's secrets will not open")

const sealedAdvice = "The channel's secrets cannot be read. Restore the PROSA_SECRET_KEY that sealed them, or give access_token, app_secret and verify_token again, together."

// Store reads and changes channels.
type Store struct {
	// Confirmed, if set, is called once Meta has confirmed a channel's token.
	Confirmed func(context.Context, id.Tenant, id.Channel) error

	db    *db.DB
	box   *secrets.Box
	graph *whatsapp.Client
	// webhookURL lacks only the channel's id.
	webhookURL string
}

// NewStore returns a Store for an API that the world reaches at publicURL.
func NewStore(database *db.DB, box *secrets.Box, graph *whatsapp.Client, publicURL string) *Store {
	return &Store{db: database, box: box, graph: graph, webhookURL: strings.TrimRight(publicURL, "/") + "/webhooks/whatsapp/"}
}

const (
	sqlSelect = `
SELECT c.id, c.tenant_id, t.revision, c.name, c.phone_number_id, c.waba_id, c.display_number, c.verified_name,
       c.secrets, c.agent_id, c.pix, c.copilot_agent_id, c.copilot_ahead, c.created_at, c.disconnected_at IS NOT NULL
FROM channels c JOIN tenants t ON t.id = c.tenant_id `
	sqlAny       = sqlSelect + `WHERE c.tenant_id = $1 AND c.id = $2`
	sqlConnected = sqlAny + ` AND c.disconnected_at IS NULL`
)

// Get reads a connected channel.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, channel id.Channel) (Channel, error) {
	r, err := s.connected(ctx, tenant, channel)
	if err != nil {
		return Channel{}, err
	}
	return r.Channel, nil
}

// List gives a tenant's connected channels, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Channel], error) {
	return db.Listing[Channel, id.Channel]{
		SQL: sqlSelect + `WHERE c.tenant_id = $1 AND c.disconnected_at IS NULL AND ($2::uuid IS NULL OR c.id > $2) ORDER BY c.id LIMIT $3`,
		Scan: func(row pgx.CollectableRow) (Channel, error) {
			r, err := s.scan(row)
			return r.Channel, err
		},
		Key: func(c Channel) id.Channel { return c.ID },
	}.Read(ctx, s.db, tenant, page)
}

// Live reads a channel with its secrets, connected or not.
func (s *Store) Live(ctx context.Context, tenant id.Tenant, channel id.Channel) (*Live, error) {
	r, err := s.read(ctx, sqlAny, tenant, channel)
	if err != nil {
		return nil, err
	}
	return r.live(), r.sealed
}

// Route finds a connected channel of any tenant.
func (s *Store) Route(ctx context.Context, channel id.Channel) (*Live, error) {
	found, err := s.route(ctx, `c.id = $1`, channel)
	if len(found) == 0 {
		return nil, cmp.Or(err, errNotFound)
	}
	return found[0], nil
}

// RouteNumbers finds the connected channels, of any tenants, that have these numbers.
func (s *Store) RouteNumbers(ctx context.Context, phoneNumberIDs []string) ([]*Live, error) {
	return s.route(ctx, `c.phone_number_id = ANY ($1)`, phoneNumberIDs)
}

// RouteAccount finds the connected channels, of any tenants, in a WhatsApp Business Account.
func (s *Store) RouteAccount(ctx context.Context, wabaID string) ([]*Live, error) {
	return s.route(ctx, `c.waba_id = $1`, wabaID)
}

func (s *Store) route(ctx context.Context, where string, value any) ([]*Live, error) {
	rows, _ := s.db.AcrossTenants().Query(ctx, sqlSelect+`WHERE c.disconnected_at IS NULL AND `+where, value)
	records, err := pgx.CollectRows(rows, s.scan)
	var found []*Live
	for _, r := range records {
		if err = cmp.Or(err, r.sealed); r.sealed == nil {
			found = append(found, r.live())
		}
	}
	return found, err
}

func (s *Store) connected(ctx context.Context, tenant id.Tenant, channel id.Channel) (*record, error) {
	return s.read(ctx, sqlConnected, tenant, channel)
}

func (s *Store) read(ctx context.Context, sql string, tenant id.Tenant, channel id.Channel) (r *record, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		r, err = s.one(ctx, tx, sql, tenant, channel)
		return err
	})
	return r, err
}

func (s *Store) one(ctx context.Context, tx pgx.Tx, sql string, args ...any) (*record, error) {
	return db.One(ctx, tx, errNotFound, s.scan, sql, args...)
}

func (s *Store) scan(row pgx.CollectableRow) (*record, error) {
	r := new(record)
	var sealed []byte
	err := row.Scan(&r.ID, &r.tenant, &r.revision, &r.Name, &r.PhoneNumberID, &r.WABAID, &r.DisplayNumber, &r.VerifiedName,
		&sealed, &r.AgentID, &r.Pix, &r.CopilotAgentID, &r.CopilotAhead, &r.CreatedAt, &r.disconnected)
	if r.WebhookURL = s.webhookURL + r.ID.String(); err != nil || r.disconnected {
		return r, err
	}
	opened, err := s.box.Open(sealed, r.sealedAs())
	if err != nil {
		r.sealed, r.Warnings = fmt.Errorf("%w (%s): %w", ErrSealed, r.ID, err), []string{sealedAdvice}
		return r, nil
	}
	return r, json.Unmarshal(opened, &r.credentials)
}

// sealedAs ties sealed secrets to their row.
func (r *record) sealedAs() string { return "channel " + r.tenant.String() + " " + r.PhoneNumberID }

// arguments are those that sqlConnect and sqlUpdate share.
func (s *Store) arguments(r *record) []any {
	plain, _ := json.Marshal(r.credentials) //nolint:gosec // three strings, sealed at once
	return []any{r.tenant, r.ID, r.Name, r.WABAID, r.DisplayNumber, r.VerifiedName, s.box.Seal(plain, r.sealedAs()), r.AgentID, r.Pix, r.CopilotAgentID, r.CopilotAhead}
}
