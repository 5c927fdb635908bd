package inbox

import (
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// An episode is one visit of a customer, and what reports count as a conversation.
// It begins with their first message, with one that comes from an ad, and with one
// that finds the conversation resolved or its window closed. The one before is then over.

const sqlBeginEpisode db.Bulk = `
WITH ended AS (
    UPDATE episodes e SET resolved_at = now() FROM unnest($1::uuid[], $8::uuid[]) AS s (tenant_id, id)
    WHERE e.tenant_id = s.tenant_id AND e.id = s.id AND e.resolved_at IS NULL)
INSERT INTO episodes (tenant_id, id, conversation_id, agent_id, ad_id, ad, needed_person)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::uuid[], $5::text[], $6::text[]::json[], $7::bool[])`

func (c *Change) beginEpisode(agent id.Agent, ad *whatsapp.Referral) {
	var adID string
	if ad != nil {
		adID = ad.SourceID
	}
	previous := c.Episode
	c.Episode = id.New[id.Episode]()
	c.Add(sqlBeginEpisode, c.Tenant, c.Episode, c.ID, agent, adID, db.JSON{Value: ad}, c.Status == Waiting || c.Status == Human, previous)
}

const sqlMoveEpisode = `
UPDATE episodes SET needed_person = needed_person OR $3 IN ('waiting', 'human'), resolved_at = CASE $3 WHEN 'resolved' THEN now() END,
                    moved_at = now()
WHERE tenant_id = $1 AND id = $2`

func (c *Change) saveEpisode(before *Change) {
	if c.Status != before.Status && !c.Episode.IsZero() {
		c.Exec(sqlMoveEpisode, c.Tenant, c.Episode, string(c.Status))
	}
}
