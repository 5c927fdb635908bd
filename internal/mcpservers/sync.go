package mcpservers

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// Synced is a server after a sync, and what the sync changed.
type Synced struct {
	Server
	Changes ToolChanges `json:"changes"`
}

// ToolChanges names the tools that differ from those of the last sync.
type ToolChanges struct {
	Added   []string       `json:"added"`
	Removed []string       `json:"removed"`
	Changed []string       `json:"changed"`
	Agents  []TouchedAgent `json:"agents" doc:"The agents that are bound to any of these tools."`
}

// TouchedAgent is an agent, and those of its tools that are concerned.
type TouchedAgent struct {
	ID    id.Agent `json:"id"`
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
}

// Sync lists the server's tools again and stores them. It is the only way for a
// changed definition to reach a model. A failure leaves the stored tools alone.
func (s *Store) Sync(ctx context.Context, tenant id.Tenant, server id.Server) (synced Synced, _ error) {
	found, r, err := s.read(ctx, tenant, server)
	if err != nil {
		return Synced{}, err
	}
	r.Era = "" // the server may have been replaced by one that speaks another
	listed, err := s.listStored(ctx, r, found.Accounts)
	if err != nil {
		return Synced{}, r.cannotList(err)
	}
	err = s.change(ctx, tenant, server, func(tx pgx.Tx, before Server, _ *record) error {
		if err := storeTools(ctx, tx, r, listed); err != nil {
			return err
		}
		if synced.Server, _, err = selectServer(ctx, tx, tenant, server); err != nil {
			return err
		}
		synced.Changes = compare(before.Tools, synced.Tools)
		return synced.Changes.findAgents(ctx, tx, tenant, server)
	})
	return synced, err
}

const sqlStoreTools = `
UPDATE mcp_servers SET tools = $3::text::json, tool_count = $4, synced_at = now() WHERE tenant_id = $1 AND id = $2`

func storeTools(ctx context.Context, tx pgx.Tx, r *record, listed *listing) error {
	if _, err := tx.Exec(ctx, sqlStoreTools, r.tenant, r.ID, db.JSON{Value: listed.tools}, len(listed.tools)); err != nil {
		return fmt.Errorf("store tools: %w", err)
	}
	return storeCheck(ctx, tx, r, listed.era, nil)
}

func compare(before, after []Tool) ToolChanges {
	changes := ToolChanges{Added: []string{}, Removed: []string{}, Changed: []string{}}
	was, is := ByName(before), ByName(after)
	for name, tool := range is {
		if old := was[name]; old == nil {
			changes.Added = append(changes.Added, name)
		} else if old.Problem != tool.Problem || !bytes.Equal(old.definition(), tool.definition()) {
			changes.Changed = append(changes.Changed, name)
		}
	}
	for name := range was {
		if is[name] == nil {
			changes.Removed = append(changes.Removed, name)
		}
	}
	slices.Sort(changes.Added)
	slices.Sort(changes.Removed)
	slices.Sort(changes.Changed)
	return changes
}

// definition sorts the keys, which some servers write in a new order each time.
func (t *Tool) definition() []byte {
	encoded, _ := json.Marshal(t.Tool, lenient, jsontext.ReorderRawObjects(true)) // it was just decoded with the same options
	return encoded
}

const sqlAgentsUsing = `
SELECT a.id, a.name, array_agg(b.name ORDER BY b.name)
FROM bound_tools b JOIN agents a ON a.tenant_id = $1 AND a.id = b.agent_id
WHERE b.tenant_id = $1 AND b.server_id = $2
GROUP BY a.id, a.name ORDER BY a.name, a.id`

func (c *ToolChanges) names() []string { return slices.Concat(c.Added, c.Removed, c.Changed) }

func (c *ToolChanges) findAgents(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) error {
	agents, err := agentsUsing(ctx, tx, tenant, server)
	names := c.names()
	slices.Sort(names)
	for i := range agents {
		agents[i].Tools = slices.DeleteFunc(agents[i].Tools, func(name string) bool {
			_, found := slices.BinarySearch(names, name)
			return !found
		})
	}
	c.Agents = slices.DeleteFunc(agents, func(agent TouchedAgent) bool { return len(agent.Tools) == 0 })
	return err
}

func agentsUsing(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) ([]TouchedAgent, error) {
	rows, _ := tx.Query(ctx, sqlAgentsUsing, tenant, server)
	agents, err := pgx.CollectRows(rows, pgx.RowToStructByPos[TouchedAgent])
	if err != nil {
		return nil, fmt.Errorf("find the server's agents: %w", err)
	}
	return agents, nil
}
