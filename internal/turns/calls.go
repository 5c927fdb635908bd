package turns

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
)

// The journal has no index by server, which every call would pay for. So recent calls
// are looked for in the last messages of the most recently active conversations.
const (
	recentConversations = 500
	recentSeqs          = 50
	recentCalls         = 50
)

// ServerCall is a call that an agent made to an MCP server.
type ServerCall struct {
	At             time.Time       `json:"at"`
	Tool           string          `json:"tool"`
	Status         string          `json:"status" enum:"ok,failed,unknown" doc:"A call that is still running is unknown."`
	Millis         float64         `json:"duration_ms"`
	Error          string          `json:"error,omitzero" doc:"Why it failed, or the start of the tool's own refusal."`
	TurnID         id.Turn         `json:"turn_id"`
	ConversationID id.Conversation `json:"conversation_id"`
}

// Entries are searched as text, since PostgreSQL's operators refuse JSON that holds a NUL.
const sqlServerTurns = `
WITH active AS (
    SELECT c.* FROM unnest('{bot,waiting,human,resolved}'::text[]) AS kind, LATERAL (
        SELECT id, last_seq, last_message_at FROM conversations
        WHERE tenant_id = $1 AND status = kind AND last_message_at IS NOT NULL ORDER BY last_message_at DESC LIMIT $3) c
    ORDER BY last_message_at DESC LIMIT $3
), calling AS (
    SELECT j.turn_id, c.id FROM active c, LATERAL (
        SELECT DISTINCT turn_id FROM journal
        WHERE conversation_id = c.id AND seen_seq > c.last_seq - $4 AND strpos(entry::text, $2) > 0) j
    ORDER BY j.turn_id DESC LIMIT $5
)
SELECT c.id, c.turn_id, j.n, j.entry, j.detail
FROM calling c JOIN turns t ON t.id = c.turn_id
JOIN journal j ON j.conversation_id = c.id AND j.seen_seq >= t.first_seq AND j.turn_id = c.turn_id
ORDER BY j.n`

// Calls gives the newest calls to a server, the newest first.
func (t *Traces) Calls(ctx context.Context, tenant id.Tenant, server id.Server) (db.List[ServerCall], error) {
	byTurn := map[ServerCall][]agents.Entry{}
	err := t.DB.Run(ctx, db.Step{Tenant: tenant, Read: func(q *db.Queue) {
		clear(byTurn)
		q.Query(sqlServerTurns, func(row pgx.Rows) error {
			var (
				turn  ServerCall
				entry agents.Entry
			)
			err := row.Scan(&turn.ConversationID, &turn.TurnID, &entry.N, db.JSON{Value: &entry}, db.JSON{Value: &entry.Detail})
			byTurn[turn] = append(byTurn[turn], entry)
			return err
		}, tenant, `"server_id":"`+server.String(), recentConversations, recentSeqs, recentCalls)
	}})
	var calls []ServerCall
	for turn, entries := range byTurn {
		calls = appendCalls(calls, Steps(entries), server, turn)
	}
	slices.SortStableFunc(calls, func(a, b ServerCall) int { return b.At.Compare(a.At) })
	return db.List[ServerCall]{Items: calls[:min(len(calls), recentCalls)]}, err
}

func appendCalls(calls []ServerCall, steps []Step, server id.Server, like ServerCall) []ServerCall {
	for _, step := range steps {
		like.At = step.At.Add(time.Duration(step.Millis * float64(time.Millisecond)))
		for _, call := range step.Calls {
			if calls = appendCalls(calls, call.Steps, server, like); call.ServerID != server {
				continue
			}
			like.Tool, like.Status, like.Millis, like.Error = call.Tool, call.Status, call.Millis, call.Error
			if call.Status == "failed" && call.Error == "" {
				like.Error = plain.Clip(call.Result, 500)
			}
			calls = append(calls, like)
		}
	}
	return calls
}
