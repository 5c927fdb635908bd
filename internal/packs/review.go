package packs

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
)

// Source is where a pack comes from: one of the two.
type Source struct {
	Content string `json:"content,omitzero" doc:"The file's text, of at most 2 MiB."`
	URL     string `json:"url,omitzero" maxLength:"4096" doc:"The file's https address, or that of its page in a Git host."`
}

// Review is what a pack would add and reach.
type Review struct {
	Name        string         `json:"name"`
	Description string         `json:"description,omitzero"`
	Agents      []AgentReview  `json:"agents" nullable:"false" doc:"The first answers customers, and the rest are under it."`
	Servers     []ServerReview `json:"servers" nullable:"false" doc:"The installer supplies each."`
	Content     string         `json:"content" doc:"The file that this describes. Installing takes it as it is, and fetches nothing again."`
}

// AgentReview is one of a pack's agents.
type AgentReview struct {
	Name         string           `json:"name"`
	Instructions string           `json:"instructions"`
	Model        string           `json:"model,omitzero" doc:"The one that it was made with. The installer chooses."`
	Tools        []ToolReview     `json:"tools" nullable:"false"`
	SubAgents    []SubAgent       `json:"sub_agents" nullable:"false"`
	AskColleague bool             `json:"ask_colleague"`
	FollowUps    agents.FollowUps `json:"follow_ups"`
	Tests        []string         `json:"tests" nullable:"false" doc:"Their names."`
}

// ToolReview is a tool that an agent would have.
type ToolReview struct {
	Server       string                     `json:"server,omitzero"`
	Group        string                     `json:"group,omitzero" doc:"For a built-in tool."`
	Name         string                     `json:"name"`
	Writes       bool                       `json:"writes" doc:"For a server's tool it is the pack's word. Installing fails if the tool writes and the pack does not say so."`
	Repeatable   bool                       `json:"repeatable" doc:"The pack treats a tool that writes as read-only or idempotent, so a call whose outcome is unknown is made again."`
	Permission   string                     `json:"permission" enum:"allow,ask,deny"`
	Approver     string                     `json:"approver" enum:"attendant,customer"`
	Fixed        map[string]json.RawMessage `json:"fixed,omitzero"`
	CustomerData []string                   `json:"customer_data" nullable:"false" doc:"What fixed values send of the customer, such as contact.phone, whoever's the server is. Any tool also gets what the model writes in its arguments."`
}

// ServerReview is a server that a pack needs.
type ServerReview struct {
	Name        string              `json:"name"`
	Host        string              `json:"host,omitzero" doc:"Where it was for the pack's author. Prosa contacts only the address that the installer gives."`
	WantsOwn    bool                `json:"wants_own" doc:"The agents were made for a server of the business's own, which is told who the customer is and whose results can send messages and charges. It is a third party's unless the installer says own."`
	Auth        mcpservers.AuthType `json:"auth" enum:"none,bearer,api_key,oauth"`
	AuthHeader  string              `json:"auth_header,omitzero"`
	HeaderNames []string            `json:"header_names" nullable:"false"`
}

// Review reads a pack and saves nothing. It contacts none of the pack's servers.
func (s *Service) Review(ctx context.Context, tenant id.Tenant, source Source) (review Review, err error) {
	field := "content"
	if source.URL != "" {
		if field = "url"; source.Content != "" {
			return review, fault.Invalid(field, "give either content or url")
		}
		source.Content, err = s.fetch(ctx, source.URL)
	}
	if err == nil {
		_, review, err = s.open(ctx, tenant, source.Content)
	}
	if err != nil {
		return review, fault.Invalid(field, "%v", err)
	}
	return review, nil
}

// opened is a pack that has passed every check that needs no server.
type opened struct {
	pack
	// bottomUp has the agents' indexes, each after its sub-agents'.
	bottomUp []int
}

