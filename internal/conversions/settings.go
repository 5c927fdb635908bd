package conversions

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Settings say whether and how a channel's conversions go to Meta's Conversions API.
type Settings struct {
	Enabled   bool              `json:"enabled" doc:"Whether Meta is told of conversions that came from an ad. False at first."`
	Events    map[string]string `json:"events,omitempty" maxProperties:"200" doc:"Meta's name for each of yours, such as LeadSubmitted, or an empty text to keep it from Meta. Usual names, such as purchase and lead, need no entry."`
	DatasetID string            `json:"dataset_id,omitzero" readOnly:"true" doc:"Where they are in Meta's Events Manager."`

	// account is the one that DatasetID belongs to.
	account string
}

// eventName gives Meta's name for an event, if it is to have one.
func (s Settings) eventName(name string) (string, bool) {
	if mapped, ok := s.Events[name]; ok {
		name = mapped
	}
	return whatsapp.EventName(name)
}

// Settings reads those of a connected channel.
func (s *Store) Settings(ctx context.Context, tenant id.Tenant, channel id.Channel) (Settings, error) {
	if _, err := s.channels.Get(ctx, tenant, channel); err != nil {
		return Settings{}, err
	}
	return s.settings(ctx, tenant, channel)
}

const sqlSettings = `SELECT enabled, events, dataset_id, waba_id FROM conversion_settings WHERE tenant_id = $1 AND channel_id = $2`

func (s *Store) settings(ctx context.Context, tenant id.Tenant, channel id.Channel) (found Settings, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlSettings, tenant, channel).Scan(&found.Enabled, &found.Events, &found.DatasetID, &found.account)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return found, err
}

const sqlConfigure = `
INSERT INTO conversion_settings (tenant_id, channel_id, enabled, events, dataset_id, waba_id) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (tenant_id, channel_id) DO UPDATE SET enabled = $3, events = $4, dataset_id = $5, waba_id = $6`

// Configure replaces a channel's settings. Turning them on asks Meta for the dataset,
// so a token that lacks the permission is found out now and not at the first sale.
func (s *Store) Configure(ctx context.Context, tenant id.Tenant, channel id.Channel, in Settings) (Settings, error) {
	settings := Settings{Enabled: in.Enabled, Events: map[string]string{}}
	for _, name := range slices.Sorted(maps.Keys(in.Events)) {
		known, ok := in.eventName(name)
		if settings.Events[name] = known; !ok && in.Events[name] != "" {
			return in, fault.Invalid("events."+name, "not one of Meta's events, such as Purchase, LeadSubmitted or OrderCreated")
		}
	}
	live, err := s.channels.Live(ctx, tenant, channel)
	if err != nil {
		return in, err
	}
	if live.Disconnected {
		return in, fault.NotFound("channel")
	}
	if settings.Enabled {
		if settings.DatasetID, err = s.graph.Dataset(ctx, live.Number); stateAfter(err) == Failed {
			return in, fault.Invalid("enabled", "Meta gave no dataset for the account: %v", err)
		} else if err != nil {
			return in, fmt.Errorf("%w (%w)", channels.ErrMetaUnavailable, err)
		}
	}
	return settings, s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlConfigure, tenant, channel, settings.Enabled, settings.Events, settings.DatasetID, live.Number.WABAID)
		return err
	})
}
