// Package packs writes an agent, with all that it needs, as one file that holds no
// credential and no id, and installs such a file in any tenant.
package packs

import (
	"encoding/json"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
)

const (
	// format is the newest that this code reads, and the one that it writes.
	format = 1
	// MaxBytes is the size of the largest file.
	MaxBytes = 2 << 20
)

// Service exports, reviews and installs packs.
type Service struct {
	DB      *db.DB
	Guard   *egress.Guard
	Agents  *agents.Store
	Servers *mcpservers.Store
	Tests   *agenttests.Store
}

// pack is the file. What has no field here, such as a command or a token, cannot be in one.
type pack struct {
	Format      int      `json:"prosa_pack" minimum:"1"`
	Name        string   `json:"name" maxLength:"200" pattern:"^[^\\pC\\pZ]\\P{Cc}*$" patternDescription:"one line"`
	Description string   `json:"description,omitzero" maxLength:"2000"`
	Servers     []server `json:"servers,omitempty" maxItems:"50"`
	// Agents begin with the one that answers.
	Agents []agent `json:"agents" minItems:"1" maxItems:"100" nullable:"false"`
}

// server has a host and no address, since a path may hold a key as a query may.
type server struct {
	Name string `json:"name" minLength:"1" maxLength:"200"`
	Host string `json:"host,omitzero" maxLength:"300" pattern:"^[^\\s/?#@]*$" patternDescription:"a bare host"`
	// Own is what the agents were made for. Only the installer can grant it.
	Own                bool                `json:"own,omitzero"`
	Auth               mcpservers.AuthType `json:"auth,omitzero" enum:"none,bearer,api_key,oauth"`
	AuthHeader         string              `json:"auth_header,omitzero" maxLength:"100"`
	HeaderNames        []string            `json:"header_names,omitempty" maxItems:"32"`
	TimeoutMS          *int                `json:"timeout_ms,omitzero"`
	MaxResultBytes     *int                `json:"max_result_bytes,omitzero"`
	MaxConcurrentCalls *int                `json:"max_concurrent_calls,omitzero"`
}

type agent struct {
	Name         string `json:"name"`
	Instructions string `json:"instructions"`
	// Model is only a suggestion.
	Model             string            `json:"model,omitzero" maxLength:"200"`
	Temperature       *float64          `json:"temperature,omitzero"`
	ReasoningEffort   string            `json:"reasoning_effort,omitzero"`
	BurstWindowMS     *int              `json:"burst_window_ms,omitzero"`
	MaxSteps          *int              `json:"max_steps,omitzero"`
	TimeoutMS         *int              `json:"timeout_ms,omitzero"`
	HistoryChars      *int              `json:"history_chars,omitzero"`
	PermissionMode    *string           `json:"permission_mode,omitzero" enum:"full_access,ask_writes,ask_always,read_only"`
	Approver          *string           `json:"approver,omitzero" enum:"attendant,customer"`
	ApprovalTimeoutMS *int              `json:"approval_timeout_ms,omitzero" minimum:"1000" maximum:"82800000"`
	AskColleague      bool              `json:"ask_colleague,omitzero"`
	FollowUps         agents.FollowUps  `json:"follow_ups,omitzero"`
	Toolkit           []string          `json:"toolkit,omitempty" maxItems:"50"`
	Tools             []tool            `json:"tools,omitempty" maxItems:"1000"`
	SubAgents         []SubAgent        `json:"sub_agents,omitempty" maxItems:"20"`
	Tests             []agenttests.Spec `json:"tests,omitempty" maxItems:"500"`
}

// tool is a binding. One with no server adjusts a built-in tool.
type tool struct {
	Server string `json:"server,omitzero"`
	Name   string `json:"name"`
	// Writes is what the server said of the tool, and ReadOnly the binding's own word.
	Writes     bool                       `json:"writes,omitzero"`
	Permission string                     `json:"permission,omitzero" enum:"allow,ask,deny"`
	Approver   string                     `json:"approver,omitzero" enum:"attendant,customer"`
	Fixed      map[string]json.RawMessage `json:"fixed,omitzero"`
	ReadOnly   *bool                      `json:"read_only,omitzero"`
	Idempotent *bool                      `json:"idempotent,omitzero"`
	ResultKeys *bool                      `json:"result_keys,omitzero"`
}

// SubAgent is another of the pack's agents, to which one can give a task.
type SubAgent struct {
	Agent       string `json:"agent" doc:"Its name in the pack."`
	Name        string `json:"name" doc:"The tool's name, as the model sees it."`
	Description string `json:"description,omitzero"`
}

func (t tool) binding(server id.Server) agents.Binding {
	return agents.Binding{ServerID: server, Name: t.Name, Permission: t.Permission, Approver: t.Approver,
		Fixed: t.Fixed, ReadOnly: t.ReadOnly, Idempotent: t.Idempotent, ResultKeys: t.ResultKeys}
}

// input gives the agent's settings, with the ids that its sub-agents have been given by name.
func (a agent) input(provider id.Provider, model string, tools []agents.Binding, ids map[string]id.Agent) agents.Input {
	in := agents.Input{Name: a.Name, Instructions: a.Instructions, ProviderID: provider, Model: model,
		ReasoningEffort: &a.ReasoningEffort, BurstWindowMS: a.BurstWindowMS, MaxSteps: a.MaxSteps, TimeoutMS: a.TimeoutMS,
		HistoryChars: a.HistoryChars, Tools: tools, Toolkit: a.Toolkit, FollowUps: &a.FollowUps,
		PermissionMode: a.PermissionMode, Approver: a.Approver, ApprovalTimeoutMS: a.ApprovalTimeoutMS, AskColleague: &a.AskColleague}
	if a.Temperature != nil {
		in.Temperature.Set(*a.Temperature)
	}
	for _, sub := range a.SubAgents {
		in.SubAgents = append(in.SubAgents, agents.SubAgent{AgentID: ids[sub.Agent], Name: sub.Name, Description: sub.Description})
	}
	return in
}
