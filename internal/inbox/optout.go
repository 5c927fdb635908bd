package inbox

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
)

// stopWords, as a whole message, ask for no more marketing or follow-ups.
var stopWords = []string{"parar", "pare", "stop", "descadastrar", "unsubscribe", "parar promoções", "stop promotions"}

func asksToStop(content *whatsapp.Content) bool {
	text := content.Text
	if content.Choice != nil {
		text = content.Choice.Title
	}
	return len(text) < 32 && slices.Contains(stopWords, strings.ToLower(strings.Trim(text, " \n.!")))
}

// An older preference may be delivered after a newer one. Meta's times are whole seconds.
const sqlOptOut = `
UPDATE contacts SET opted_out = $3, preference_at = $4
WHERE tenant_id = $1 AND id = $2 AND (preference_at IS NULL OR date_trunc('second', preference_at) <= $4)`

// OptOut records that, as of at, the contact wants no marketing or wants it again.
func (c *Change) OptOut(stopped bool, at time.Time) {
	c.Exec(sqlOptOut, c.Tenant, c.Contact, stopped, at)
}

// Prefer applies a marketing preference that a customer set in WhatsApp.
func (s *Store) Prefer(ctx context.Context, route Route, preference whatsapp.Preference) error {
	return s.WithCustomer(ctx, route, preference.Customer, nil, func(c *Change) error {
		c.OptOut(preference.Stopped, preference.At)
		return nil
	})
}
