package inbox

import (
	"crypto/sha256"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// receipt is what is known of one of WhatsApp's message ids.
type receipt struct {
	// placeholder means that the message's content is still to come.
	placeholder bool
	// early is an edit or a deletion that came before the message.
	early *whatsapp.Content
}

// receipts has, by id, every message of a step that was heard of before.
type receipts map[string]receipt

// digest stands for a wamid, which has the customer's phone in it.
func digest(wamid string) id.Of[receipt] {
	sum := sha256.Sum256([]byte(wamid))
	return id.Of[receipt](sum[:16])
}

const sqlFindReceipt db.Bulk = `
SELECT s.n, r.placeholder, r.early
FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (channel_id, digest, n)
JOIN receipts r ON r.channel_id = s.channel_id AND r.digest = s.digest`

func (r receipts) read(q *db.Queue, channel id.Channel, wamid string) {
	q.Ask(sqlFindReceipt, func(row pgx.Rows) error {
		var found receipt
		err := row.Scan(nil, &found.placeholder, db.JSON{Value: &found.early})
		r[wamid] = found
		return err
	}, channel, digest(wamid))
}

const sqlInsertReceipt db.Bulk = `
INSERT INTO receipts (channel_id, digest, tenant_id, placeholder) SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::bool[])`

const sqlFillReceipt = `UPDATE receipts SET placeholder = $3, early = NULL, conversation_id = NULL WHERE channel_id = $1 AND digest = $2`

// fresh reports whether m is still to be stored.
func (r receipts) fresh(m whatsapp.Message) bool {
	was, heardOf := r[m.ID]
	return !heardOf || was.early != nil || was.placeholder && m.Content.Kind != whatsapp.KindUnsupported
}

// take reports whether m is still to be stored, and if so records that it is.
func (r receipts) take(c *Change, channel id.Channel, m whatsapp.Message) (fresh bool, early *whatsapp.Content) {
	if !r.fresh(m) {
		return false, nil
	}
	placeholder := m.Content.Kind == whatsapp.KindUnsupported
	was, heardOf := r[m.ID]
	if heardOf {
		c.Exec(sqlFillReceipt, channel, digest(m.ID), placeholder)
	} else {
		c.Add(sqlInsertReceipt, channel, digest(m.ID), c.Tenant, placeholder)
	}
	r[m.ID] = receipt{placeholder: placeholder}
	return true, was.early
}

// Nothing replaces a deletion, or the receipt of a message that has come.
const sqlKeepForLater = `
INSERT INTO receipts AS r (channel_id, digest, tenant_id, placeholder, early, conversation_id) VALUES ($1, $2, $3, true, $4::text::json, $6)
ON CONFLICT (channel_id, digest) DO UPDATE SET early = excluded.early WHERE r.early->>'kind' = $5`

// keepForLater holds an edit or a deletion until its message comes. Meta delivers in any order.
func (c *Change) keepForLater(amendment whatsapp.Content) {
	if amendment.Kind != whatsapp.KindReaction {
		c.Exec(sqlKeepForLater, c.Channel, digest(amendment.TargetID), c.Tenant, db.JSON{Value: amendment}, string(whatsapp.KindEdit), c.ID)
	}
}
