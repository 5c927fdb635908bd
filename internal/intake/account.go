package intake

import (
	"context"
	"errors"
	"slices"

	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// alarming are the account updates that stop or limit a business's messages.
var alarming = []string{"ACCOUNT_RESTRICTION", "ACCOUNT_VIOLATION", "ACCOUNT_DELETED", "DISABLED_UPDATE", "PARTNER_REMOVED"}

// storeAccountNews acts on what is about a whole account, for each of its numbers that the signer has.
func (h *Handler) storeAccountNews(ctx context.Context, change whatsapp.Change, signer *signer) error {
	numbers, err := h.routes.store.RouteAccount(ctx, change.WABAID)
	if err != nil && !errors.Is(err, channels.ErrSealed) {
		return err
	}
	for _, channel := range numbers {
		if channel.AppSecret != signer.channel.AppSecret {
			continue
		}
		err := h.inbox.Under(ctx, routeOf(channel), db.Step{Write: func(q *db.Queue) error {
			if len(change.Templates) > 0 {
				h.inbox.Job(q, templates.SyncJob{Tenant: channel.Tenant, Channel: channel.ID})
			}
			for _, update := range change.Accounts {
				if slices.Contains(alarming, update.Event) {
					alerts.Raise(q, channel.Tenant, channel.ID, alerts.Account, "Meta reports "+update.Event+": "+update.Details)
				}
			}
			return nil
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
