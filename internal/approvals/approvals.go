// Package approvals keeps what agents have put to people: calls that need leave, and
// questions. Nothing waits on one but its row, so a restart loses nothing.
package approvals

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// The states of an approval. An approved call is used once it has been announced.
const (
	Pending  = "pending"
	Approved = "approved"
	Used     = "used"
	Denied   = "denied"
	Answered = "answered"
	Expired  = "expired"
)

// EventUpdated is published when an approval is opened or changes state.
const EventUpdated = "approval.updated"

// Approval is a call that needs leave, or a question.
type Approval struct {
	ID             id.Approval     `json:"id"`
	ConversationID id.Conversation `json:"conversation_id"`
	TurnID         id.Turn         `json:"turn_id"`
	AgentID        id.Agent        `json:"agent_id"`
	Kind           string          `json:"kind" enum:"call,question"`
	Approver       string          `json:"approver" enum:"attendant,customer"`
	Text           string          `json:"text" doc:"The agent's reason for the call, or its question."`
	Options        []string        `json:"options,omitzero" doc:"Answers that the agent suggests."`
	ServerID       id.Server       `json:"server_id,omitzero"`
	Tool           string          `json:"tool,omitzero"`
	Arguments      json.RawMessage `json:"arguments,omitzero" doc:"Exactly what the tool will get."`
	State          string          `json:"state" enum:"pending,approved,used,denied,answered,expired" doc:"An approved call becomes used when it is made."`
	Answer         string          `json:"answer,omitzero"`
	DecidedBy      string          `json:"decided_by,omitzero"`
	DecidedAt      time.Time       `json:"decided_at,omitzero"`
	ExpiresAt      time.Time       `json:"expires_at"`
	CreatedAt      time.Time       `json:"created_at"`

	request agents.Request
}

const sqlSelect = `
SELECT id, conversation_id, turn_id, request, state, answer, decided_by, decided_at, expires_at, created_at FROM approvals WHERE tenant_id = $1 `

func scan(row pgx.CollectableRow) (a Approval, err error) {
	err = row.Scan(&a.ID, &a.ConversationID, &a.TurnID, db.JSON{Value: &a.request}, &a.State, &a.Answer, &a.DecidedBy,
		db.Time(&a.DecidedAt), &a.ExpiresAt, &a.CreatedAt)
	a.describe()
	return a, err
}

// New shows a request as a pending approval, for a caller that keeps it itself.
func New(request agents.Request) Approval {
	a := Approval{ID: request.ID, State: Pending, request: request}
	a.describe()
	return a
}

func (a *Approval) describe() {
	a.AgentID, a.Kind, a.Approver, a.Text, a.Options = a.request.Agent, "question", a.request.Approver, a.request.Text, a.request.Options
	if call := a.request.Call; call != nil {
		a.Kind, a.ServerID, a.Tool, a.Arguments = "call", call.Server, call.Tool, call.Arguments
	}
}

// read is a Need for one approval of the conversation. It is left zero if there is none.
func read(approval id.Approval, into *Approval) inbox.Need {
	return func(c *inbox.Change) {
		*into = Approval{}
		c.Query(sqlSelect+`AND id = $2 AND conversation_id = $3`, func(row pgx.Rows) (err error) {
			*into, err = scan(row)
			return err
		}, c.Tenant, approval, c.ID)
	}
}

// move changes an approval's state. by, unless empty, is who decided.
func move(c *inbox.Change, approval id.Approval, state, by, answer string) {
	c.Exec(`
UPDATE approvals SET state = $3, decided_by = coalesce(nullif($4, ''), decided_by), answer = coalesce(nullif($5, ''), answer),
                     decided_at = coalesce(decided_at, now())
WHERE tenant_id = $1 AND id = $2 AND state IN ('pending', 'approved')`, c.Tenant, approval, state, db.Text(by), db.Text(answer))
	emit(c, approval, state)
}

func emit(c *inbox.Change, approval id.Approval, state string) {
	c.Emit(EventUpdated, struct {
		inbox.About
		ApprovalID id.Approval `json:"approval_id"`
		State      string      `json:"state"`
	}{c.About(), approval, state})
}

// Service shows approvals to people and takes their decisions.
type Service struct {
	DB     *db.DB
	Inbox  *inbox.Store
	Agents *agents.Store
}

// Get reads one approval.
func (s *Service) Get(ctx context.Context, tenant id.Tenant, approval id.Approval) (Approval, error) {
	return db.Get(ctx, s.DB, tenant, fault.NotFound("approval"), scan, sqlSelect+`AND id = $2`, approval)
}

// List gives a conversation's approvals or, if that is zero, all the tenant's pending ones. The newest comes first.
func (s *Service) List(ctx context.Context, tenant id.Tenant, conversation id.Conversation, page db.Page) (db.List[Approval], error) {
	filter := `AND conversation_id = $4`
	if conversation.IsZero() {
		filter = `AND state = 'pending' AND $4::uuid IS NULL`
	}
	return db.Listing[Approval, id.Approval]{
		SQL:   sqlSelect + filter + ` AND id < $2 ORDER BY id DESC LIMIT $3`,
		Start: id.Approval{0xff},
		Scan:  scan,
		Key:   func(a Approval) id.Approval { return a.ID },
	}.Read(ctx, s.DB, tenant, page, conversation)
}
