// Package templates keeps a copy of each channel's message templates, and says
// whether one may be sent.
package templates

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// SyncJob asks for a channel's templates to be read again.
type SyncJob struct {
	Tenant  id.Tenant  `json:"tenant"`
	Channel id.Channel `json:"channel"`
}

// Kind implements [river.JobArgs].
func (SyncJob) Kind() string { return "sync_templates" }

// InsertOpts implements [river.JobArgsWithInsertOpts]. Meta allows few management
// calls, so a channel has one such job at a time.
func (SyncJob) InsertOpts() river.InsertOpts {
	return river.InsertOpts{MaxAttempts: 5, UniqueOpts: river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
		rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateScheduled,
	}}}
}

// Store reads and syncs templates.
type Store struct {
	db       *db.DB
	channels *channels.Store
	graph    *whatsapp.Client
}

// NewStore returns a Store.
func NewStore(database *db.DB, channels *channels.Store, graph *whatsapp.Client) *Store {
	return &Store{db: database, channels: channels, graph: graph}
}

const sqlInsert db.Bulk = `
INSERT INTO templates (tenant_id, channel_id, name, language, template)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::text[]::json[]) ON CONFLICT DO NOTHING`

// Sync replaces a channel's templates with those that Meta has now.
func (s *Store) Sync(ctx context.Context, tenant id.Tenant, channel id.Channel) error {
	live, err := s.channels.Live(ctx, tenant, channel)
	if err != nil {
		return err
	} else if live.Disconnected {
		return fault.NotFound("channel")
	}
	found, err := s.graph.Templates(ctx, live.Number)
	if err != nil {
		return fault.Conflict("Meta did not list the templates: %v", err)
	}
	return s.db.Run(ctx, db.Step{Tenant: tenant, Lock: channel.Lock(), Write: func(q *db.Queue) error {
		q.Exec(`DELETE FROM templates WHERE tenant_id = $1 AND channel_id = $2`, tenant, channel)
		for i, template := range found {
			q.Add(sqlInsert, tenant, channel, db.Text(template.Name), db.Text(template.Language), db.JSON{Value: &found[i]})
		}
		return nil
	}})
}

// Work does a SyncJob.
func (s *Store) Work(ctx context.Context, job *river.Job[SyncJob]) error {
	if err := s.Sync(ctx, job.Args.Tenant, job.Args.Channel); !fault.Is(err, fault.KindNotFound) {
		return err
	}
	return nil
}

// List gives a channel's templates by name.
func (s *Store) List(ctx context.Context, tenant id.Tenant, channel id.Channel, page db.Page) (list db.List[whatsapp.Template], err error) {
	var after [2]string
	if err := page.After(&after); err != nil {
		return list, err
	}
	if _, err := s.channels.Get(ctx, tenant, channel); err != nil {
		return list, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `
SELECT template FROM templates WHERE tenant_id = $1 AND channel_id = $2 AND (name, language) > ($3, $4) ORDER BY name, language LIMIT $5`,
			tenant, channel, after[0], after[1], page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowTo[whatsapp.Template])
		list = db.NewList(found, page, func(t whatsapp.Template) [2]string { return [2]string{t.Name, t.Language} })
		return err
	})
	return list, err
}

const sqlCheck = `
SELECT p.opted_out, t.template
FROM conversations c
JOIN contacts p ON p.tenant_id = c.tenant_id AND p.id = c.contact_id
LEFT JOIN templates t ON t.channel_id = c.channel_id AND t.name = $3 AND t.language = $4
WHERE c.id = $1 AND c.tenant_id = $2`

// Check gives a [fault.Error] if a template element may not be sent in a conversation.
// A template that we do not know may be new, so it is left to Meta; but it may be
// marketing, so it does not go to a contact who has opted out.
func (s *Store) Check(ctx context.Context, tenant id.Tenant, conversation id.Conversation, element elements.Element) error {
	var (
		optedOut bool
		template *whatsapp.Template
	)
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlCheck, conversation, tenant, element.Name, element.Language).Scan(&optedOut, &template)
	})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return fault.NotFound("conversation")
	case err != nil:
		return err
	case optedOut && (template == nil || template.Category == "MARKETING"):
		return fault.Conflict("the customer has opted out of marketing messages")
	case template == nil:
		return nil
	}
	var problems []string
	for _, problem := range template.Check(element) {
		problems = append(problems, problem.String())
	}
	if len(problems) > 0 {
		return fault.Invalid("", "template %s: %s", element.Name, strings.Join(problems, "; "))
	}
	return nil
}