// open reads neither the database nor the network, so any error is the file's fault.
func (s *Service) open(ctx context.Context, tenant id.Tenant, content string) (p opened, review Review, err error) {
	if p.pack, err = parse(content); err != nil {
		return p, review, err
	}
	if p.bottomUp, err = p.order(); err != nil {
		return p, review, err
	}
	review = Review{Name: p.Name, Description: p.Description, Content: content, Agents: make([]AgentReview, len(p.Agents))}
	for _, server := range p.Servers {
		review.Servers = append(review.Servers, ServerReview{Name: server.Name, Host: server.Host, WantsOwn: server.Own,
			Auth: cmp.Or(server.Auth, mcpservers.AuthNone), AuthHeader: server.AuthHeader, HeaderNames: server.HeaderNames})
	}
	// The agents' own rules are applied with stand-ins for what the installer has yet to supply.
	standIns, ids := p.standIns(), map[string]id.Agent{}
	for _, i := range p.bottomUp {
		a := p.Agents[i]
		bindings := make([]agents.Binding, len(a.Tools))
		for j, t := range a.Tools {
			if bindings[j] = t.binding(id.Server{}); t.Server != "" {
				bindings[j].ServerID, bindings[j].Fixed = standIns[p.serverNamed(t.Server)].ID, nil
			}
		}
		config, err := s.Agents.Prepare(ctx, tenant, a.input(id.New[id.Provider](), "model", bindings, ids), standIns)
		if err != nil {
			return p, review, fmt.Errorf("agents[%d].%w", i, err)
		}
		ids[a.Name] = config.ID
		review.Agents[i] = AgentReview{Name: a.Name, Instructions: a.Instructions, Model: a.Model, Tools: s.reviewTools(a, config.Oversight),
			SubAgents: a.SubAgents, AskColleague: a.AskColleague, FollowUps: a.FollowUps}
		for j, test := range a.Tests {
			if err := test.Check(); err != nil {
				return p, review, fmt.Errorf("agents[%d].tests[%d].%w", i, j, err)
			}
			review.Agents[i].Tests = append(review.Agents[i].Tests, test.Name)
		}
	}
	return p, review, nil
}

// standIns are the pack's servers, each with the tools that the agents name.
func (p pack) standIns() []mcpservers.Server {
	servers := make([]mcpservers.Server, len(p.Servers))
	for i := range servers {
		servers[i].ID = id.New[id.Server]()
	}
	for _, a := range p.Agents {
		for _, t := range a.Tools {
			if at := p.serverNamed(t.Server); at >= 0 {
				var listed mcpservers.Tool
				listed.Name, listed.InputSchema = t.Name, []byte(`{"type":"object"}`)
				servers[at].Tools = append(servers[at].Tools, listed)
			}
		}
	}
	return servers
}

func (s *Service) reviewTools(a agent, oversight agents.Oversight) (reviews []ToolReview) {
	add := func(t tool, group string) {
		readOnly := *cmp.Or(t.ReadOnly, new(!t.Writes))
		review := ToolReview{Server: t.Server, Group: group, Name: t.Name, Writes: t.Writes || !readOnly, Fixed: t.Fixed,
			Repeatable: t.Writes && (readOnly || *cmp.Or(t.Idempotent, new(false))),
			Permission: oversight.Permission(t.binding(id.Server{}), readOnly), Approver: cmp.Or(t.Approver, oversight.Approver)}
		for _, name := range slices.Sorted(maps.Keys(t.Fixed)) {
			if path, _ := agents.ContextField(t.Fixed[name]); strings.HasPrefix(path, "contact.") {
				review.CustomerData = append(review.CustomerData, path)
			}
		}
		reviews = append(reviews, review)
	}
	for _, t := range a.Tools {
		if t.Server != "" {
			add(t, "")
		}
	}
	for _, group := range a.Toolkit {
		for _, builtin := range s.Agents.Toolkit.Group(group).Tools {
			t := tool{Name: builtin.Name}
			if i := slices.IndexFunc(a.Tools, func(t tool) bool { return t.Server == "" && t.Name == builtin.Name }); i >= 0 {
				t = a.Tools[i]
			}
			t.Writes = !builtin.ReadOnly
			add(t, group)
		}
	}
	return reviews
}
