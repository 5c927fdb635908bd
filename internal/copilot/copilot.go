// Package copilot drafts replies for attendants. Making a suggestion has no way to
// reach the customer: only an attendant's own action sends any of it.
package copilot

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
	"github.com/prosahq/prosa/internal/turns"
)

// EventUpdated is published when a suggestion is made or decided.
const EventUpdated = "suggestion.updated"

// Service makes suggestions and takes attendants' decisions on them.
type Service struct {
	DB       *db.DB
	Inbox    *inbox.Store
	Runner   *turns.Runner
	Outreach *outreach.Service
}

// Request asks for a suggestion.
type Request struct {
	Instruction string `json:"instruction,omitzero" maxLength:"2000" example:"shorter" doc:"Steers it. Copilot is also shown its last suggestion, if that is still open."`
}

// Suggest makes a suggestion that an attendant asked for, with all the tools that need no approval.
func (s *Service) Suggest(ctx context.Context, ref inbox.Ref, request Request) (Suggestion, error) {
	task := draftTask
	if instruction := strings.TrimSpace(request.Instruction); instruction != "" {
		latest, err := s.List(ctx, ref, db.Page{Limit: 1})
		if err != nil {
			return Suggestion{}, err
		}
		if len(latest.Items) > 0 && latest.Items[0].State == Open {
			task += fmt.Sprintf("\n[Your last draft: %q. If that is enough to go on, call no tool again.]", latest.Items[0].Text)
		}
		task += "\n[The attendant asks: " + instruction + "]"
	}
	return s.make(ctx, ref, task, request.Instruction, false)
}

const sqlInsert = `
INSERT INTO suggestions (tenant_id, id, conversation_id, turn_id, asked_seq, ahead, instruction, text, tools, drafts)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9::text::json, $10::text::json) ON CONFLICT DO NOTHING`

func (s *Service) make(ctx context.Context, ref inbox.Ref, task, instruction string, ahead bool) (Suggestion, error) {
	made, err := s.Runner.Consult(ctx, ref, task, ahead)
	if err != nil {
		return Suggestion{}, err
	}
	tools, drafts := []ToolUse{}, []Draft{}
	for _, entry := range made.Entries {
		if result := entry.Result; result != nil && result.SameAs == nil {
			tools = append(tools, ToolUse{Name: result.Tool, Failed: result.Failed})
		}
	}
	for _, effect := range made.Outcome.Effects {
		for _, element := range effect.Send {
			drafts = append(drafts, Draft{Tool: effect.Tool, Element: element})
		}
	}
	// A charge that a tool has made is kept, whatever became of the model.
	if failure := made.Outcome.Failure; failure != nil && len(drafts) == 0 {
		return Suggestion{}, fault.Conflict("Copilot has no suggestion (turn %s): %s", made.Turn, failure.Detail)
	}
	suggestion := id.New[id.Suggestion]()
	ctx = context.WithoutCancel(ctx)
	err = s.Inbox.Apply(ctx, ref, func(c *inbox.Change) error {
		c.Exec(sqlInsert, c.Tenant, suggestion, c.ID, made.Turn, made.AskedSeq, ahead, db.Text(instruction),
			db.Text(turns.Reply(made.Outcome.Reply)), db.JSON{Value: tools}, db.JSON{Value: drafts})
		emit(c, suggestion)
		return nil
	})
	if err != nil {
		return Suggestion{}, err
	}
	return s.Get(ctx, ref.Tenant, suggestion)
}

func emit(c *inbox.Change, suggestion id.Suggestion) {
	c.Emit(EventUpdated, struct {
		inbox.About
		SuggestionID id.Suggestion `json:"suggestion_id"`
	}{c.About(), suggestion})
}

// aheadAfter lets a customer finish a burst before a suggestion is made for it.
const aheadAfter = 2 * time.Second

const sqlWanted = `
SELECT FROM conversations c
WHERE id = $1 AND tenant_id = $2 AND asked_seq = $3 AND asked_seq > answered_seq AND status IN ('waiting', 'human')
  AND NOT EXISTS (SELECT FROM suggestions WHERE conversation_id = c.id AND asked_seq = $3)`

// Work does an [inbox.AheadJob]. Nobody asked, so only the read-only tools run.
func (s *Service) Work(ctx context.Context, job *river.Job[inbox.AheadJob]) error {
	if wait := aheadAfter - time.Since(job.CreatedAt); wait > 0 {
		return river.JobSnooze(wait)
	}
	ref := inbox.Ref{Tenant: job.Args.Tenant, ID: job.Args.Conversation}
	err := s.DB.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlWanted, ref.ID, ref.Tenant, job.Args.AskedSeq).Scan()
	})
	if err == nil {
		_, err = s.make(ctx, ref, draftTask, "", true)
	}
	if _, refused := errors.AsType[*fault.Error](err); refused {
		slog.InfoContext(ctx, "no suggestion was made ahead of time", "conversation", ref.ID)
	} else if !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	return nil
}

const draftTask = "[Draft the attendant's next message to the customer.]"
