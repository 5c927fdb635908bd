package agents

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/tenants"
)

var errPreviewed = errors.New("a preview is rolled back")

// Preview gives an agent as Update would leave it, refusing what Update would, and saves nothing.
func (s *Store) Preview(ctx context.Context, tenant id.Tenant, agent id.Agent, patch Patch) (Config, error) {
	c, err := s.Get(ctx, tenant, agent)
	if err != nil || reflect.ValueOf(patch).IsZero() {
		return c, err
	}
	patch.Tools = slices.Clone(patch.Tools)
	if err := cmp.Or(s.checkToolkit(patch.Toolkit), s.checker(tenant).admit(ctx, patch.Tools, c.Tools)); err != nil {
		return c, err
	}
	if err := c.apply(patch); err != nil {
		return c, err
	}
	// References and cycles are the database's to find.
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := writeConfig(ctx, tx, sqlUpdateAgent, tenant, c); err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, `SET CONSTRAINTS ALL IMMEDIATE`); err != nil {
			return err
		}
		return errPreviewed
	})
	if errors.Is(err, errPreviewed) {
		return c, nil
	}
	return c, missingReference(err)
}

// LoadDraft makes an agent for a simulation, with changes that have not been saved.
func (l *Loader) LoadDraft(ctx context.Context, tenant tenants.Tenant, agent id.Agent, draft Patch) (*Agent, error) {
	config, err := l.Agents.Preview(ctx, tenant.ID, agent, draft)
	if err != nil {
		return nil, err
	}
	return l.LoadConfig(ctx, tenant, config, !reflect.ValueOf(draft).IsZero())
}

// LoadConfig makes an agent for a simulation or a test from settings at hand. Its sub-agents are the live ones.
func (l *Loader) LoadConfig(ctx context.Context, tenant tenants.Tenant, config Config, draft bool) (*Agent, error) {
	agent, err := l.begin(tenant, Variant{Mode: ModeSimulation}).build(ctx, config, 0)
	if err == nil {
		agent.Draft = draft
	}
	return agent, err
}

// Estimate is roughly how many tokens an agent's settings add to each request to its model.
type Estimate struct {
	InstructionTokens int            `json:"instruction_tokens" doc:"Prosa's own rules included."`
	ToolTokens        int            `json:"tool_tokens"`
	Tools             []ToolEstimate `json:"tools" nullable:"false" doc:"Those that a request lists. One that is denied, broken, switched off or past the limit of 128 is left out."`
}

// ToolEstimate is one tool's part of an Estimate.
type ToolEstimate struct {
	ServerID   id.Server `json:"server_id,omitzero"`
	SubAgentID id.Agent  `json:"sub_agent_id,omitzero"`
	Name       string    `json:"name" doc:"As its binding names it. With neither id, it is one of Prosa's own, such as hand_over."`
	Tokens     int       `json:"tokens"`
}

// Estimate counts what the model is really offered, so fixed parameters cost nothing.
func (a *Agent) Estimate() Estimate {
	estimate := Estimate{InstructionTokens: len(a.Instructions) / models.BytesPerToken}
	for _, offered := range a.Offered {
		part := ToolEstimate{Name: offered.Name, Tokens: offered.Tokens()}
		if tool := a.tools[offered.Name]; tool != nil {
			if part.ServerID, part.Name = tool.server, tool.remote; tool.sub != nil {
				part.SubAgentID = tool.sub.ID
			}
		}
		estimate.Tools, estimate.ToolTokens = append(estimate.Tools, part), estimate.ToolTokens+part.Tokens
	}
	return estimate
}
