// Package turns is the engine's caller for live conversations: it decides when a
// turn begins, keeps its journal, commits its outcome and explains it afterwards.
package turns

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/singleflight"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// cachedSetups is how many channels a worker keeps ready.
const cachedSetups = 4096

// Setup is a channel and its agent as of one revision of the tenant's settings.
// Every step reads the current revision, so a change takes effect at the next step.
type Setup struct {
	Revision int64
	// Channel is nil, and Agent may be, when Problem says why.
	Channel *channels.Live
	// Agent is nil when the channel has none.
	Agent   *agents.Agent
	Problem error
}

// Setups loads and caches each channel's Setup.
type Setups struct {
	db       *db.DB
	tenants  *tenants.Store
	channels *channels.Store
	loader   *agents.Loader

	cache   *lru.Cache[id.Channel, *Setup]
	loading singleflight.Group
}

// NewSetups returns an empty cache.
func NewSetups(database *db.DB, tenants *tenants.Store, channels *channels.Store, loader *agents.Loader) *Setups {
	cache, _ := lru.New[id.Channel, *Setup](cachedSetups) // fails only for a size below 1
	return &Setups{db: database, tenants: tenants, channels: channels, loader: loader, cache: cache}
}

// Cached gives the channel's Setup if one as new as revision is at hand, and otherwise nil.
func (s *Setups) Cached(channel id.Channel, revision int64) *Setup {
	if setup, ok := s.cache.Get(channel); ok && setup.Revision >= revision {
		return setup
	}
	return nil
}

// Get gives a Setup as new as revision. It fails only while the database is away.
func (s *Setups) Get(ctx context.Context, tenant id.Tenant, channel id.Channel, revision int64) (*Setup, error) {
	if setup := s.Cached(channel, revision); setup != nil {
		return setup, nil
	}
	loaded, err, _ := s.loading.Do(fmt.Sprint(channel, revision), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*time.Second)
		defer cancel()
		setup := &Setup{Revision: revision}
		if setup.Problem = s.load(ctx, tenant, channel, setup); db.Unavailable(setup.Problem) || ctx.Err() != nil {
			return setup, setup.Problem
		}
		s.cache.Add(channel, setup)
		return setup, nil
	})
	return loaded.(*Setup), err //nolint:errcheck,forcetypeassert // what the function above returns
}

func (s *Setups) load(ctx context.Context, tenantID id.Tenant, channel id.Channel, setup *Setup) error {
	live, err := s.channels.Live(ctx, tenantID, channel)
	if err != nil {
		return err
	}
	if setup.Channel = live; live.Agent.IsZero() {
		return nil
	}
	tenant, err := s.tenants.Get(ctx, tenantID)
	if err != nil {
		return err
	}
	agent, err := s.loader.Load(ctx, tenant, live.Agent)
	if err != nil {
		return err
	}
	err = s.db.InTenant(ctx, tenantID, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO prompts (tenant_id, digest, instructions, tools) VALUES ($1, $2, $3, $4::text::json) ON CONFLICT DO NOTHING`,
			tenantID, agent.Digest, db.Text(agent.Instructions), db.JSON{Value: agent.Offered})
		return err
	})
	if err == nil {
		setup.Agent = agent
	}
	return err
}
