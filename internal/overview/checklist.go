// Package overview sums up how tenants are doing: a new one's first steps, and for the
// operator, who is in trouble. It only reads.
package overview

import (
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/reports"
)

// Service reads overviews.
type Service struct {
	DB      *db.DB
	Reports *reports.Store
}

// Checklist is the way to a first answered message.
type Checklist struct {
	Model     bool `json:"model" doc:"There is a model provider."`
	MCPServer bool `json:"mcp_server"`
	Agent     bool `json:"agent"`
	Tried     bool `json:"tried" doc:"An agent has answered in the simulator."`
	Number    bool `json:"number" doc:"A WhatsApp number is connected."`
	Answered  bool `json:"answered" doc:"An agent has answered a real customer."`
}

const sqlChecklist = `
SELECT EXISTS (SELECT FROM providers WHERE tenant_id = $1),
       EXISTS (SELECT FROM mcp_servers WHERE tenant_id = $1),
       EXISTS (SELECT FROM agents WHERE tenant_id = $1),
       EXISTS (SELECT FROM simulator_tried WHERE tenant_id = $1),
       EXISTS (SELECT FROM channels WHERE tenant_id = $1 AND disconnected_at IS NULL),
       EXISTS (SELECT FROM conversations c JOIN turns t ON t.conversation_id = c.id AND t.mode = 'live' AND t.outcome = 'answered'
               WHERE c.tenant_id = $1 AND c.last_message_at IS NOT NULL)`

// Checklist tells how far a tenant has come.
func (s *Service) Checklist(ctx context.Context, tenant id.Tenant) (c Checklist, err error) {
	err = s.DB.Run(ctx, db.Step{Tenant: tenant, Read: func(q *db.Queue) {
		q.Query(sqlChecklist, func(row pgx.Rows) error {
			return row.Scan(&c.Model, &c.MCPServer, &c.Agent, &c.Tried, &c.Number, &c.Answered)
		}, tenant)
	}})
	return c, err
}
