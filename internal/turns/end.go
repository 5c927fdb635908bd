package turns

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/tenants"
)

// The outcomes of a turn that has ended.
const (
	Answered    = "answered"
	Failed      = "failed"
	Interrupted = "interrupted"
)

// ReasonHandover is why a conversation waits when its agent asked for a person.
const ReasonHandover = "handover"

// Skip is what the model answers to a follow-up that it finds out of place.
const Skip = "[skip]"

// sqlEnd records the first model's usage too, which spares most turns a statement.
const sqlEnd db.Bulk = `
WITH ended AS (
UPDATE turns t
SET outcome = s.outcome, reason = s.reason, reason_detail = s.reason_detail,
    input_tokens = s.input, cached_tokens = s.cached, output_tokens = s.output, last_seq = s.last_seq, ended_at = clock_timestamp()
FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[], $5::bigint[], $6::bigint[], $7::bigint[], $8::int[],
            $9::text[], $10::bigint[], $11::bigint[], $12::bigint[], $13::bigint[])
  AS s (id, outcome, reason, reason_detail, input, cached, output, last_seq, model, model_input, model_cached, model_output, discarded)
WHERE t.id = s.id AND t.ended_at IS NULL
RETURNING t.tenant_id, t.agent_id, t.episode_id, s.model, s.model_input, s.model_cached, s.model_output, s.discarded)
INSERT INTO usage (tenant_id, agent_id, episode_id, model, input, cached, output, discarded) SELECT * FROM ended WHERE model <> ''`

// A turn that ended in an earlier transaction has been counted.
const sqlMoreUsage db.Bulk = `
INSERT INTO usage (tenant_id, agent_id, episode_id, model, input, cached, output)
SELECT t.tenant_id, t.agent_id, t.episode_id, s.model, s.input, s.cached, s.output
FROM unnest($1::uuid[], $2::text[], $3::bigint[], $4::bigint[], $5::bigint[]) AS s (id, model, input, cached, output)
JOIN turns t ON t.id = s.id AND (t.ended_at IS NULL OR t.ended_at >= now())`

// End commits what a Run came to: the turn's messages, status, tags and conversions,
// all at once. A run that was overtaken or broke down leaves the turn open for another.
func End(c *inbox.Change, run *Run) {
	open := &c.Work.Turn
	if open.ID != run.turn.ID {
		return
	}
	outcome := run.outcome
	if run.optional && strings.Contains(outcome.Reply, Skip) {
		outcome.Reply = ""
	}
	stale := (outcome.Reply != "" || run.early != nil && outcome.Failure != nil) && run.Superseded(c)
	if stale {
		outcome.DropAnswer()
	}
	saveEntries(c.Queue, c.Ref, outcome.Unsaved, false)
	switch {
	case db.Unavailable(run.err):
		return
	case run.broke() && !run.abandon:
		open.Recoveries++
		return
	case run.broke(): // not even its journal can be read
		outcome.Failure = &brokeDown
	case run.err != nil, stale && !open.Interrupted:
		if run.early == nil { // an early start has been counted as that
			open.Restarts = max(open.Restarts, run.turn.Restarts+1)
		}
		return
	}

	result := Answered
	apply(c, run, outcome)
	switch {
	case open.Interrupted:
		result, outcome.Failure = Interrupted, nil
	case outcome.Failure != nil:
		result = Failed
		switch {
		case run.optional:
			c.Answer(run.seen)
		case c.Status == inbox.Waiting && tenants.Halt(outcome.Failure.Reason).Err() != nil:
			// It was given to people. With the halt as its reason, it would be taken back from them.
		default:
			c.Escalate(outcome.Failure.Reason, outcome.Failure.Detail)
		}
	default:
		c.Answer(outcome.Seen)
		if c.Status == inbox.Resolved && c.Unanswered() {
			c.Move(inbox.Bot, "")
		}
	}
	finish(c, open.ID, result, outcome, c.LastSeq)
	*open = inbox.OpenTurn{}
}

// finish closes a turn's row.
func finish(c *inbox.Change, turn id.Turn, result string, outcome agents.Outcome, lastSeq int) {
	failure := cmp.Or(outcome.Failure, &agents.Failure{})
	var first agents.ModelUsage
	for i, used := range outcome.ByModel {
		if i == 0 {
			first = used
		} else {
			c.Add(sqlMoreUsage, turn, used.Model, used.Input, used.Cached, used.Output)
		}
	}
	c.Add(sqlEnd, turn, result, failure.Reason, db.Text(failure.Detail), outcome.Usage.Input, outcome.Usage.Cached, outcome.Usage.Output, lastSeq,
		first.Model, first.Input, first.Cached, first.Output, outcome.Discarded)
}

// apply turns an outcome into changes. After a takeover only tags and conversions
// count, and elements become drafts.
func apply(c *inbox.Change, run *Run, outcome agents.Outcome) {
	interrupted := c.Work.Turn.Interrupted
	steers := c.Status == inbox.Bot && !interrupted
	var agent agents.Identity
	if run.setup.Agent != nil {
		agent = run.setup.Agent.Identity
	}
	c.By = inbox.Actor{Author: inbox.ByAgent, Name: agent.Name}
	like := inbox.Message{Author: inbox.ByAgent, Turn: run.turn.ID, Seen: outcome.Seen}
	send := func(by agents.Identity, tool string, element elements.Element) {
		like.Sender, like.Tool = by.Name, tool
		for _, m := range outbox.Enqueue(c, like, element) {
			if like.Follows = true; interrupted {
				m.Withdraw()
			}
		}
	}
	if run.hasRequests && !run.broke() {
		run.waiting.Close(c)
	}
	var (
		handover *agents.Handover
		asked    []id.Approval
	)
	for _, effect := range outcome.Effects {
		by := cmp.Or(effect.By, agent)
		for _, element := range effect.Send {
			send(by, effect.Tool, element)
		}
		c.Tag(effect.AddTags, effect.RemoveTags)
		if effect.Event != nil {
			conversions.Record(c, *effect.Event, conversions.Source{TurnID: run.turn.ID, AgentID: by.ID, Tool: effect.Tool})
		}
		if request := effect.Request; request != nil && !slices.Contains(asked, request.ID) {
			asked = append(asked, request.ID)
			if approvals.Open(c, run.turn.ID, request); request.Approver == agents.Customer && !interrupted {
				send(by, effect.Tool, approvals.Buttons(request, run.setup.Locale))
			}
		}
		if handover = cmp.Or(effect.Handover, handover); effect.Status != "" && steers {
			if c.Move(inbox.Status(effect.Status), effect.StatusName); c.Status == inbox.Waiting {
				c.Reason, c.ReasonDetail = inbox.ReasonTool, effect.Tool
			}
		}
	}
	if outcome.Reply != "" {
		send(agent, "", elements.Text(outcome.Reply))
	}
	if handover != nil && steers {
		if c.Escalate(ReasonHandover, handover.Reason); handover.Summary != "" {
			c.AddNote(inbox.ByAgent, agent.Name, handover.Summary).Turn = run.turn.ID
		}
	}
}
