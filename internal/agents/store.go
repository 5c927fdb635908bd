package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/toolkit"
)

// Store keeps every tenant's agents.
type Store struct {
	// Toolkit is the built-in tools that agents may have. It is set once, before the Store is used.
	Toolkit toolkit.Groups

	db      *db.DB
	servers *mcpservers.Store
}

// NewStore returns a Store that checks bindings against the tools in servers.
func NewStore(database *db.DB, servers *mcpservers.Store) *Store {
	return &Store{db: database, servers: servers}
}

const (
	configColumns = `id, name, instructions, provider_id, model, fallback_provider_id, fallback_model, temperature,
	reasoning_effort, burst_window_ms, max_steps, timeout_ms, history_chars, tools, oversight, follow_ups, toolkit, version, pack, created_at`

	sqlSelectAgent = `SELECT ` + configColumns + ` FROM agents WHERE tenant_id = $1 AND id = $2`
	sqlLockAgent   = sqlSelectAgent + ` FOR NO KEY UPDATE`
)

func scanConfig(row pgx.Row) (Config, error) {
	var (
		c        Config
		fallback Fallback
	)
	err := row.Scan(&c.ID, &c.Name, &c.Instructions, &c.ProviderID, &c.Model, &fallback.ProviderID, &fallback.Model, &c.Temperature,
		&c.ReasoningEffort, &c.BurstWindowMS, &c.MaxSteps, &c.TimeoutMS, &c.HistoryChars, db.JSON{Value: &c.Tools}, db.JSON{Value: &c.Oversight}, db.JSON{Value: &c.FollowUps}, &c.Toolkit, &c.Version, &c.Pack, &c.CreatedAt)
	if errors.Is(err, pgx.ErrNoRows) {
		return Config{}, fault.NotFound("agent")
	}
	if err != nil {
		return Config{}, fmt.Errorf("query agent: %w", err)
	}
	if !fallback.ProviderID.IsZero() {
		c.Fallback = &fallback
	}
	return c, nil
}

// Get returns an agent as it is stored. It does not look for broken bindings.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, agent id.Agent) (c Config, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		c, err = scanConfig(tx.QueryRow(ctx, sqlSelectAgent, tenant, agent))
		return err
	})
	return c, err
}

// Inspect is Get with the Problem of each broken binding.
func (s *Store) Inspect(ctx context.Context, tenant id.Tenant, agent id.Agent) (Config, error) {
	c, err := s.Get(ctx, tenant, agent)
	if err != nil {
		return Config{}, err
	}
	return c, s.Flag(ctx, tenant, c.Tools)
}

// Flag sets the Problem of each binding that is broken.
func (s *Store) Flag(ctx context.Context, tenant id.Tenant, bindings []Binding) error {
	return s.checker(tenant).flag(ctx, bindings)
}

const sqlListAgents = `
SELECT ` + configColumns + ` FROM agents
WHERE tenant_id = $1 AND ($2::uuid IS NULL OR id > $2) ORDER BY id LIMIT $3`

// List returns the tenant's agents as Inspect does, oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Config], error) {
	list, err := db.Listing[Config, id.Agent]{
		SQL:  sqlListAgents,
		Scan: func(row pgx.CollectableRow) (Config, error) { return scanConfig(row) },
		Key:  func(c Config) id.Agent { return c.ID },
	}.Read(ctx, s.db, tenant, page)
	if err != nil {
		return list, err
	}
	checker := s.checker(tenant)
	for _, c := range list.Items {
		if err := checker.flag(ctx, c.Tools); err != nil {
			return db.List[Config]{}, err
		}
	}
	return list, nil
}

const (
	sqlInsertAgent = `
INSERT INTO agents (tenant_id, id, name, instructions, provider_id, model, fallback_provider_id, fallback_model,
	temperature, reasoning_effort, burst_window_ms, max_steps, timeout_ms, history_chars, tools, oversight, follow_ups, toolkit, pack)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15::text::json, $16::text::json, $17::text::json, $18, $19) RETURNING ` + configColumns

	sqlCountAgents = `SELECT count(*) FROM agents WHERE tenant_id = $1`
)

