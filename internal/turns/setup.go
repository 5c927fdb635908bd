// Package turns is the engine's caller for live conversations: it decides when a
// turn begins, keeps its journal, commits its outcome and explains it afterwards.
package turns

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/hashicorp/golang-lru/v2/expirable"
	"golang.org/x/sync/singleflight"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/tenants"
)

// A worker keeps up to cachedSetups channels ready, each for cachedFor. An agent's compiled
// tools are most of an idle worker's heap, and take milliseconds to load again.
const (
	cachedSetups = 4096
	cachedFor    = 5 * time.Minute
)

// Want names a Setup.
type Want struct {
	Tenant  id.Tenant
	Channel id.Channel
	agents.Variant
}

// Wanted names the Setup that answers a conversation as it now stands.
func Wanted(c *inbox.Change) Want {
	return Want{c.Tenant, c.Channel, agents.Variant{Revision: c.Revision, Mode: agents.ModeLive, Switches: c.Switches}}
}

// key is the same for every revision, so that a new one replaces the old.
func (w Want) key() Want {
	w.Revision = 0
	return w
}

// Setup is a channel and its agent as of one revision of the tenant's settings.
// Every step reads the current revision, so a change takes effect at the next step.
type Setup struct {
	Revision int64
	// Channel is nil, and Agent may be, when Problem says why.
	Channel *channels.Live
	// Agent is nil when the channel has none.
	Agent  *agents.Agent
	Locale string
	// Limits are zero when Problem kept the tenant from being read.
	Limits  tenants.Limits
	Problem error
}

// Setups loads and caches each channel's Setup.
type Setups struct {
	db       *db.DB
	tenants  *tenants.Store
	channels *channels.Store
	loader   *agents.Loader

	cache   *expirable.LRU[Want, *Setup]
	loading singleflight.Group
}

// NewSetups returns an empty cache.
func NewSetups(database *db.DB, tenants *tenants.Store, channels *channels.Store, loader *agents.Loader) *Setups {
	cache := expirable.NewLRU[Want, *Setup](cachedSetups, nil, cachedFor)
	return &Setups{db: database, tenants: tenants, channels: channels, loader: loader, cache: cache}
}

// Cached gives a Setup if one that is new enough is at hand, and otherwise nil.
func (s *Setups) Cached(want Want) *Setup {
	if setup, ok := s.cache.Get(want.key()); ok && setup.Revision >= want.Revision {
		return setup
	}
	return nil
}

// Get gives a Setup. It fails only while the database is away.
func (s *Setups) Get(ctx context.Context, want Want) (*Setup, error) {
	if setup := s.Cached(want); setup != nil {
		return setup, nil
	}
	loaded, err, _ := s.loading.Do(fmt.Sprint(want), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
		defer cancel()
		setup := &Setup{Revision: want.Revision}
		if setup.Problem = s.load(ctx, want, setup); db.Unavailable(setup.Problem) || ctx.Err() != nil {
			return setup, setup.Problem
		}
		s.cache.Add(want.key(), setup)
		return setup, nil
	})
	return loaded.(*Setup), err //nolint:forcetypeassert // what the function above returns
}

// pinned gives the agent of a turn that began with versions. That is setup's, unless one has been published since.
func (s *Setups) pinned(ctx context.Context, want Want, setup *Setup, versions string) (*agents.Agent, error) {
	if versions == setup.Agent.Versions {
		return setup.Agent, nil
	}
	want.Pinned = versions
	old, err := s.Get(ctx, want)
	switch {
	case err != nil:
		return nil, err
	case old.Agent == nil || old.Agent.ID != setup.Agent.ID:
		return nil, cmp.Or(old.Problem, agents.ErrSuperseded)
	}
	return old.Agent, nil
}

const sqlSavePrompt db.Bulk = `
INSERT INTO prompts (tenant_id, digest, instructions, tools)
SELECT * FROM unnest($1::uuid[], $2::text[], $3::text[], $4::text[]::json[]) ON CONFLICT DO NOTHING`

func (s *Setups) load(ctx context.Context, want Want, setup *Setup) (err error) {
	if setup.Channel, err = s.channels.Live(ctx, want.Tenant, want.Channel); err != nil {
		return err
	}
	agentID := setup.Channel.Agent
	if want.Mode == agents.ModeCopilot {
		agentID = setup.Channel.Copilot
	}
	tenant, err := s.tenants.Get(ctx, want.Tenant)
	if setup.Locale, setup.Limits = tenant.Locale, tenant.Limits; err != nil || agentID.IsZero() {
		return err
	}
	agent, err := s.loader.Load(ctx, tenant, agentID, want.Variant)
	if err != nil {
		return err
	}
	err = s.db.Run(ctx, db.Step{Tenant: want.Tenant, Write: func(q *db.Queue) error {
		q.Add(sqlSavePrompt, want.Tenant, agent.Digest, db.Text(agent.Instructions), db.JSON{Value: agent.Offered})
		return nil
	}})
	if err == nil {
		setup.Agent = agent
	}
	return err
}
