package turns

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/telemetry"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Runner runs turns.
type Runner struct {
	DB     *db.DB
	Inbox  *inbox.Store
	Setups *Setups
	Graph  *whatsapp.Client
	Media  *media.Fetcher
}

// Do takes a Run as far as it goes. Pass it to End afterwards. When wanted ends, the
// model is cut short but running tools are not.
func (r *Runner) Do(ctx, wanted context.Context, lease inbox.Lease, run *Run) {
	measured := telemetry.StartTurn(ctx, telemetry.About{Tenant: lease.Tenant, Conversation: lease.ID, Turn: run.turn.ID})
	defer func() { measured.End(run.result()) }()
	ctx, wanted = measured.In(ctx), measured.In(wanted)
	run.err = safe.Call(func() error {
		turn, asked, err := r.read(ctx, wanted, lease.Ref, run)
		if err != nil {
			return err
		}
		// The customer may have deleted all that they had asked.
		if run.abandon || !slices.ContainsFunc(turn.Messages, func(m agents.Message) bool { return m.Role == models.User && m.Seq > run.answered }) {
			run.outcome = agents.Abandon(turn, run.failure)
			return nil
		}
		agent, err := r.Setups.pinned(ctx, run.want, run.setup, run.turn.Versions)
		if err != nil {
			return err
		}
		turn.Pix = run.setup.Channel.Pix
		turn.Journal = &journal{Runner: r, lease: lease, run: run, wanted: wanted}
		if run.early != nil {
			turn.Held = run.early.by
		}
		if asked != "" && !run.optional {
			defer r.showTyping(wanted, run.setup.Channel.Number, asked)()
		}
		run.outcome, err = agent.Run(ctx, wanted, turn)
		run.outcome.Reply = Reply(run.outcome.Reply)
		run.awaitRelease(wanted) // End sees what overtook it
		return err
	})
	if run.broke() && !errors.Is(run.err, inbox.ErrNotLeased) && !fault.Is(run.err, fault.KindNotFound) && ctx.Err() == nil {
		slog.ErrorContext(ctx, "a turn broke down", "tenant", lease.Tenant, "conversation", lease.ID, "turn", run.turn.ID, "error", run.err)
	}
}

func (r *Run) broke() bool { return r.err != nil && !errors.Is(r.err, agents.ErrSuperseded) }

// Reply turns a model's Markdown into WhatsApp's formatting. What renders as nothing stays as it was written.
func Reply(markdown string) string {
	return cmp.Or(strings.TrimSpace(whatsapp.Format(markdown)), markdown)
}