// Create adds an agent, which is live at once.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Config, error) {
	c, err := s.Prepare(ctx, tenant, in, nil)
	if err != nil {
		return Config{}, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		c, err = Insert(ctx, tx, tenant, c)
		return err
	})
	return c, missingReference(err)
}

// Prepare checks a new agent and saves nothing. Its bindings may also name servers, saved or not, that are given.
func (s *Store) Prepare(ctx context.Context, tenant id.Tenant, in Input, servers []mcpservers.Server) (Config, error) {
	c, err := newConfig(in)
	if err := cmp.Or(err, s.checkToolkit(in.Toolkit)); err != nil {
		return Config{}, err
	}
	checker := s.checker(tenant)
	for _, server := range servers {
		checker.learn(server)
	}
	return c, checker.admit(ctx, c.Tools, nil)
}

// Insert saves an agent from [Store.Prepare] in the caller's transaction.
func Insert(ctx context.Context, tx pgx.Tx, tenant id.Tenant, c Config) (Config, error) {
	c, err := writeConfig(ctx, tx, sqlInsertAgent, tenant, c)
	if err != nil {
		return Config{}, missingReference(err)
	}
	// The new revision has locked the tenant, so this count misses nobody.
	var count int
	if err := tx.QueryRow(ctx, sqlCountAgents, tenant).Scan(&count); err != nil {
		return Config{}, fmt.Errorf("count agents: %w", err)
	}
	if count > maxAgents {
		return Config{}, fault.Conflict("a tenant can have at most %d agents", maxAgents)
	}
	return c, nil
}

const sqlUpdateAgent = `
UPDATE agents SET name = $3, instructions = $4, provider_id = $5, model = $6, fallback_provider_id = $7, fallback_model = $8,
	temperature = $9, reasoning_effort = $10, burst_window_ms = $11, max_steps = $12, timeout_ms = $13, history_chars = $14,
	tools = $15::text::json, oversight = $16::text::json, follow_ups = $17::text::json, toolkit = $18, pack = $19, version = version + 1
WHERE tenant_id = $1 AND id = $2 RETURNING ` + configColumns

// Update changes an agent and returns it as Inspect does. Only bindings that are
// given are checked, so a broken one stands in the way of no other change.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, agent id.Agent, patch Patch) (Config, error) {
	return s.Publish(ctx, tenant, agent, patch, func(pgx.Tx, Config) error { return nil })
}

// Publish is Update, and calls then with the new version in the same transaction. Its error undoes the change.
func (s *Store) Publish(ctx context.Context, tenant id.Tenant, agent id.Agent, patch Patch, then func(pgx.Tx, Config) error) (Config, error) {
	if err := s.checkToolkit(patch.Toolkit); err != nil {
		return Config{}, err
	}
	checker := s.checker(tenant)
	if patch.Tools != nil {
		stored, err := s.Get(ctx, tenant, agent)
		if err != nil {
			return Config{}, err
		}
		patch.Tools = slices.Clone(patch.Tools)
		if err := checker.admit(ctx, patch.Tools, stored.Tools); err != nil {
			return Config{}, err
		}
	}
	var c Config
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		if c, err = scanConfig(tx.QueryRow(ctx, sqlLockAgent, tenant, agent)); err != nil {
			return err
		}
		if err := c.apply(patch); err != nil {
			return err
		}
		if c, err = writeConfig(ctx, tx, sqlUpdateAgent, tenant, c); err != nil {
			return err
		}
		return then(tx, c)
	})
	if err != nil || patch.Tools != nil {
		return c, missingReference(err)
	}
	return c, checker.flag(ctx, c.Tools)
}

const (
	sqlHoldServers = `SELECT FROM mcp_servers WHERE tenant_id = $1 AND id = ANY ($2) FOR KEY SHARE`
	sqlUnbindTools = `DELETE FROM bound_tools WHERE tenant_id = $1 AND agent_id = $2`
	sqlBindTools   = `
INSERT INTO bound_tools (tenant_id, agent_id, server_id, name)
SELECT $1, $2, * FROM unnest($3::uuid[], $4::text[])`
)

