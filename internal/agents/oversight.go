package agents

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// The permissions of a binding.
const (
	Allow = "allow"
	Ask   = "ask"
	Deny  = "deny"
)

// The modes that set an agent's default permission.
const (
	FullAccess = "full_access"
	AskWrites  = "ask_writes"
	AskAlways  = "ask_always"
	ReadOnly   = "read_only"
)

// Who is asked.
const (
	Attendant = "attendant"
	Customer  = "customer"
)

const (
	maxSubAgents = 20
	// maxDepth is how many levels of sub-agents may stand under the agent that answers.
	maxDepth = 3
)

// Oversight is what an agent may do alone, and whom it turns to.
type Oversight struct {
	PermissionMode    string     `json:"permission_mode"`
	Approver          string     `json:"approver"`
	ApprovalTimeoutMS int        `json:"approval_timeout_ms"`
	AskColleague      bool       `json:"ask_colleague"`
	SubAgents         []SubAgent `json:"sub_agents"`
}

// OversightPatch changes the fields that are given.
type OversightPatch struct {
	PermissionMode    *string    `json:"permission_mode,omitzero" enum:"full_access,ask_writes,ask_always,read_only" doc:"The permission of bindings that name none. full_access by default; ask_writes asks before tools that are not read-only; read_only denies those."`
	Approver          *string    `json:"approver,omitzero" enum:"attendant,customer" doc:"Who is asked, unless the binding says. attendant by default."`
	ApprovalTimeoutMS *int       `json:"approval_timeout_ms,omitzero" minimum:"1000" maximum:"82800000" doc:"How long an approval or a question waits for its answer. 30 minutes by default."`
	AskColleague      *bool      `json:"ask_colleague,omitzero" doc:"Lets the agent put questions to the staff. Off by default."`
	SubAgents         []SubAgent `json:"sub_agents,omitzero" doc:"At most 20, and 3 levels deep. In an update they replace the stored ones."`
}

// SubAgent is another agent that this one can give a task to.
type SubAgent struct {
	AgentID     id.Agent `json:"agent_id"`
	Name        string   `json:"name" doc:"The tool's name, as the model sees it: up to 64 letters, digits, hyphens and underscores."`
	Description string   `json:"description" doc:"When the model should use it."`
}

func defaultOversight() Oversight {
	return Oversight{PermissionMode: FullAccess, Approver: Attendant, ApprovalTimeoutMS: 30 * 60_000, SubAgents: []SubAgent{}}
}

var toolName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (o *Oversight) apply(patch OversightPatch) error {
	setIfGiven(&o.PermissionMode, patch.PermissionMode)
	setIfGiven(&o.Approver, patch.Approver)
	setIfGiven(&o.ApprovalTimeoutMS, patch.ApprovalTimeoutMS)
	setIfGiven(&o.AskColleague, patch.AskColleague)
	if patch.SubAgents != nil {
		o.SubAgents = patch.SubAgents
	}
	if len(o.SubAgents) > maxSubAgents {
		return fault.Invalid("sub_agents", "%d sub-agents, limit %d", len(o.SubAgents), maxSubAgents)
	}
	for i, sub := range o.SubAgents {
		field := fmt.Sprintf("sub_agents[%d].", i)
		switch {
		case sub.AgentID.IsZero():
			return fault.Invalid(field+"agent_id", "is required")
		case !toolName.MatchString(sub.Name):
			return fault.Invalid(field+"name", "must be 1 to 64 letters, digits, hyphens or underscores, with no accents")
		case slices.ContainsFunc(o.SubAgents[:i], func(other SubAgent) bool { return other.Name == sub.Name }):
			return fault.Invalid(field+"name", "another sub-agent has this name")
		case utf8.RuneCountInString(sub.Description) > 2000:
			return fault.Invalid(field+"description", "limit 2000 characters")
		}
	}
	return nil
}

// Permission gives what applies to a binding whose tool is, or is not, read-only.
func (o Oversight) Permission(binding Binding, readOnly bool) string {
	byMode := Allow
	switch {
	case o.PermissionMode == AskAlways, o.PermissionMode == AskWrites && !readOnly:
		byMode = Ask
	case o.PermissionMode == ReadOnly && !readOnly:
		byMode = Deny
	}
	return cmp.Or(binding.Permission, byMode)
}

// sqlChain measures the longest chain of delegations through an agent, and finds a cycle.
// UNION keeps one row per agent and level, so the work is linear.
const sqlChain = `
WITH RECURSIVE below (id, depth) AS (
    SELECT $2::uuid, 0
    UNION SELECT s.sub_agent_id, depth + 1 FROM below JOIN sub_agents s ON s.tenant_id = $1 AND s.agent_id = below.id WHERE depth <= $3
), above (id, depth) AS (
    SELECT $2::uuid, 0
    UNION SELECT s.agent_id, depth + 1 FROM above JOIN sub_agents s ON s.tenant_id = $1 AND s.sub_agent_id = above.id WHERE depth <= $3
)
SELECT (SELECT max(depth) FROM below) + (SELECT max(depth) FROM above), EXISTS (SELECT FROM below WHERE id = $2 AND depth > 0)`

// writeSubAgents indexes an agent's sub-agents. Saving the agent has locked the
// tenant's revision, so no other change can close a cycle meanwhile.
func writeSubAgents(ctx context.Context, tx pgx.Tx, tenant id.Tenant, c Config) error {
	subs := make([]id.Agent, len(c.SubAgents))
	for i, sub := range c.SubAgents {
		subs[i] = sub.AgentID
	}
	var (
		batch  pgx.Batch
		levels int
		cycle  bool
	)
	batch.Queue(`DELETE FROM sub_agents WHERE tenant_id = $1 AND agent_id = $2`, tenant, c.ID)
	batch.Queue(`INSERT INTO sub_agents (tenant_id, agent_id, sub_agent_id) SELECT $1, $2, unnest($3::uuid[]) ON CONFLICT DO NOTHING`, tenant, c.ID, subs)
	batch.Queue(sqlChain, tenant, c.ID, maxDepth).QueryRow(func(row pgx.Row) error { return row.Scan(&levels, &cycle) })
	switch err := tx.SendBatch(ctx, &batch).Close(); {
	case err != nil:
		return err
	case cycle:
		return fault.Invalid("sub_agents", "the agent would delegate to itself, directly or through others")
	case levels > maxDepth:
		return fault.Invalid("sub_agents", "delegation would go more than %d levels deep", maxDepth)
	}
	return nil
}

// AlwaysAllow lets an agent call one of its tools without asking. A tool that is no
// longer bound, or has since been denied, is left as it is.
func (s *Store) AlwaysAllow(ctx context.Context, tenant id.Tenant, agent id.Agent, server id.Server, name string) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		c, err := scanConfig(tx.QueryRow(ctx, sqlLockAgent, tenant, agent))
		if err != nil {
			return err
		}
		if builtin := (Binding{Name: name}); server.IsZero() && !slices.ContainsFunc(c.Tools, builtin.sameTool) {
			c.Tools = append(c.Tools, builtin)
		}
		for i, binding := range c.Tools {
			if binding.ServerID == server && binding.Name == name && binding.Permission != Deny && (binding.Permission == Ask || c.PermissionMode != ReadOnly) {
				c.Tools[i].Permission = Allow
			}
		}
		_, err = writeConfig(ctx, tx, sqlUpdateAgent, tenant, c)
		return err
	})
}
