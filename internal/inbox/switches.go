package inbox

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
)

// Switch is something of the agent's that can be turned on or off in one conversation.
type Switch struct {
	Name   string `json:"name" doc:"An MCP server's id, or the name of a group of built-in tools."`
	Kind   string `json:"kind" enum:"server,group"`
	Label  string `json:"label"`
	On     bool   `json:"on"`
	Pinned bool   `json:"pinned" doc:"It was set in this conversation, and so does not follow its default."`
}

// Detail is a conversation as it is shown when open.
type Detail struct {
	Summary
	Switches []Switch `json:"switches" doc:"The enabled servers of the channel's agent, its Copilot and their sub-agents. Then every group of built-in tools, on by default if one of those agents has it."`
}

const sqlSwitches = `
WITH RECURSIVE team (id) AS (
    SELECT unnest(ARRAY[agent_id, copilot_agent_id]) FROM channels WHERE tenant_id = $1 AND id = $2
    UNION SELECT s.sub_agent_id FROM team JOIN sub_agents s ON s.tenant_id = $1 AND s.agent_id = team.id)
SELECT id::text, 'server' AS kind, name, true, false FROM mcp_servers
WHERE tenant_id = $1 AND enabled AND id IN (SELECT server_id FROM bound_tools JOIN team ON team.id = agent_id WHERE tenant_id = $1)
UNION ALL
SELECT g, 'group', g, EXISTS (SELECT FROM agents JOIN team USING (id) WHERE tenant_id = $1 AND g = ANY (toolkit)), false FROM unnest($3::text[]) g
ORDER BY kind DESC, name, id`

// Detail reads a conversation with its switches.
func (s *Store) Detail(ctx context.Context, ref Ref) (detail Detail, err error) {
	if detail.Summary, err = s.Get(ctx, ref); err != nil {
		return detail, err
	}
	err = s.db.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlSwitches, ref.Tenant, detail.ChannelID, s.ToolGroups)
		detail.Switches, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Switch])
		return err
	})
	pinned := pins(detail.switches)
	for i, found := range detail.Switches {
		if on, ok := pinned[found.Name]; ok {
			detail.Switches[i].On, detail.Switches[i].Pinned = on, true
		}
	}
	return detail, err
}

// Pin turns one switch on or off in a conversation. With nil it follows its default again.
func (s *Store) Pin(ctx context.Context, ref Ref, name string, on *bool) error {
	if on != nil {
		detail, err := s.Detail(ctx, ref)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(detail.Switches, func(s Switch) bool { return s.Name == name }) {
			return fault.NotFound("switch")
		}
	}
	return s.Apply(ctx, ref, func(c *Change) error {
		pinned := pins(c.Switches)
		if delete(pinned, name); on != nil {
			pinned[name] = *on
		}
		if c.Switches = ""; len(pinned) == 0 {
			return nil
		}
		// The keys come sorted, so conversations with the same pins share one loaded agent.
		canonical, err := json.Marshal(pinned)
		c.Switches = string(canonical)
		return err
	})
}

func pins(switches string) map[string]bool {
	pinned := map[string]bool{}
	_ = json.Unmarshal([]byte(switches), &pinned) // Pin wrote it, or it is empty
	return pinned
}
