// Package versions keeps each agent's draft, and lists, compares and restores the
// versions that package agents records whenever an agent is saved.
package versions

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Store keeps every tenant's drafts and versions.
type Store struct {
	DB     *db.DB
	Agents *agents.Store
}

// Version says who published an agent, and when.
type Version struct {
	Number    int       `json:"number"`
	Live      bool      `json:"live" doc:"True of the newest."`
	Author    string    `json:"author" doc:"The user's or the key's name."`
	Note      string    `json:"note,omitzero"`
	Restores  int       `json:"restores,omitzero" doc:"The version that a rollback went back to."`
	CreatedAt time.Time `json:"created_at"`
}

// Snapshot is a version with the agent as it then was.
type Snapshot struct {
	Version
	Agent agents.Config `json:"agent"`
}

const sqlVersions = `
SELECT v.number, v.number = a.version, v.author, v.note, v.restores, v.created_at
FROM agent_versions v JOIN agents a ON a.tenant_id = v.tenant_id AND a.id = v.agent_id
WHERE v.tenant_id = $1 AND v.agent_id = $2 AND v.number <= $3::bigint ORDER BY v.number DESC LIMIT $4`

// upTo reads versions from newest down. Every agent has at least one.
func (s *Store) upTo(ctx context.Context, tenant id.Tenant, agent id.Agent, newest, limit int) (found []Version, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlVersions, tenant, agent, newest, limit)
		found, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Version])
		return err
	})
	if err == nil && len(found) == 0 {
		err = fault.NotFound("agent")
	}
	return found, err
}

// List gives an agent's versions, the newest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, agent id.Agent, page db.Page) (db.List[Version], error) {
	before := math.MaxInt32
	if err := page.After(&before); err != nil {
		return db.List[Version]{}, err
	}
	found, err := s.upTo(ctx, tenant, agent, before-1, page.Fetch())
	return db.NewList(found, page, func(v Version) int { return v.Number }), err
}

// Get returns one version.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, agent id.Agent, number int) (Snapshot, error) {
	config, err := s.Agents.Version(ctx, tenant, agent, number)
	if err != nil {
		return Snapshot{}, err
	}
	found, err := s.upTo(ctx, tenant, agent, number, 1)
	if err != nil {
		return Snapshot{}, err
	}
	return Snapshot{found[0], config}, nil
}

// Release is what is said of a new version.
type Release struct {
	Note string `json:"note,omitzero" maxLength:"2000" doc:"What changed and why."`
}

const sqlAnnotate = `UPDATE agent_versions SET note = $4, restores = $5 WHERE tenant_id = $1 AND agent_id = $2 AND number = $3`

// Restore publishes an earlier version again, as a new one. It leaves the draft alone.
func (s *Store) Restore(ctx context.Context, tenant id.Tenant, agent id.Agent, number int, release Release) (agents.Config, error) {
	old, err := s.Agents.Version(ctx, tenant, agent, number)
	if err != nil {
		return old, err
	}
	live, err := s.Agents.Get(ctx, tenant, agent)
	if err != nil {
		return live, err
	}
	restored, err := s.Agents.Publish(ctx, tenant, agent, settingsOf(old).unlike(settingsOf(live)).patch(), func(tx pgx.Tx, c agents.Config) error {
		if c.Version != live.Version+1 {
			return errPublished
		}
		_, err := tx.Exec(ctx, sqlAnnotate, tenant, agent, c.Version, release.Note, number)
		return err
	})
	return restored, unfit(err, fmt.Sprint("version ", number, " cannot be restored"), old)
}

// unfit turns the refusal of settings that were once valid into a conflict, which names the tool at fault if there is one.
func unfit(err error, what string, c agents.Config) error {
	refusal, ok := errors.AsType[*fault.Error](err)
	if !ok || refusal.Kind != fault.KindInvalid {
		return err
	}
	var i int
	if _, err := fmt.Sscanf(refusal.Field, "tools[%d]", &i); err == nil && i < len(c.Tools) {
		return fault.Conflict("%s: its tool %q: %s", what, c.Tools[i].Name, refusal.Message)
	}
	return fault.Conflict("%s: %v", what, refusal)
}
