package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func (a *api) registerChannels() {
	r := a.resource(forAdmins, "/channels", "channel", "Channels",
		"A WhatsApp number on Meta's Cloud API. Give its `webhook_url` and `verify_token` to the Meta app, and subscribe the app to the `messages` field.")
	create(r, a.Channels.Create, "Asks Meta whether the token reaches the number, and subscribes the app to the account. A number belongs to one channel.")
	list(r.with(forAttendants), a.Channels.List)
	read(r, a.Channels.Get)
	update(r, a.Channels.Update, "A new `access_token` or `waba_id` is confirmed with Meta first, and sends the messages that were parked.")
	remove(r, a.Channels.Delete, "Frees the number and forgets its secrets. Its conversations stay, and come back if the number is connected again.")
	handle(r, route{method: http.MethodPost, path: "/{id}/check", name: "check-channel", summary: "Check channel",
		about: "Asks Meta about the token, the number and the app's subscription. An error or `warnings` say what to fix."},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Channel]) (channels.Channel, error) {
			return a.Channels.Check(ctx, tenant, in.ID)
		})
	handle(r.with(forSenders), r.standard(http.MethodGet, "/{id}/templates", "List", "templates",
		[]string{"As of the last sync, which runs when the number is connected or checked and whenever Meta reports a change."}),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Channel]) (db.List[whatsapp.Template], error) {
			return a.Templates.List(ctx, tenant, in.ID, in.Page)
		})
	handle(r, r.standard(http.MethodPost, "/{id}/templates/sync", "Sync", "templates", nil),
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Channel]) (nothing, error) {
			return nothing{}, a.Templates.Sync(ctx, tenant, in.ID)
		})
}
