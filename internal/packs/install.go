package packs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
)

// Installation is a pack, and what its installer supplies.
type Installation struct {
	Content    string         `json:"content" doc:"The review's."`
	ProviderID id.Provider    `json:"provider_id"`
	Model      string         `json:"model" doc:"For all of the pack's agents."`
	Servers    []ServerChoice `json:"servers,omitzero" maxItems:"50" doc:"One for each of the pack's."`
}

// ServerChoice supplies one of a pack's servers: an existing one, or a new one's address.
type ServerChoice struct {
	Name     string            `json:"name" doc:"As the pack names it."`
	ServerID id.Server         `json:"server_id,omitzero" doc:"An existing server, which is left as it is. An OAuth or stdio server can only be given this way."`
	URL      string            `json:"url,omitzero"`
	Auth     *mcpservers.Auth  `json:"auth,omitzero" doc:"None by default."`
	Headers  map[string]string `json:"headers,omitzero" writeOnly:"true"`
	Own      bool              `json:"own,omitzero" doc:"Makes the new server the business's own. Otherwise it is a third party's, whatever the pack says."`
}

// Install adds all of a pack in one transaction, and returns the agent that answers. No channel is given it.
func (s *Service) Install(ctx context.Context, tenant id.Tenant, in Installation) (agents.Config, error) {
	p, _, err := s.open(ctx, tenant, in.Content)
	if err != nil {
		return agents.Config{}, fault.Invalid("content", "%v", err)
	}
	servers, fresh, err := s.supply(ctx, tenant, p.pack, in.Servers)
	if err != nil {
		return agents.Config{}, err
	}
	configs, ids := make([]agents.Config, len(p.Agents)), map[string]id.Agent{}
	for _, i := range p.bottomUp {
		a := p.Agents[i]
		if configs[i], err = s.Agents.Prepare(ctx, tenant, a.input(in.ProviderID, in.Model, p.bindings(a, servers), ids), servers); err != nil {
			return agents.Config{}, ofAgent(i, err)
		}
		configs[i].Pack, ids[a.Name] = p.Name, configs[i].ID
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		for _, server := range fresh {
			if err := s.Servers.Insert(ctx, tx, server); err != nil {
				return err
			}
		}
		for _, i := range p.bottomUp {
			if configs[i], err = agents.Insert(ctx, tx, tenant, configs[i]); err != nil {
				return ofAgent(i, err)
			}
			for _, spec := range p.Agents[i].Tests {
				if _, err := agenttests.Insert(ctx, tx, tenant, agenttests.Test{AgentID: configs[i].ID, Spec: spec, Pack: p.Name}); err != nil {
					return err
				}
			}
		}
		return nil
	})
	return configs[0], err
}

// ofAgent places a refusal in the file, unless it is of what the installer chose.
func ofAgent(index int, err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && !slices.Contains([]string{"", "provider_id", "model"}, refusal.Field) {
		return fault.Invalid("content", "agents[%d].%v", index, refusal)
	}
	return err
}

// supply gives the pack's servers in its order, and those of them that have yet to be saved.
func (s *Service) supply(ctx context.Context, tenant id.Tenant, p pack, choices []ServerChoice) (all []mcpservers.Server, fresh []*mcpservers.Prepared, _ error) {
	for i, choice := range choices {
		if p.serverNamed(choice.Name) < 0 || slices.ContainsFunc(choices[:i], func(c ServerChoice) bool { return c.Name == choice.Name }) {
			return nil, nil, fault.Invalid(fmt.Sprintf("servers[%d].name", i), "not one of the pack's servers, or given twice")
		}
	}
	for _, wanted := range p.Servers {
		i := slices.IndexFunc(choices, func(c ServerChoice) bool { return c.Name == wanted.Name })
		if i < 0 {
			return nil, nil, fault.Invalid("servers", "the pack needs the server %q: give its url, or an existing server_id", wanted.Name)
		}
		found, prepared, err := s.find(ctx, tenant, wanted, choices[i])
		if err == nil {
			err = p.fits(wanted, found)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			field := "url"
			if !choices[i].ServerID.IsZero() {
				field = "server_id"
			}
			err = fault.Invalid(fmt.Sprintf("servers[%d].%s", i, cmp.Or(refusal.Field, field)), "%s", refusal.Message)
		}
		if err != nil {
			return nil, nil, err
		}
		if all = append(all, found); prepared != nil {
			prepared.Pack, fresh = p.Name, append(fresh, prepared)
		}
	}
	return all, fresh, nil
}

func (s *Service) find(ctx context.Context, tenant id.Tenant, wanted server, choice ServerChoice) (found mcpservers.Server, _ *mcpservers.Prepared, err error) {
	switch existing := !choice.ServerID.IsZero(); {
	case existing && (choice.URL != "" || choice.Auth != nil || len(choice.Headers) > 0 || choice.Own):
		return found, nil, fault.Invalid("server_id", "an existing server is left as it is, and takes no url, auth, headers or own")
	case existing:
		found, err = s.Servers.Get(ctx, tenant, choice.ServerID)
		return found, nil, err
	case choice.Auth != nil && choice.Auth.Type == mcpservers.AuthOAuth:
		return found, nil, fault.Invalid("auth.type", "add an OAuth server and sign in to it first, then give its server_id")
	}
	prepared, err := s.Servers.Prepare(ctx, tenant, mcpservers.Input{Name: wanted.Name, URL: choice.URL,
		Auth: choice.Auth, Headers: choice.Headers, ThirdParty: new(!choice.Own),
		TimeoutMS: wanted.TimeoutMS, MaxResultBytes: wanted.MaxResultBytes, MaxConcurrentCalls: wanted.MaxConcurrentCalls})
	if err != nil {
		return found, nil, err
	}
	return prepared.Server(), prepared, nil
}

// fits refuses a server on which the agents could do less, or more, than the review said.
func (p pack) fits(wanted server, found mcpservers.Server) error {
	listed := mcpservers.ByName(found.Tools)
	for _, a := range p.Agents {
		for _, t := range a.Tools {
			switch {
			case t.Server != wanted.Name:
			case listed[t.Name] == nil:
				return fault.Invalid("", "the server has no tool %.200q, which the pack needs", t.Name)
			case !t.Writes && !listed[t.Name].Annotations.ReadOnly:
				return fault.Invalid("", "the pack says that %.200q only reads, and the server does not; if you accept that it writes, give it \"writes: true\" in the file", t.Name)
			}
		}
	}
	return nil
}

func (p pack) bindings(a agent, servers []mcpservers.Server) []agents.Binding {
	bindings := make([]agents.Binding, len(a.Tools))
	for i, t := range a.Tools {
		if bindings[i] = t.binding(id.Server{}); t.Server == "" {
			continue
		}
		bindings[i].ServerID = servers[p.serverNamed(t.Server)].ID
		// A server that calls it read-only must not lift a permission that the review showed.
		if t.Writes {
			bindings[i].ReadOnly = cmp.Or(t.ReadOnly, new(false))
		}
	}
	return bindings
}
