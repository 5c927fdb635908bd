package assistants

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/live"
)

// The states of a consent.
const (
	Pending = "pending"
	Running = "running"
	Done    = "done"
	Failed  = "failed"
	// Unknown was interrupted while it ran, and is not repeated.
	Unknown   = "unknown"
	Denied    = "denied"
	Withdrawn = "withdrawn"
	Expired   = "expired"
	// Void was pending when its key was revoked or expired.
	Void = "void"
)

// EventUpdated is published when a consent is opened or changes state. Only the live stream has it.
const EventUpdated = "consent.updated"

// Consent is an assistant's request to do something that may reach a customer, or that erases.
type Consent struct {
	ID             id.Consent      `json:"id"`
	KeyID          id.Key          `json:"key_id,omitzero" doc:"Left out once the key is revoked."`
	KeyName        string          `json:"key_name"`
	KeyMaker       string          `json:"key_maker,omitzero" doc:"The name of the user who made the key."`
	Tool           string          `json:"tool" enum:"send_message,assign_conversation,set_status,answer_question,erase_conversation,erase_contact"`
	Arguments      json.RawMessage `json:"arguments" doc:"Exactly what the tool will get."`
	Reason         string          `json:"reason" doc:"In the assistant's words."`
	Preview        Preview         `json:"preview"`
	ConversationID id.Conversation `json:"conversation_id,omitzero" doc:"Left out of an erasure."`
	Contact        inbox.Contact   `json:"contact" doc:"Only its id remains once it is erased."`
	State          string          `json:"state" enum:"pending,running,done,failed,unknown,denied,withdrawn,expired,void"`
	Detail         string          `json:"detail,omitzero" doc:"Why it was denied, or why it failed."`
	MessageIDs     []id.Message    `json:"message_ids,omitempty" doc:"What a send queued."`
	DecidedBy      string          `json:"decided_by,omitzero" doc:"Left out if it needed nobody's consent."`
	DecidedAt      time.Time       `json:"decided_at,omitzero"`
	ExpiresAt      time.Time       `json:"expires_at"`
	CreatedAt      time.Time       `json:"created_at"`

	tenant id.Tenant
}

// Preview is what the arguments meant when they were stored.
type Preview struct {
	ChannelID id.Channel         `json:"channel_id,omitzero"`
	Elements  []elements.Element `json:"elements,omitzero" doc:"What the customer would get: the message, or the notice of a status."`
	Status    inbox.Status       `json:"status,omitzero" enum:"bot,waiting,human,resolved" doc:"The kind of the status that would be set."`
	Assignee  string             `json:"assignee,omitzero"`
	Question  string             `json:"question,omitzero" doc:"The agent's question that would be answered."`
}

const (
	// sqlState holds from the moment that a consent lapses, before [Service.Tend] has stored that.
	sqlState = `CASE WHEN c.state <> 'pending' THEN c.state WHEN k.id IS NULL OR k.expires_at <= now() THEN 'void'
                     WHEN c.expires_at <= now() THEN 'expired' ELSE 'pending' END`
	sqlSelect = `
SELECT c.tenant_id, c.id, c.key_id, c.key_name, coalesce((SELECT name FROM users WHERE id = k.made_by), ''), c.tool, c.arguments::text, c.reason, c.preview,
       c.conversation_id, c.contact_id, coalesce(p.name, ''), coalesce(p.phone, ''), ` + sqlState + `,
       c.detail, c.message_ids, c.decided_by, c.decided_at, c.expires_at, c.created_at
FROM consents c
LEFT JOIN api_keys k ON k.id = c.key_id
LEFT JOIN contacts p ON p.tenant_id = c.tenant_id AND p.id = c.contact_id `
	sqlGet = sqlSelect + `WHERE c.tenant_id = $1 AND c.id = $2`
)

func scan(row pgx.CollectableRow) (c Consent, err error) {
	err = row.Scan(&c.tenant, &c.ID, &c.KeyID, &c.KeyName, &c.KeyMaker, &c.Tool, (*[]byte)(&c.Arguments), &c.Reason, db.JSON{Value: &c.Preview},
		&c.ConversationID, &c.Contact.ID, &c.Contact.Name, &c.Contact.Phone, &c.State,
		&c.Detail, &c.MessageIDs, &c.DecidedBy, db.Time(&c.DecidedAt), &c.ExpiresAt, &c.CreatedAt)
	return c, err
}

// Get reads one consent.
func (s *Service) Get(ctx context.Context, tenant id.Tenant, consent id.Consent) (Consent, error) {
	return db.Get(ctx, s.DB, tenant, fault.NotFound("consent"), scan, sqlGet, consent)
}

// List gives a tenant's pending consents, or all of them. The newest comes first.
func (s *Service) List(ctx context.Context, tenant id.Tenant, all bool, page db.Page) (db.List[Consent], error) {
	filter := `WHERE c.tenant_id = $1 AND c.id < $2`
	if !all {
		filter += ` AND c.state = 'pending' AND ` + sqlState + ` = 'pending'`
	}
	return db.Listing[Consent, id.Consent]{
		SQL:   sqlSelect + filter + ` ORDER BY c.id DESC LIMIT $3`,
		Start: id.Consent{0xff},
		Scan:  scan,
		Key:   func(c Consent) id.Consent { return c.ID },
	}.Read(ctx, s.DB, tenant, page)
}

// change reads a consent under its lock and lets fn queue what follows.
func (s *Service) change(ctx context.Context, tenant id.Tenant, consent id.Consent, fn func(*db.Queue, Consent) error) error {
	var found Consent
	return s.DB.Run(ctx, db.Step{Tenant: tenant, Lock: consent.Lock(), Read: func(q *db.Queue) {
		found = Consent{}
		q.Query(sqlGet, func(row pgx.Rows) (err error) {
			found, err = scan(row)
			return err
		}, tenant, consent)
	}, Write: func(q *db.Queue) error {
		if found.ID.IsZero() {
			return fault.NotFound("consent")
		}
		return fn(q, found)
	}})
}

// save stores a consent's state and what goes with it.
func save(q *db.Queue, c Consent) {
	q.Exec(`
UPDATE consents SET state = $3, detail = $4, message_ids = coalesce($5::uuid[], '{}'), decided_by = $6, decided_at = coalesce(decided_at, now())
WHERE tenant_id = $1 AND id = $2`, c.tenant, c.ID, c.State, db.Text(c.Detail), c.MessageIDs, c.DecidedBy)
	publish(q, c.tenant, c.ID, c.State)
}

func publish(q *db.Queue, tenant id.Tenant, consent id.Consent, state string) {
	live.Publish(q, tenant, EventUpdated, struct {
		ConsentID id.Consent `json:"consent_id"`
		State     string     `json:"state"`
	}{consent, state})
}

// Forget removes the consents of all tenants that are over 30 days old.
func (s *Service) Forget(ctx context.Context) error {
	_, err := s.DB.AcrossTenants().Exec(ctx, `DELETE FROM consents WHERE created_at < now() - interval '30 days'`)
	return err
}
