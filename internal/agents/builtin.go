package agents

import (
	"context"
	"fmt"
	"log/slog"
	"slices"

	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/toolkit"
)

// builtinTools gives the tools of the groups that are on, and the agent their notes. A binding with no server
// adjusts one of them, as a server's binding would; it is not needed to have the tool.
func (l *loading) builtinTools(config Config, agent *Agent) (tools []*Tool) {
	base := toolkit.Call{Tenant: l.tenant.ID, Provider: config.ProviderID, Locale: l.tenant.Locale, Zone: l.tenant.Zone()}
	for _, group := range l.Agents.Toolkit {
		if !l.on(group.Name, slices.Contains(config.Toolkit, group.Name)) {
			continue
		}
		if group.Note != nil {
			agent.notes = append(agent.notes, func(ctx context.Context, about Context) (string, error) {
				return group.Note(ctx, about.builtinCall(base))
			})
		}
		for _, builtin := range group.Tools {
			definition := builtin.Definition()
			binding := config.narrow(config.binding(id.Server{}, builtin.Name), definition.Annotations)
			schema, err := binding.Resolve(definition)
			if err != nil {
				continue
			}
			tool := boundAs(definition, binding, schema)
			tool.call = func(ctx context.Context, made *ToolCall, about Context) (effects.Result, error) {
				call := about.builtinCall(base)
				call.Arguments = made.Arguments
				return builtin.Call(ctx, call)
			}
			if l.permit(tool, config, binding) {
				tools = append(tools, tool)
			}
		}
	}
	return tools
}

func (c Context) builtinCall(call toolkit.Call) toolkit.Call {
	call.Conversation, call.Contact, call.ContactName = c.Conversation, c.Contact.ID, c.Contact.Name
	call.Simulated, call.Key = c.Mode != ModeLive && c.Mode != ModeCopilot, c.Key
	return call
}

// groupNotes gives what the agent's groups add to its note. A turn goes on without one that fails.
func (r *run) groupNotes(ctx context.Context) (notes string) {
	if r.Playback != nil {
		if r.Playback.Notes != "" && len(r.agent.notes) > 0 {
			notes = "\n\n" + r.Playback.Notes
		}
		return notes
	}
	for _, read := range r.agent.notes {
		if note, err := read(ctx, r.Context); err != nil {
			slog.ErrorContext(ctx, "a tool group's note could not be read", "conversation", r.Context.Conversation, "error", err)
		} else if note != "" {
			notes += "\n\n" + note
		}
	}
	return notes
}

func (b Binding) sameTool(other Binding) bool {
	return b.ServerID == other.ServerID && b.Name == other.Name
}

func (s *Store) checkToolkit(groups []string) error {
	for i, name := range groups {
		if s.Toolkit.Group(name) == nil || slices.Contains(groups[:i], name) {
			return fault.Invalid(fmt.Sprintf("toolkit[%d]", i), "not a group of built-in tools, or given twice; GET /toolkit lists them")
		}
	}
	return nil
}

// checkBuiltin checks a binding that has no server.
func (c bindingChecker) checkBuiltin(b Binding) error {
	builtin, _ := c.toolkit.Tool(b.Name)
	if builtin == nil {
		return fault.Invalid("server_id", "is required, since no built-in tool is named %.200q", b.Name)
	}
	_, err := b.Resolve(builtin.Definition())
	return err
}
