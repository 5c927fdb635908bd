package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/webhooks"
)

type deliveryQuery struct {
	ID id.Endpoint `path:"id"`
	webhooks.Filter
}

type deliveryPath struct {
	ID    id.Endpoint `path:"id"`
	Event id.Event    `path:"event_id"`
}

type rotationRequest struct {
	ID   id.Endpoint `path:"id"`
	Body *webhooks.Rotation
}

// An endpoint gets every conversation, which a key that is only for set-up may not read.
func (a *api) registerWebhooks() {
	r := a.resource(forFullAdmins, "/webhook-endpoints", "webhook endpoint", "Webhooks",
		"Prosa posts events to your systems, signed as Standard Webhooks. Each arrives at least once and in any order: "+
			"drop a `webhook-id` that you have seen, and order a conversation's events by `timestamp`. Answer 2xx within 15 seconds, or it is retried for about a day.")
	create(r, a.Webhooks.Create, "The answer has the `secret`, which is never shown again.")
	list(r, a.Webhooks.List)
	read(r, a.Webhooks.Get)
	update(r, a.Webhooks.Update, "While it is off, new events are not kept for it and its pending deliveries wait.")
	remove(r, a.Webhooks.Delete)
	handle(r, route{method: http.MethodPost, path: "/{id}/rotate-secret", name: "rotate-webhook-secret", summary: "Rotate secret",
		about: "The answer has the new `secret`. During the overlap, requests carry a signature by each."},
		func(ctx context.Context, tenant id.Tenant, in *rotationRequest) (webhooks.Endpoint, error) {
			if in.Body == nil {
				in.Body = new(webhooks.Rotation)
			}
			return a.Webhooks.Rotate(ctx, tenant, in.ID, *in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/test", name: "test-webhook-endpoint", summary: "Test webhook endpoint",
		about: "Sends a signed `ping` event now, and says how it went."},
		func(ctx context.Context, tenant id.Tenant, in *withID[id.Endpoint]) (webhooks.Attempt, error) {
			return a.Webhooks.Ping(ctx, tenant, in.ID)
		})
	handle(r, r.standard(http.MethodGet, "/{id}/deliveries", "List", "webhook deliveries",
		[]string{"The newest comes first. Delivered ones are kept for 3 days, and failed ones for 14."}),
		func(ctx context.Context, tenant id.Tenant, in *deliveryQuery) (db.List[webhooks.Delivery], error) {
			return a.Webhooks.Deliveries(ctx, tenant, in.ID, in.Filter)
		})
	handle(r, r.standard(http.MethodGet, "/{id}/deliveries/{event_id}", "Get", "webhook delivery", nil),
		func(ctx context.Context, tenant id.Tenant, in *deliveryPath) (webhooks.Delivery, error) {
			return a.Webhooks.Delivery(ctx, tenant, in.ID, in.Event)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/deliveries/{event_id}/replay", name: "replay-webhook-delivery", summary: "Replay delivery",
		status: http.StatusAccepted, about: "Sends it again, whatever its state, with the same body and `webhook-id`."},
		func(ctx context.Context, tenant id.Tenant, in *deliveryPath) (webhooks.Delivery, error) {
			return a.Webhooks.Replay(ctx, tenant, in.ID, in.Event)
		})
	handle(r, route{method: http.MethodPost, path: "/{id}/replay", name: "replay-failed-webhook-deliveries", summary: "Replay failed deliveries",
		status: http.StatusAccepted},
		func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Endpoint, webhooks.Replay]) (webhooks.Replayed, error) {
			return a.Webhooks.ReplayFailed(ctx, tenant, in.ID, in.Body)
		})
}
