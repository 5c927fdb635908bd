package versions

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Draft is an agent's unpublished changes. It holds only the settings that it changes, and the rest follow the live version.
type Draft struct {
	Agent       agents.Config `json:"agent" doc:"As publishing would leave it. Its version is the live one's."`
	Changed     []string      `json:"changed" nullable:"false" doc:"The settings that differ from the live version. Empty when there is no draft."`
	Changes     agents.Patch  `json:"changes" doc:"Their values. A simulation takes this as its draft."`
	BaseVersion int           `json:"base_version" doc:"The version that was live when it began. If that is not agent.version, someone has published since."`
	Author      string        `json:"author,omitzero" doc:"Who last edited it."`
	UpdatedAt   time.Time     `json:"updated_at,omitzero"`
	Problem     string        `json:"problem,omitzero" doc:"Why it could not be published now."`

	changes settings
}

const (
	whereDraft   = ` WHERE tenant_id = $1 AND agent_id = $2`
	sqlReadDraft = `SELECT base_version, changes, author, updated_at FROM agent_drafts` + whereDraft
	// These two miss a draft that has been edited since it was read.
	sqlDropDraft = `DELETE FROM agent_drafts` + whereDraft + ` AND updated_at = $3`
	sqlSaveDraft = `
INSERT INTO agent_drafts AS d (tenant_id, agent_id, base_version, changes, author) VALUES ($1, $2, $4, $5::text::json, $6)
ON CONFLICT (tenant_id, agent_id) DO UPDATE
SET base_version = excluded.base_version, changes = excluded.changes, author = excluded.author, updated_at = excluded.updated_at
WHERE d.updated_at = $3`
)

var (
	errEdited    = fault.Conflict("someone has just edited the draft; look at it, then try again")
	errPublished = fault.Conflict("another version has just been published; look at it, then try again")
)

func (s *Store) draft(ctx context.Context, tenant id.Tenant, agent id.Agent) (d Draft, live agents.Config, err error) {
	if live, err = s.Agents.Get(ctx, tenant, agent); err != nil {
		return d, live, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlReadDraft, tenant, agent).Scan(&d.BaseVersion, db.JSON{Value: &d.changes}, &d.Author, &d.UpdatedAt)
	})
	if err != nil && !errors.Is(err, pgx.ErrNoRows) {
		return d, live, err
	}
	if d.changes = d.changes.unlike(settingsOf(live)); len(d.changes) == 0 {
		d.BaseVersion = live.Version
	}
	d.Agent, d.Changed, d.Changes = recode[agents.Config](recode[settings](live).with(d.changes)), d.changes.names(), d.changes.patch()
	return d, live, s.Agents.Flag(ctx, tenant, d.Agent.Tools)
}

// Draft returns an agent's draft, which has no changes if there is none.
func (s *Store) Draft(ctx context.Context, tenant id.Tenant, agent id.Agent) (Draft, error) {
	d, _, err := s.draft(ctx, tenant, agent)
	if err == nil && len(d.Changed) > 0 {
		if _, err = s.Agents.Preview(ctx, tenant, agent, d.Changes); fault.Is(err, fault.KindInvalid) {
			d.Problem, err = unfit(err, "the draft no longer fits", d.Agent).Error(), nil
		}
	}
	return d, err
}

// Edit changes the draft, and begins one if there is none. It refuses what an update of the agent would.
func (s *Store) Edit(ctx context.Context, tenant id.Tenant, agent id.Agent, patch agents.Patch) (Draft, error) {
	d, live, err := s.draft(ctx, tenant, agent)
	if err != nil {
		return d, err
	}
	published := settingsOf(live)
	edited, err := s.Agents.Preview(ctx, tenant, agent, d.changes.with(recode[settings](patch)).unlike(published).patch())
	if err != nil {
		return d, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		saved, err := tx.Exec(ctx, sqlSaveDraft, tenant, agent, d.UpdatedAt, d.BaseVersion, db.JSON{Value: settingsOf(edited).unlike(published)}, agents.Author(ctx))
		if err == nil && saved.RowsAffected() == 0 || edited.Version != live.Version {
			return errEdited
		}
		return err
	})
	if err != nil {
		return d, err
	}
	d, _, err = s.draft(ctx, tenant, agent)
	return d, err
}

// Discard drops the draft, if there is one.
func (s *Store) Discard(ctx context.Context, tenant id.Tenant, agent id.Agent) error {
	_, err := s.Agents.Get(ctx, tenant, agent)
	return cmp.Or(err, s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM agent_drafts`+whereDraft, tenant, agent)
		return err
	}))
}

// Publication asks for a draft to go live.
type Publication struct {
	Release
	Force bool `json:"force,omitzero" doc:"Publishes even if someone else has since the draft began. The draft's settings replace theirs, and their other changes stay."`
	// These two say what the caller has looked at.
	UpdatedAt   time.Time `json:"updated_at,omitzero" doc:"The draft's, as you read it. If given, a draft that has been edited since is not published."`
	LiveVersion int       `json:"live_version,omitzero" doc:"The live version, as you read it. If given, not even force publishes over a newer one."`
}

// Publish makes the draft the live version.
func (s *Store) Publish(ctx context.Context, tenant id.Tenant, agent id.Agent, in Publication) (agents.Config, error) {
	d, live, err := s.draft(ctx, tenant, agent)
	if err != nil {
		return live, err
	} else if len(d.Changed) == 0 {
		return live, fault.Conflict("the agent has no draft to publish")
	} else if !in.UpdatedAt.IsZero() && !in.UpdatedAt.Equal(d.UpdatedAt) {
		return live, errEdited
	}
	published, err := s.Agents.Publish(ctx, tenant, agent, d.Changes, func(tx pgx.Tx, c agents.Config) error {
		if before := c.Version - 1; before != d.BaseVersion && !in.Force {
			return fault.Conflict("version %d has been published since this draft began from version %d; compare them, then publish with force or discard the draft", before, d.BaseVersion)
		} else if in.LiveVersion != 0 && in.LiveVersion != before {
			return errPublished
		}
		dropped, err := tx.Exec(ctx, sqlDropDraft, tenant, agent, d.UpdatedAt)
		if err != nil || dropped.RowsAffected() == 0 {
			return cmp.Or(err, errEdited)
		}
		_, err = tx.Exec(ctx, sqlAnnotate, tenant, agent, c.Version, in.Note, 0)
		return err
	})
	return published, unfit(err, "the draft no longer fits", d.Agent)
}
