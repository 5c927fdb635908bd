package turns

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/reports"
)

// Turn is one answer of an agent, or one attempt at it.
type Turn struct {
	ID             id.Turn         `json:"id"`
	ConversationID id.Conversation `json:"conversation_id"`
	AgentID        id.Agent        `json:"agent_id"`
	AgentVersion   int             `json:"agent_version,omitzero" doc:"The version that it began with, and kept."`
	Draft          bool            `json:"draft,omitzero" doc:"A simulation or a test ran that version with unpublished changes."`
	Mode           string          `json:"mode" enum:"live,copilot,simulation"`
	Outcome        string          `json:"outcome" enum:"running,answered,failed,interrupted"`
	Reason         string          `json:"reason,omitzero" doc:"Why it failed."`
	ReasonDetail   string          `json:"reason_detail,omitzero"`
	InputTokens    int             `json:"input_tokens"`
	CachedTokens   int             `json:"cached_tokens" doc:"Those of the input tokens that came from the provider's cache."`
	OutputTokens   int             `json:"output_tokens"`
	StartedAt      time.Time       `json:"started_at"`
	EndedAt        time.Time       `json:"ended_at,omitzero"`
}

// Trace explains a turn.
type Trace struct {
	Turn
	Expired  bool             `json:"expired,omitzero" doc:"It is older than the tenant keeps traces, and has no steps, prompt or cost."`
	Cost     *reports.Amounts `json:"cost" nullable:"true" doc:"Of all its steps, by currency. Null if a price is missing."`
	Prompt   *Prompt          `json:"prompt,omitzero" doc:"The turn's last request to the model. Each earlier one was a part of it."`
	Steps    []Step           `json:"steps" nullable:"false"`
	Messages []*inbox.Message `json:"messages" nullable:"false" doc:"What it sent, with each message's delivery state."`
}

// Prompt is a request to the model. Its messages are rebuilt from the conversation,
// so they show later edits and deletions.
type Prompt struct {
	Instructions string           `json:"instructions"`
	Tools        []models.Tool    `json:"tools" nullable:"false"`
	Messages     []models.Message `json:"messages" nullable:"false"`
}

// Traces reads turns.
type Traces struct {
	DB    *db.DB
	Inbox *inbox.Store
}

const sqlTurns = `
SELECT id, conversation_id, agent_id, agent_version, mode, outcome, reason, reason_detail, input_tokens, cached_tokens, output_tokens, started_at, ended_at
FROM turns WHERE tenant_id = $1 `

func scanTurn(row pgx.CollectableRow) (t Turn, err error) {
	err = row.Scan(&t.ID, &t.ConversationID, &t.AgentID, &t.AgentVersion, &t.Mode, &t.Outcome, &t.Reason, &t.ReasonDetail,
		&t.InputTokens, &t.CachedTokens, &t.OutputTokens, &t.StartedAt, db.Time(&t.EndedAt))
	return t, err
}

// List gives a conversation's turns, the newest first.
func (t *Traces) List(ctx context.Context, ref inbox.Ref, page db.Page) (list db.List[Turn], err error) {
	before := time.Now().AddDate(100, 0, 0)
	if err := page.After(&before); err != nil {
		return list, err
	}
	if _, err := t.Inbox.Get(ctx, ref); err != nil {
		return list, err
	}
	err = t.DB.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlTurns+`AND conversation_id = $2 AND started_at < $3 ORDER BY started_at DESC LIMIT $4`, ref.Tenant, ref.ID, before, page.Fetch())
		found, err := pgx.CollectRows(rows, scanTurn)
		list = db.NewList(found, page, func(turn Turn) time.Time { return turn.StartedAt })
		return err
	})
	return list, err
}

const sqlSpan = `
SELECT t.first_seq, coalesce(t.last_seq, t.first_seq + $2), (t.started_at <= c.expired_until) IS TRUE
FROM turns t JOIN conversations c ON c.id = t.conversation_id AND c.tenant_id = t.tenant_id WHERE t.id = $1`

// Get gives a turn's trace.
func (t *Traces) Get(ctx context.Context, tenant id.Tenant, turn id.Turn) (Trace, error) {
	trace := Trace{Messages: []*inbox.Message{}}
	var (
		entries    []agents.Entry
		began, end int
	)
	err := t.DB.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		rows, _ := tx.Query(ctx, sqlTurns+`AND id = $2`, tenant, turn)
		if trace.Turn, err = pgx.CollectExactlyOneRow(rows, scanTurn); err != nil {
			return err
		}
		if err := tx.QueryRow(ctx, sqlSpan, turn, maxMessages).Scan(&began, &end, &trace.Expired); err != nil {
			return err
		}
		rows, _ = tx.Query(ctx, `
SELECT n, seen_seq, entry, detail FROM journal WHERE conversation_id = $1 AND seen_seq BETWEEN $2 AND $3 AND turn_id = $4 ORDER BY n`,
			trace.ConversationID, began, end, turn)
		entries, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (entry agents.Entry, err error) {
			err = row.Scan(&entry.N, &entry.Seen, db.JSON{Value: &entry}, db.JSON{Value: &entry.Detail})
			return entry, err
		})
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return trace, fault.NotFound("turn")
	} else if err != nil {
		return trace, err
	}
	prices, err := reports.NewStore(t.DB).Prices(ctx, tenant)
	if err != nil {
		return trace, err
	}
	if trace.Steps = Steps(entries); !trace.Expired {
		trace.Price(prices)
	}
	return trace, t.readContext(ctx, inbox.Ref{Tenant: tenant, ID: trace.ConversationID}, &trace, entries, began, end)
}

// readContext fills in what the turn sent and rebuilds its last prompt.
func (t *Traces) readContext(ctx context.Context, ref inbox.Ref, trace *Trace, entries []agents.Entry, began, end int) error {
	var last agents.Entry
	for _, entry := range entries {
		if entry.Model != nil && entry.Detail.Prompt != nil && entry.Under == (agents.Place{}) {
			last = entry
		}
	}
	var (
		window history
		during []*inbox.Message
		prompt Prompt
	)
	err := t.DB.Run(ctx, db.Step{Tenant: ref.Tenant, Read: func(q *db.Queue) {
		inbox.ReadMessages(q, ref, began, end, &during)
		if last.Model != nil {
			window.read(q, ref, trace.ID, began, last.Detail.Prompt.Since, last.Seen)
			q.Query(`SELECT instructions, tools FROM prompts WHERE tenant_id = $1 AND digest = $2`, func(row pgx.Rows) error {
				return row.Scan(&prompt.Instructions, db.JSON{Value: &prompt.Tools})
			}, ref.Tenant, last.Detail.Prompt.Digest)
		}
	}})
	for _, m := range during {
		if m.Turn == trace.ID {
			trace.Messages = append(trace.Messages, m)
		}
	}
	if last.Model != nil {
		before := slices.DeleteFunc(window.journal(trace.ID), func(entry agents.Entry) bool {
			order := slices.Compare(entry.Turn[:], trace.ID[:])
			return order > 0 || order == 0 && entry.N >= last.N
		})
		if last.Detail.Prompt.Task != "" { // it stood in the place of a message that came later
			window.messages = slices.DeleteFunc(window.messages, func(m *inbox.Message) bool { return m.Seq == last.Seen })
		}
		window.attached = last.Detail.Prompt.Attached
		prompt.Messages = last.Detail.Prompt.History(window.transcript(), before)
		trace.Prompt = &prompt
	}
	return err
}