// writeConfig runs sqlInsertAgent or sqlUpdateAgent, records the version, and indexes the agent's tools.
func writeConfig(ctx context.Context, tx pgx.Tx, sql string, tenant id.Tenant, c Config) (Config, error) {
	servers, names := []id.Server{}, []string{}
	for _, b := range c.Tools {
		if !b.ServerID.IsZero() {
			servers, names = append(servers, b.ServerID), append(names, b.Name)
		}
	}
	// Servers before the tenant's revision, which is the order that deleting one locks them in.
	if _, err := tx.Exec(ctx, sqlHoldServers, tenant, servers); err != nil {
		return Config{}, fmt.Errorf("lock MCP servers: %w", err)
	}
	fallback := cmp.Or(c.Fallback, &Fallback{})
	c, err := scanConfig(tx.QueryRow(ctx, sql, tenant, c.ID, c.Name, c.Instructions, c.ProviderID, c.Model, fallback.ProviderID,
		fallback.Model, c.Temperature, c.ReasoningEffort, c.BurstWindowMS, c.MaxSteps, c.TimeoutMS, c.HistoryChars, db.JSON{Value: c.Tools},
		db.JSON{Value: c.Oversight},
		db.JSON{Value: c.FollowUps}, c.Toolkit, c.Pack))
	if err != nil {
		return Config{}, err
	}
	var batch pgx.Batch
	batch.Queue(sqlRecordVersion, tenant, c.ID, c.Version, db.JSON{Value: c}, Author(ctx), keptVersions)
	batch.Queue(sqlUnbindTools, tenant, c.ID)
	batch.Queue(sqlBindTools, tenant, c.ID, servers, names)
	if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
		return Config{}, fmt.Errorf("index bound tools: %w", err)
	}
	return c, writeSubAgents(ctx, tx, tenant, c)
}

// missingReference names the field whose foreign key refused a write.
func missingReference(err error) error {
	switch {
	case db.Violates(err, "agents_provider"):
		return fault.Invalid("provider_id", "no such model provider")
	case db.Violates(err, "agents_fallback_provider"):
		return fault.Invalid("fallback.provider_id", "no such model provider")
	case db.Violates(err, "sub_agents_sub_agent"):
		return fault.Invalid("sub_agents", "no such agent")
	case db.Violates(err, "bound_tools_server"):
		return fault.Invalid("tools", "one of the MCP servers has just been deleted")
	}
	return err
}

const (
	sqlHoldAgent     = `SELECT FROM agents WHERE tenant_id = $1 AND id = $2 FOR UPDATE`
	sqlAgentChannels = `SELECT name FROM channels WHERE tenant_id = $1 AND $2 IN (agent_id, copilot_agent_id) AND disconnected_at IS NULL ORDER BY name`
	sqlReleaseAgent  = `UPDATE channels SET agent_id = NULL WHERE tenant_id = $1 AND agent_id = $2`
	sqlDeleteAgent   = `DELETE FROM agents WHERE tenant_id = $1 AND id = $2`
)

// Delete removes an agent, unless it answers on a connected channel.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, agent id.Agent) error {
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		// While it is held, no channel can take the agent on.
		held, err := tx.Exec(ctx, sqlHoldAgent, tenant, agent)
		if err != nil {
			return fmt.Errorf("lock agent: %w", err)
		}
		if held.RowsAffected() == 0 {
			return fault.NotFound("agent")
		}
		rows, _ := tx.Query(ctx, sqlAgentChannels, tenant, agent)
		channels, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return fmt.Errorf("find the agent's channels: %w", err)
		}
		if len(channels) > 0 {
			for i, name := range channels {
				channels[i] = strconv.Quote(name)
			}
			return fault.Conflict("channels use this agent; give them another first: %s", strings.Join(channels, ", "))
		}
		var batch pgx.Batch
		batch.Queue(sqlReleaseAgent, tenant, agent)
		batch.Queue(sqlDeleteAgent, tenant, agent)
		if err := tx.SendBatch(ctx, &batch).Close(); err != nil {
			return fmt.Errorf("delete agent: %w", err)
		}
		return nil
	})
	if db.Violates(err, "sub_agents_sub_agent") {
		return fault.Conflict("another agent delegates to this one; take it out of that agent's sub_agents first")
	}
	return err
}
