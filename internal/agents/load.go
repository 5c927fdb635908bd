package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/tenants"
)

// retryBeforeFallback is short, since a fallback that answers beats waiting.
const retryBeforeFallback = 3 * time.Second

// Loader makes Agents from what tenants have stored.
type Loader struct {
	Agents    *Store
	Providers *providers.Store
	Servers   *mcpservers.Store
}

// Variant is the circumstances that an Agent is made for.
type Variant struct {
	// Revision is that of the tenant's settings.
	Revision int64
	Mode     string
	// ReadOnly leaves out the tools that may write.
	ReadOnly bool
	// Switches, unless empty, is a JSON object that turns servers (by id) and tool groups on or off, for one conversation.
	Switches string
	// Pinned, unless empty, is the [Agent.Versions] that a turn under way began with.
	Pinned string
}

// loading is one call of Load.
type loading struct {
	*Loader
	tenant   tenants.Tenant
	variant  Variant
	switches map[string]bool
	servers  map[id.Server]*mcpservers.Connection
	subs     map[subKey]*Agent
}

// subKey names a sub-agent as one caller has it.
type subKey struct {
	agent    id.Agent
	readOnly bool
}

// Load reads an agent with its providers, tools and sub-agents.
func (l *Loader) Load(ctx context.Context, tenant tenants.Tenant, agent id.Agent, variant Variant) (*Agent, error) {
	load := l.begin(tenant, variant)
	if variant.Switches != "" {
		if err := json.Unmarshal([]byte(variant.Switches), &load.switches); err != nil {
			return nil, fmt.Errorf("read the conversation's switches: %w", err)
		}
	}
	return load.agent(ctx, agent, 0)
}

func (l *Loader) begin(tenant tenants.Tenant, variant Variant) *loading {
	return &loading{Loader: l, tenant: tenant, variant: variant, servers: map[id.Server]*mcpservers.Connection{}, subs: map[subKey]*Agent{}}
}

// on gives a switch's position in the conversation, or else its default.
func (l *loading) on(name string, byDefault bool) bool {
	if on, pinned := l.switches[name]; pinned {
		return on
	}
	return byDefault
}

func (l *loading) agent(ctx context.Context, agentID id.Agent, depth int) (*Agent, error) {
	config, err := l.Agents.Get(ctx, l.tenant.ID, agentID)
	if err == nil {
		config, err = l.pinned(ctx, config)
	}
	if err != nil {
		return nil, err
	}
	return l.build(ctx, config, depth)
}

func (l *loading) build(ctx context.Context, config Config, depth int) (_ *Agent, err error) {
	agent := &Agent{
		Identity:          Identity{config.ID, config.Name},
		Variant:           l.variant,
		Version:           config.Version,
		Burst:             time.Duration(config.BurstWindowMS) * time.Millisecond,
		Instructions:      config.Instructions + "\n\n" + rules(l.variant.Mode, depth > 0),
		team:              map[id.Agent]*Agent{},
		maxSteps:          config.MaxSteps,
		historyChars:      config.HistoryChars,
		timeout:           time.Duration(config.TimeoutMS) * time.Millisecond,
		approvalTimeoutMS: config.ApprovalTimeoutMS,
		hours:             l.tenant.Schedule(),
		zone:              l.tenant.Zone(),
		statuses:          l.tenant.StatusKinds(),
	}
	if open := l.tenant.Hours; len(open.Weekly) > 0 {
		agent.Instructions += "\n- Business hours: " + agent.hours.Describe()
	}
	// These come first, so that they are listed however many tools follow.
	var tools []*Tool
	if l.variant.Mode != ModeCopilot {
		if tools = append(tools, handOverTool()); config.AskColleague {
			tools = append(tools, askColleagueTool())
		}
	}
	under := *l // delegating is no way around read_only
	under.variant.ReadOnly = l.variant.ReadOnly || config.PermissionMode == ReadOnly || config.live != nil && config.live.PermissionMode == ReadOnly
	for _, binding := range config.SubAgents {
		if depth == maxDepth {
			break
		}
		key := subKey{binding.AgentID, under.variant.ReadOnly}
		sub := l.subs[key]
		if sub == nil {
			if sub, err = under.agent(ctx, binding.AgentID, depth+1); err != nil {
				return nil, fmt.Errorf("load the sub-agent %s: %w", binding.Name, err)
			}
			l.subs[key] = sub
		}
		agent.enlist(sub)
		tools = append(tools, subAgentTool(binding, sub))
	}
	bound, err := l.serverTools(ctx, config)
	if err != nil {
		return nil, err
	}
	agent.offer(append(tools, l.builtinTools(config, agent)...), bound)
	agent.Versions = agent.teamVersions()
	return agent, l.models(ctx, config, agent)
}

func (l *loading) models(ctx context.Context, config Config, agent *Agent) error {
	choices := config.choices()
	for i, choice := range choices {
		client, err := l.Providers.Client(ctx, l.tenant.ID, choice.ProviderID)
		if err != nil {
			return fmt.Errorf("load the model provider: %w", err)
		}
		request := models.Request{Model: choice.Model, Tools: agent.Offered, CacheKey: agent.Digest,
			Temperature: config.Temperature, ReasoningEffort: config.ReasoningEffort}
		if i < len(choices)-1 {
			request.RetryFor = retryBeforeFallback
		}
		agent.models = append(agent.models, model{client, request})
	}
	return nil
}

// serverTools leaves out what is denied, switched off or has lost its account, and a
// binding that no longer fits its tool: offering it would drop what its fixed values protect.
func (l *loading) serverTools(ctx context.Context, config Config) ([]*Tool, error) {
	var tools []*Tool
	for _, binding := range config.Tools {
		if binding.ServerID.IsZero() {
			continue
		}
		server := l.servers[binding.ServerID]
		if server == nil {
			var err error
			if server, err = l.Servers.Connection(ctx, l.tenant.ID, binding.ServerID); err != nil {
				return nil, fmt.Errorf("load an MCP server: %w", err)
			}
			l.servers[binding.ServerID] = server
		}
		definition, _ := server.Tool(binding.Name)
		if definition == nil {
			continue
		}
		binding = config.narrow(binding, definition.Annotations)
		if !server.Enabled || !server.HasAccount(binding.AccountID) || !l.on(server.ID.String(), true) {
			continue
		}
		if schema, err := binding.Resolve(definition); err == nil {
			if tool := serverTool(server, definition, binding, schema); l.permit(tool, config, binding) {
				tools = append(tools, tool)
			}
		}
	}
	return tools, nil
}

// permit reports whether a tool is offered, and has it ask first if it must.
func (l *loading) permit(tool *Tool, config Config, binding Binding) bool {
	permission, approver := config.leave(binding, tool.readOnly)
	if permission == Ask {
		tool.askFirst(approver)
	}
	// Copilot can put nothing to anyone.
	return permission != Deny && (tool.readOnly || !l.variant.ReadOnly) && (permission != Ask || l.variant.Mode != ModeCopilot)
}
