package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpclient"
)

// keptVersions is how many of an agent's newest versions are kept.
const keptVersions = 1000

type authorKey struct{}

// WithAuthor names who publishes the versions that are saved under the context.
func WithAuthor(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, authorKey{}, name)
}

// Author gives the name of [WithAuthor], or "".
func Author(ctx context.Context) string {
	name, _ := ctx.Value(authorKey{}).(string)
	return name
}

const sqlRecordVersion = `
WITH old AS (DELETE FROM agent_versions WHERE tenant_id = $1 AND agent_id = $2 AND number <= $3::int - $6::int)
INSERT INTO agent_versions (tenant_id, agent_id, number, config, author) VALUES ($1, $2, $3, $4::text::json, $5)`

// Version returns an agent as it was published under a number.
func (s *Store) Version(ctx context.Context, tenant id.Tenant, agent id.Agent, number int) (c Config, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT config FROM agent_versions WHERE tenant_id = $1 AND agent_id = $2 AND number = $3::bigint`,
			tenant, agent, number).Scan(db.JSON{Value: &c})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return c, fault.NotFound("version")
	}
	return c, err
}

// teamVersions writes what [Variant.Pinned] takes: "id:version" for the agent and each under it.
func (a *Agent) teamVersions() string {
	pins := []string{fmt.Sprint(a.ID, ":", a.Version)}
	for _, sub := range a.team {
		pins = append(pins, fmt.Sprint(sub.ID, ":", sub.Version))
	}
	slices.Sort(pins)
	return strings.Join(pins, " ")
}

// pinned gives the agent as a turn under way should have it: its own version, within what the live one allows.
func (l *loading) pinned(ctx context.Context, live Config) (Config, error) {
	_, rest, _ := strings.Cut(l.variant.Pinned, live.ID.String()+":")
	digits, _, _ := strings.Cut(rest, " ")
	number, _ := strconv.Atoi(digits) // zero for an agent that has no pin
	if number == 0 || number == live.Version {
		return live, nil
	}
	c, err := l.Agents.Version(ctx, l.tenant.ID, live.ID, number)
	if fault.Is(err, fault.KindNotFound) {
		return live, nil
	} else if err != nil {
		return c, err
	}
	for _, choice := range c.choices() {
		if _, err := l.Providers.Get(ctx, l.tenant.ID, choice.ProviderID); fault.Is(err, fault.KindNotFound) {
			c.ProviderID, c.Model, c.Fallback, c.Temperature, c.ReasoningEffort = live.ProviderID, live.Model, live.Fallback, live.Temperature, live.ReasoningEffort
		}
	}
	return c.within(live), nil
}

// within takes from c whatever live has taken away, and gives it nothing that live has added.
func (c Config) within(live Config) Config {
	c.Toolkit = slices.DeleteFunc(c.Toolkit, func(group string) bool { return !slices.Contains(live.Toolkit, group) })
	c.SubAgents = slices.DeleteFunc(c.SubAgents, func(sub SubAgent) bool {
		return !slices.ContainsFunc(live.SubAgents, func(other SubAgent) bool { return other.AgentID == sub.AgentID })
	})
	c.AskColleague = c.AskColleague && live.AskColleague
	c.Tools = slices.DeleteFunc(c.Tools, func(b Binding) bool { return !b.ServerID.IsZero() && !slices.ContainsFunc(live.Tools, b.sameTool) })
	c.live = &live
	return c
}

// binding finds how the agent binds a tool. A built-in one needs no binding.
func (c Config) binding(server id.Server, name string) Binding {
	bare := Binding{ServerID: server, Name: name}
	if i := slices.IndexFunc(c.Tools, bare.sameTool); i >= 0 {
		return c.Tools[i]
	}
	return bare
}

// narrow gives one of c's bindings the live version's account and fixed values, and the warier of their hints.
func (c Config) narrow(b Binding, hints mcpclient.Annotations) Binding {
	if c.live == nil {
		return b
	}
	live := c.live.binding(b.ServerID, b.Name)
	both := func(own, other *bool, byDefault bool) *bool {
		return new(*cmp.Or(own, &byDefault) && *cmp.Or(other, &byDefault))
	}
	b.ReadOnly, b.Idempotent = both(b.ReadOnly, live.ReadOnly, hints.ReadOnly), both(b.Idempotent, live.Idempotent, hints.Idempotent)
	b.ResultKeys, b.AccountID = both(b.ResultKeys, live.ResultKeys, true), live.AccountID
	if b.Fixed = maps.Clone(b.Fixed); b.Fixed == nil {
		b.Fixed = live.Fixed
	} else {
		maps.Copy(b.Fixed, live.Fixed)
	}
	return b
}

// leave gives a binding's permission and who is asked for it: of c's and the live version's, the stricter.
func (c Config) leave(b Binding, readOnly bool) (permission, approver string) {
	permission, approver = c.Permission(b, readOnly), cmp.Or(b.Approver, c.Approver)
	if c.live != nil {
		now, asked := c.live.leave(c.live.binding(b.ServerID, b.Name), readOnly)
		if permission == Allow || now == Deny || permission == Ask && now == Ask && asked == Attendant {
			return now, asked
		}
	}
	return permission, approver
}
