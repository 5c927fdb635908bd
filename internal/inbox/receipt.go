package inbox

import (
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

const sqlFindReceipt db.Bulk = `
SELECT s.n, r.placeholder, r.early
FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS s (channel_id, wamid, n)
JOIN receipts r ON r.channel_id = s.channel_id AND r.wamid = s.wamid`

func (r receipts) read(c *Change, channel id.Channel, wamid string) {
	c.Ask(sqlFindReceipt, func(row pgx.Rows) error {
		var found receipt
		err := row.Scan(nil, &found.placeholder, db.JSON{Value: &found.early})
		r[wamid] = found
		return err
	}, channel, wamid)
}

const sqlInsertReceipt db.Bulk = `
INSERT INTO receipts (channel_id, wamid, tenant_id, placeholder) SELECT * FROM unnest($1::uuid[], $2::text[], $3::uuid[], $4::bool[])`

const sqlFillReceipt = `UPDATE receipts SET placeholder = $3, early = NULL WHERE channel_id = $1 AND wamid = $2`

// take reports whether m is still to be stored, and if so records that it is.
func (r receipts) take(c *Change, channel id.Channel, m whatsapp.Message) (fresh bool, early *whatsapp.Content) {
	placeholder := m.Content.Kind == whatsapp.KindUnsupported
	was, heardOf := r[m.ID]
	switch {
	case !heardOf:
		c.Add(sqlInsertReceipt, channel, m.ID, c.Tenant, placeholder)
	case was.early != nil, was.placeholder && !placeholder:
		c.Exec(sqlFillReceipt, channel, m.ID, placeholder)
	default:
		return false, nil
	}
	r[m.ID] = receipt{placeholder: placeholder}
	return true, was.early
}

// Nothing replaces a deletion, or the receipt of a message that has come.
const sqlKeepForLater = `
INSERT INTO receipts AS r (channel_id, wamid, tenant_id, placeholder, early) VALUES ($1, $2, $3, true, $4::text::json)
ON CONFLICT (channel_id, wamid) DO UPDATE SET early = excluded.early WHERE r.early->>'kind' = $5`

// keepForLater holds an edit or a deletion until its message comes. Meta delivers in any order.
func (c *Change) keepForLater(amendment whatsapp.Content) {
	if amendment.Kind != whatsapp.KindReaction {
		c.Exec(sqlKeepForLater, c.Channel, amendment.TargetID, c.Tenant, db.JSON{Value: amendment}, string(whatsapp.KindEdit))
	}
}
