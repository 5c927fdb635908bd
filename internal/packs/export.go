package packs

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/plain"
)

const preamble = `# A Prosa pack. It holds no credentials, but read it before you share it:
# instructions, fixed values and tests are here as they were written.
`

// Export is a pack's file, and what is in it.
type Export struct {
	Review
	Filename      string `json:"filename"`
	CustomerTests int    `json:"customer_tests" doc:"How many of its tests were made from real conversations, and hold those customers' data."`
}

var notInFilename = regexp.MustCompile(`[^a-z0-9]+`)

// Export writes an agent's live version, with its sub-agents and their servers.
func (s *Service) Export(ctx context.Context, tenant id.Tenant, root id.Agent, withTests bool) (Export, error) {
	e := exporter{Service: s, tenant: tenant, withTests: withTests, agents: map[id.Agent]string{}, servers: map[id.Server]exportedServer{}}
	name, err := e.addAgent(ctx, root)
	if err != nil {
		return Export{}, err
	}
	e.pack.Format, e.pack.Name = format, name
	text, err := encode(e.pack)
	if err != nil {
		return Export{}, fmt.Errorf("encode the pack: %w", err)
	}
	// Reading it back keeps a file that would not install from being handed out.
	_, review, err := s.open(ctx, tenant, preamble+toYAML(text))
	if err != nil {
		return Export{}, cannotPack(err)
	}
	filename := strings.Trim(notInFilename.ReplaceAllString(plain.Fold(name)+"-pack", "-"), "-") + ".yaml"
	return Export{Review: review, Filename: filename, CustomerTests: e.customerTests}, nil
}

func cannotPack(cause error) error {
	return fault.Conflict("the agent does not fit in a pack: %v; if its tests are the cause, leave them out", cause)
}

type exporter struct {
	*Service
	tenant    id.Tenant
	withTests bool

	pack          pack
	agents        map[id.Agent]string
	servers       map[id.Server]exportedServer
	customerTests int
	size          int
}

// weigh stops the gathering of what cannot fit. It allows for the escapes that JSON has and the file has not.
func (e *exporter) weigh(part any) error {
	text, err := encode(part)
	if e.size += len(text); e.size > 3*MaxBytes {
		return cannotPack(errTooLarge)
	}
	return err
}

func encode(part any) ([]byte, error) {
	return json.Marshal(part, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

type exportedServer struct {
	name  string
	tools map[string]*mcpservers.Tool
}

// addAgent returns the agent's name in the pack.
func (e *exporter) addAgent(ctx context.Context, agentID id.Agent) (string, error) {
	if name, done := e.agents[agentID]; done {
		return name, nil
	}
	c, err := e.Agents.Get(ctx, e.tenant, agentID)
	if err != nil {
		return "", err
	}
	a := agent{
		Name: unique(c.Name, e.pack.agentNamed), Instructions: strings.ReplaceAll(c.Instructions, "\r\n", "\n"), Model: c.Model,
		Temperature: c.Temperature, ReasoningEffort: c.ReasoningEffort, BurstWindowMS: &c.BurstWindowMS, MaxSteps: &c.MaxSteps,
		TimeoutMS: &c.TimeoutMS, HistoryChars: &c.HistoryChars, PermissionMode: &c.PermissionMode, Approver: &c.Approver,
		ApprovalTimeoutMS: &c.ApprovalTimeoutMS, AskColleague: c.AskColleague, FollowUps: c.FollowUps, Toolkit: c.Toolkit,
	}
	for _, binding := range c.Tools {
		t, err := e.tool(ctx, binding)
		if err != nil {
			return "", err
		}
		a.Tools = append(a.Tools, t)
	}
	if err := e.weigh(a); err != nil {
		return "", err
	}
	if e.withTests {
		tests, err := e.Tests.All(ctx, e.tenant, agentID, func(spec agenttests.Spec) error { return e.weigh(spec) })
		if err != nil {
			return "", err
		}
		for _, test := range tests {
			if a.Tests = append(a.Tests, test.Spec); !test.ConversationID.IsZero() {
				e.customerTests++
			}
		}
	}
	at := len(e.pack.Agents)
	e.agents[agentID], e.pack.Agents = a.Name, append(e.pack.Agents, a)
	for _, sub := range c.SubAgents {
		name, err := e.addAgent(ctx, sub.AgentID)
		if err != nil {
			return "", err
		}
		e.pack.Agents[at].SubAgents = append(e.pack.Agents[at].SubAgents, SubAgent{Agent: name, Name: sub.Name, Description: sub.Description})
	}
	return a.Name, nil
}

func (e *exporter) tool(ctx context.Context, b agents.Binding) (tool, error) {
	t := tool{Name: b.Name, Permission: b.Permission, Approver: b.Approver, Fixed: b.Fixed, ReadOnly: b.ReadOnly, Idempotent: b.Idempotent, ResultKeys: b.ResultKeys}
	if b.ServerID.IsZero() {
		return t, nil
	}
	server, err := e.addServer(ctx, b.ServerID)
	if err != nil {
		return t, err
	}
	if server.tools[b.Name] == nil {
		return t, fault.Conflict("the server %q no longer has the tool %q; take it out of the agent first", server.name, b.Name)
	}
	t.Server, t.Writes = server.name, !server.tools[b.Name].Annotations.ReadOnly
	return t, nil
}

func (e *exporter) addServer(ctx context.Context, serverID id.Server) (exportedServer, error) {
	if exported, done := e.servers[serverID]; done {
		return exported, nil
	}
	found, err := e.Servers.Get(ctx, e.tenant, serverID)
	if err != nil {
		return exportedServer{}, err
	}
	address, _ := url.Parse(found.URL) // it parsed when it was saved, and is empty for a stdio server
	name := unique(found.Name, e.pack.serverNamed)
	e.pack.Servers = append(e.pack.Servers, server{
		Name: name, Host: address.Host, Own: !found.ThirdParty, Auth: found.Auth.Type, AuthHeader: found.Auth.Header, HeaderNames: found.HeaderNames,
		TimeoutMS: &found.TimeoutMS, MaxResultBytes: &found.MaxResultBytes, MaxConcurrentCalls: &found.MaxConcurrentCalls,
	})
	e.servers[serverID] = exportedServer{name, mcpservers.ByName(found.Tools)}
	return e.servers[serverID], nil
}

// unique numbers a name that is taken, since a pack refers to things by name.
func unique(name string, index func(string) int) string {
	free := name
	for n := 2; index(free) >= 0; n++ {
		free = fmt.Sprintf("%.190s (%d)", name, n)
	}
	return free
}
