package assistants

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/turns"
)

func businessTools() []*tool {
	return []*tool{
		reading(tool{name: "list_turns", title: "List an agent's turns", operation: "list-turns",
			about: "Lists the agent's attempts to answer in a conversation, the newest first, with why any failed."}, listTurns),
		reading(tool{name: "get_trace", title: "Get a trace", operation: "get-turn",
			about: "Explains one turn of an agent: each step of the model, the tools that it called with their results, its cost, and what it sent."}, getTrace),
		reading(tool{name: "get_report", title: "Get a report", operation: "get-report",
			about: "Adds up conversations, how many needed a person, conversions, revenue and costs for a range of days. A cost is null while a price is missing."}, getReport),
		reading(tool{name: "list_members", title: "List the staff", operation: "list-members",
			about: "Lists the people to whom a conversation can be assigned."}, listMembers),
		reading(tool{name: "list_channels", title: "List WhatsApp numbers", operation: "list-channels",
			about: "Lists the business's WhatsApp numbers."}, listChannels),
		reading(tool{name: "list_templates", title: "List templates", operation: "list-templates",
			about: "Lists a number's message templates. Only one that is APPROVED can be sent."}, listTemplates),
	}
}

func listTurns(ctx context.Context, c call, in struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Paging
}) (any, error) {
	list, err := c.Traces.List(ctx, c.ref(in.ConversationID), in.page())
	return pageOf(list, viewTurn), err
}

type turnView struct {
	ID           id.Turn   `json:"id"`
	Mode         string    `json:"mode"`
	Outcome      string    `json:"outcome"`
	Reason       string    `json:"reason,omitzero"`
	ReasonDetail quoted    `json:"reason_detail,omitzero"`
	Tokens       int       `json:"tokens"`
	At           time.Time `json:"at"`
}

func viewTurn(t turns.Turn) turnView {
	return turnView{t.ID, t.Mode, t.Outcome, t.Reason, quote(t.ReasonDetail), t.InputTokens + t.OutputTokens, moment(t.StartedAt)}
}

type stepView struct {
	Model   string     `json:"model,omitzero"`
	Millis  int        `json:"ms"`
	Text    quoted     `json:"text,omitzero"`
	Error   quoted     `json:"error,omitzero"`
	Dropped bool       `json:"dropped,omitzero"`
	Calls   []callView `json:"calls,omitempty"`
}

type callView struct {
	Tool      string     `json:"tool"`
	Status    string     `json:"status"`
	Millis    int        `json:"ms"`
	Arguments quoted     `json:"arguments,omitzero"`
	Result    quoted     `json:"result,omitzero"`
	Error     quoted     `json:"error,omitzero"`
	Steps     []stepView `json:"sub_agent_steps,omitempty"`
}

func viewStep(s turns.Step) stepView {
	return stepView{s.Model, int(s.Millis), quote(s.Text), quote(s.Error), s.Dropped, each(s.Calls, func(c turns.Call) callView {
		return callView{c.Name, c.Status, int(c.Millis), quote(c.ModelArguments), quote(c.Result), quote(c.Error), each(c.Steps, viewStep)}
	})}
}

func getTrace(ctx context.Context, c call, in struct {
	TurnID id.Turn `json:"turn_id"`
}) (any, error) {
	trace, err := c.Traces.Get(ctx, c.Tenant, in.TurnID)
	return struct {
		Turn     turnView         `json:"turn"`
		Cost     *reports.Amounts `json:"cost,omitzero"`
		Steps    []stepView       `json:"steps"`
		Messages []messageView    `json:"messages"`
	}{viewTurn(trace.Turn), trace.Cost, each(trace.Steps, viewStep), each(trace.Messages, viewMessage)}, err
}

func getReport(ctx context.Context, c call, in struct {
	By   string `json:"by,omitzero" enum:"day,agent,ad" doc:"Adds a row for each of these that had any activity. Without it there is only the total."`
	From string `json:"from,omitzero" format:"date" doc:"The first day, in the business's time zone. By default the report has 30 days."`
	To   string `json:"to,omitzero" format:"date" doc:"The last day. Today unless given."`
}) (any, error) {
	tenant, err := c.Tenants.Get(ctx, c.Tenant)
	if err != nil {
		return nil, err
	}
	report, err := c.Reports.Report(ctx, tenant, reports.Query{By: cmp.Or(in.By, "day"), From: in.From, To: in.To})
	if err != nil {
		return nil, err
	}
	report.Rows = slices.DeleteFunc(report.Rows, func(r *reports.Row) bool {
		return in.By == "" || r.Conversations+r.Conversions+r.BilledMessages+r.Tokens.Input == 0
	})
	return report, nil
}

type named[ID any] struct {
	ID     ID            `json:"id"`
	Name   string        `json:"name"`
	Role   accounts.Role `json:"role,omitzero"`
	Number string        `json:"number,omitzero"`
}

func listMembers(ctx context.Context, c call, in Paging) (any, error) {
	list, err := c.Accounts.Members(ctx, c.Caller.Caller, in.page())
	return pageOf(list, func(m accounts.Member) named[id.User] { return named[id.User]{ID: m.ID, Name: m.Name, Role: m.Role} }), err
}

func listChannels(ctx context.Context, c call, in Paging) (any, error) {
	list, err := c.Channels.List(ctx, c.Tenant, in.page())
	return pageOf(list, func(ch channels.Channel) named[id.Channel] {
		return named[id.Channel]{ID: ch.ID, Name: ch.Name, Number: ch.DisplayNumber}
	}), err
}

func listTemplates(ctx context.Context, c call, in struct {
	ChannelID id.Channel `json:"channel_id"`
	Paging
}) (any, error) {
	return c.Templates.List(ctx, c.Tenant, in.ChannelID, in.page())
}
