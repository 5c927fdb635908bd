package mcpservers

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// Synced is a server after a sync, and what the sync changed.
type Synced struct {
	Server
	Changes ToolChanges `json:"changes"`
}

// ToolChanges names the tools that differ from those of the sync before.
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
func (s *Store) Sync(ctx context.Context, tenant id.Tenant, server id.Server) (Synced, error) {
	found, sealed, err := s.read(ctx, tenant, server)
	if err != nil {
		return Synced{}, err
	}
	r, err := s.open(tenant, found.Summary, sealed)
	if err != nil {
		return Synced{}, err
	}
	tools, err := s.mustList(ctx, &r)
	if err != nil {
		return Synced{}, err
	}

	var synced Synced
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		before, _, err := selectServer(ctx, tx, sqlLockServer, tenant, server)
		if err != nil {
			return err
		}
		if synced.Server, err = storeTools(ctx, tx, tenant, server, tools); err != nil {
			return err
		}
		changes := compare(before.Tools, synced.Tools)
		changes.Agents, err = touchedAgents(ctx, tx, tenant, server, slices.Concat(changes.Added, changes.Removed, changes.Changed))
		synced.Changes = changes
		return err
	})
	return synced, err
}

const sqlStoreTools = `
UPDATE mcp_servers SET tools = $3::text::json, tool_count = $4, synced_at = now()
WHERE tenant_id = $1 AND id = $2 RETURNING ` + serverColumns

func storeTools(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server, tools []Tool) (Server, error) {
	stored, _, err := selectServer(ctx, tx, sqlStoreTools, tenant, server, db.JSON{Value: tools}, len(tools))
	return stored, err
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

// touchedAgents returns the agents that use one of the named tools.
func touchedAgents(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server, names []string) ([]TouchedAgent, error) {
	agents, err := agentsUsing(ctx, tx, tenant, server)
	slices.Sort(names)
	for i := range agents {
		agents[i].Tools = slices.DeleteFunc(agents[i].Tools, func(name string) bool {
			_, found := slices.BinarySearch(names, name)
			return !found
		})
	}
	return slices.DeleteFunc(agents, func(agent TouchedAgent) bool { return len(agent.Tools) == 0 }), err
}

func agentsUsing(ctx context.Context, tx pgx.Tx, tenant id.Tenant, server id.Server) ([]TouchedAgent, error) {
	rows, _ := tx.Query(ctx, sqlAgentsUsing, tenant, server)
	agents, err := pgx.CollectRows(rows, pgx.RowToStructByPos[TouchedAgent])
	if err != nil {
		return nil, fmt.Errorf("find the server's agents: %w", err)
	}
	return agents, nil
}
