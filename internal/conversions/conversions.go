// Package conversions records what a conversation achieved, such as a purchase.
package conversions

import (
	"context"
	"encoding/json"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/effects"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Source is what reported a conversion.
type Source struct {
	TurnID  id.Turn  `json:"turn_id,omitzero"`
	AgentID id.Agent `json:"agent_id,omitzero"`
	Tool    string   `json:"tool,omitzero"`
}

// Conversion is a recorded event.
type Conversion struct {
	ID             id.Conversion      `json:"id"`
	Name           string             `json:"name"`
	ExternalID     string             `json:"external_id,omitzero" doc:"The event's own id. A name and id count once."`
	Value          *elements.Centavos `json:"value" nullable:"true"`
	Currency       string             `json:"currency"`
	Properties     json.RawMessage    `json:"properties,omitzero"`
	ConversationID id.Conversation    `json:"conversation_id,omitzero"`
	ChannelID      id.Channel         `json:"channel_id,omitzero"`
	Source
	Ad        *whatsapp.Referral `json:"ad,omitzero" doc:"The ad that began the visit, or else the last that the customer clicked in seven days."`
	Meta      Delivery           `json:"meta,omitzero" doc:"Given when it came from an ad and its channel reports to Meta."`
	CreatedAt time.Time          `json:"created_at"`
}

const sqlInsert db.Bulk = `
INSERT INTO conversions (tenant_id, id, name, external_id, centavos, currency, properties, conversation_id, turn_id, agent_id, tool, episode_id,
                         channel_id, ad_id, ad)
SELECT tenant_id, id, name, nullif(external_id, ''), centavos, currency, nullif(properties, '')::json, conversation_id, turn_id, agent_id, tool, episode_id,
       channel_id, coalesce(e.ad_id, ''), e.ad
FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[], $5::bigint[], $6::text[], $7::text[], $8::uuid[], $9::uuid[], $10::uuid[], $11::text[], $12::uuid[], $13::uuid[])
  AS s (tenant_id, id, name, external_id, centavos, currency, properties, conversation_id, turn_id, agent_id, tool, episode_id, channel_id)
LEFT JOIN LATERAL (SELECT ad_id, ad FROM episodes
                   WHERE conversation_id = s.conversation_id AND ad IS NOT NULL AND (id = s.episode_id OR started_at > now() - interval '7 days')
                   ORDER BY started_at DESC, id DESC LIMIT 1) e ON true
ON CONFLICT DO NOTHING`

// Record saves an event with the change, unless the tenant has one with its name and id.
func Record(c *inbox.Change, event effects.Event, source Source) {
	conversion := id.New[id.Conversion]()
	c.Add(sqlInsert, c.Tenant, conversion, db.Text(event.Name), db.Text(event.ID), (*int64)(event.Value), event.Currency,
		db.Text(string(event.Properties)), c.ID, source.TurnID, source.AgentID, db.Text(source.Tool), c.Episode, c.Channel)
	c.Job(Job{Tenant: c.Tenant, Conversion: conversion})
}

// Store reads conversions and announces them.
type Store struct {
	db       *db.DB
	channels *channels.Store
	graph    *whatsapp.Client
}

// NewStore returns a Store.
func NewStore(database *db.DB, channels *channels.Store, graph *whatsapp.Client) *Store {
	return &Store{db: database, channels: channels, graph: graph}
}

const sqlSelect = `
SELECT id, name, coalesce(external_id, ''), centavos, currency, properties, conversation_id, turn_id, agent_id, tool, created_at,
       channel_id, ad, meta_state, meta_event, meta_error
FROM conversions WHERE tenant_id = $1 `

func scan(row pgx.CollectableRow) (c Conversion, err error) {
	err = row.Scan(&c.ID, &c.Name, &c.ExternalID, &c.Value, &c.Currency, (*[]byte)(&c.Properties),
		&c.ConversationID, &c.TurnID, &c.AgentID, &c.Tool, &c.CreatedAt, &c.ChannelID, db.JSON{Value: &c.Ad}, &c.Meta.State, &c.Meta.Event, &c.Meta.Error)
	return c, err
}

// List gives a tenant's conversions, the newest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, page db.Page) (db.List[Conversion], error) {
	return db.Listing[Conversion, id.Conversion]{
		SQL:   sqlSelect + `AND id < $2 ORDER BY id DESC LIMIT $3`,
		Start: id.Conversion{0xff},
		Scan:  scan,
		Key:   func(c Conversion) id.Conversion { return c.ID },
	}.Read(ctx, s.db, tenant, page)
}

// Get reads one conversion.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, conversion id.Conversion) (Conversion, error) {
	return db.Get(ctx, s.db, tenant, fault.NotFound("conversion"), scan, sqlSelect+`AND id = $2`, conversion)
}

// Delete removes a conversion that was recorded by mistake.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, conversion id.Conversion) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `DELETE FROM conversions WHERE tenant_id = $1 AND id = $2`, tenant, conversion)
		if err == nil && deleted.RowsAffected() == 0 {
			return fault.NotFound("conversion")
		}
		return err
	})
}
