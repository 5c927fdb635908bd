package versions

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/id"
)

// contextLines is how many unchanged lines stand on each side of a change.
const contextLines = 3

// Comparison is how one state of an agent differs from another.
type Comparison struct {
	Instructions []Hunk            `json:"instructions" nullable:"false" doc:"Each run of changed lines, with three unchanged ones around it."`
	Settings     []Change          `json:"settings" nullable:"false"`
	Tools        []ToolChange      `json:"tools" nullable:"false" doc:"Bindings and sub-agents."`
	Reordered    bool              `json:"reordered,omitzero" doc:"The tools that both have are offered in another order."`
	Names        map[string]string `json:"names" doc:"The names of the providers, servers, accounts and agents whose ids appear, unless they are gone."`
}

// Hunk is a part of the instructions.
type Hunk struct {
	FromLine int    `json:"from_line" doc:"Where it starts in the earlier text, from 1."`
	Lines    []Line `json:"lines" nullable:"false"`
}

// Line is one line of a Hunk.
type Line struct {
	Change string `json:"change" enum:"same,added,removed"`
	Text   string `json:"text"`
}

// Change is a setting with two values. One that was not set is left out.
type Change struct {
	Field string          `json:"field"`
	From  json.RawMessage `json:"from,omitzero"`
	To    json.RawMessage `json:"to,omitzero"`
}

// ToolChange is a tool that differs.
type ToolChange struct {
	Change     string    `json:"change" enum:"added,removed,changed"`
	Name       string    `json:"name"`
	ServerID   id.Server `json:"server_id,omitzero"`
	SubAgentID id.Agent  `json:"sub_agent_id,omitzero"`
	Settings   []Change  `json:"settings" nullable:"false"`
}

const sqlNames = `
SELECT id::text, name FROM (
    SELECT tenant_id, id, name FROM providers UNION ALL SELECT tenant_id, id, name FROM mcp_servers
    UNION ALL SELECT tenant_id, id, name FROM mcp_accounts UNION ALL SELECT tenant_id, id, name FROM agents) named
WHERE tenant_id = $1`

// Compare tells what changes between two of a version's number, "live" and "draft".
func (s *Store) Compare(ctx context.Context, tenant id.Tenant, agent id.Agent, from, to string) (Comparison, error) {
	before, err := s.find(ctx, tenant, agent, from)
	if err != nil {
		return Comparison{}, err
	}
	after, err := s.find(ctx, tenant, agent, to)
	if err != nil {
		return Comparison{}, err
	}
	c := compare(before, after)
	mentioned := string(recode[json.RawMessage]([]any{c.Settings, c.Tools}))
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		var object, name string
		rows, _ := tx.Query(ctx, sqlNames, tenant)
		_, err := pgx.ForEachRow(rows, []any{&object, &name}, func() error {
			if strings.Contains(mentioned, object) {
				c.Names[object] = name
			}
			return nil
		})
		return err
	})
	return c, err
}

func (s *Store) find(ctx context.Context, tenant id.Tenant, agent id.Agent, which string) (agents.Config, error) {
	if number, err := strconv.Atoi(which); err == nil {
		return s.Agents.Version(ctx, tenant, agent, number)
	}
	d, live, err := s.draft(ctx, tenant, agent)
	if which == "draft" {
		return d.Agent, err
	}
	return live, err
}

func compare(from, to agents.Config) Comparison {
	c := Comparison{Instructions: diffLines(from.Instructions, to.Instructions), Names: map[string]string{},
		Settings: changes(settingsOf(from), settingsOf(to), "instructions", "tools", "sub_agents")}
	oldOrder, old := toolsOf(from)
	order, now := toolsOf(to)
	for _, key := range slices.Concat(order, slices.DeleteFunc(slices.Clone(oldOrder), func(key toolKey) bool { return now[key] != nil })) {
		tool := ToolChange{"changed", key.name, key.server, key.agent, changes(old[key], now[key], "name", "server_id", "agent_id", "problem")}
		switch {
		case old[key] == nil:
			tool.Change = "added"
		case now[key] == nil:
			tool.Change = "removed"
		case len(tool.Settings) == 0:
			continue
		}
		c.Tools = append(c.Tools, tool)
	}
	unshared := func(key toolKey) bool { return old[key] == nil || now[key] == nil }
	c.Reordered = !slices.Equal(slices.DeleteFunc(oldOrder, unshared), slices.DeleteFunc(order, unshared))
	return c
}

func changes(from, to settings, except ...string) (found []Change) {
	given := func(value json.RawMessage) json.RawMessage {
		if string(value) == "null" || string(value) == `""` {
			return nil
		}
		return value
	}
	for _, name := range from.unlike(to).with(to.unlike(from)).names() {
		if !slices.Contains(except, name) {
			found = append(found, Change{name, given(from[name]), given(to[name])})
		}
	}
	return found
}

type toolKey struct {
	name   string
	server id.Server
	agent  id.Agent
}

func toolsOf(c agents.Config) (order []toolKey, tools map[toolKey]settings) {
	tools = map[toolKey]settings{}
	add := func(key toolKey, tool any) { order, tools[key] = append(order, key), recode[settings](tool) }
	for _, sub := range c.SubAgents {
		add(toolKey{name: sub.Name, agent: sub.AgentID}, sub)
	}
	for _, binding := range c.Tools {
		add(toolKey{name: binding.Name, server: binding.ServerID}, binding)
	}
	return order, tools
}

func diffLines(from, to string) (hunks []Hunk) {
	// Ending both alike keeps a line that gains a successor from counting as changed.
	end := func(text string) string {
		if text == "" {
			return ""
		}
		return text + "\n"
	}
	from, to = end(from), end(to)
	diff, _ := udiff.ToUnifiedDiff("", "", from, udiff.Lines(from, to), contextLines) // the edits are of this very text
	kinds := map[udiff.OpKind]string{udiff.Equal: "same", udiff.Insert: "added", udiff.Delete: "removed"}
	for _, found := range diff.Hunks {
		hunk := Hunk{FromLine: found.FromLine}
		for _, line := range found.Lines {
			hunk.Lines = append(hunk.Lines, Line{kinds[line.Kind], strings.TrimSuffix(line.Content, "\n")})
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}
