// Package intake receives Meta's webhooks. It answers 200 only once everything in
// the body is committed; Meta delivers anything else again.
package intake

import (
	"bytes"
	"cmp"
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	// parallelItems is how many of one webhook's conversations are stored at once.
	parallelItems = 128
	// maxTries bounds how often one webhook is verified anew because settings changed meanwhile.
	maxTries = 4
)

// Handler serves /webhooks/whatsapp/{channel}.
type Handler struct {
	inbox  *inbox.Store
	routes *routes
}

// New returns a Handler.
func New(channels *channels.Store, inbox *inbox.Store) *Handler {
	return &Handler{inbox: inbox, routes: &routes{store: channels}}
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	addressed, _ := id.Parse[id.Channel](r.PathValue("channel")) // a malformed id names no channel
	switch r.Method {
	case http.MethodGet:
		h.handshake(w, r, addressed)
	case http.MethodPost:
		h.receive(w, r, addressed)
	default:
		w.Header().Set("Allow", "GET, POST")
		http.Error(w, "Only GET and POST are served here.", http.StatusMethodNotAllowed)
	}
}

func (h *Handler) handshake(w http.ResponseWriter, r *http.Request, addressed id.Channel) {
	query := r.URL.Query()
	channel, err := h.routes.store.Route(r.Context(), addressed)
	switch {
	case err != nil && !fault.Is(err, fault.KindNotFound):
		unavailable(w, r, err)
	case err != nil, query.Get("hub.mode") != "subscribe",
		subtle.ConstantTimeCompare([]byte(query.Get("hub.verify_token")), []byte(channel.VerifyToken)) != 1:
		http.Error(w, "hub.verify_token is not this channel's verify_token.", http.StatusForbidden)
	default:
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_, _ = w.Write([]byte(query.Get("hub.challenge"))) //nolint:gosec // served as plain text
	}
}

func (h *Handler) receive(w http.ResponseWriter, r *http.Request, addressed id.Channel) {
	body := bytes.NewBuffer(make([]byte, 0, min(max(r.ContentLength, 0), 64<<10)+bytes.MinRead))
	if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, whatsapp.MaxWebhookBytes)); err != nil {
		if _, tooBig := errors.AsType[*http.MaxBytesError](err); tooBig {
			http.Error(w, fmt.Sprintf("The body is over the limit of %d MiB.", whatsapp.MaxWebhookBytes>>20), http.StatusRequestEntityTooLarge)
		} else {
			http.Error(w, "The body was cut short.", http.StatusBadRequest)
		}
		return
	}
	hook := &webhook{addressed: addressed, body: body.Bytes(), signature: r.Header.Get(whatsapp.SignatureHeader)}
	var unreadable error
	hook.changes, unreadable = whatsapp.Parse(hook.body)

	err := inbox.ErrStaleRoute
	for try := 0; try < maxTries && errors.Is(err, inbox.ErrStaleRoute); try++ {
		var signer *signer
		if signer, err = h.routes.verify(r.Context(), hook, try > 0); err == nil {
			err = cmp.Or(h.store(r.Context(), hook, signer), signer.sealed)
		}
	}
	switch {
	case errors.Is(err, errSignature):
		http.Error(w, whatsapp.SignatureHeader+" is not this body signed with the channel's app secret.", http.StatusUnauthorized)
	case err != nil:
		unavailable(w, r, err)
	case unreadable != nil:
		http.Error(w, unreadable.Error(), http.StatusBadRequest)
	}
}

func unavailable(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		slog.ErrorContext(r.Context(), "could not serve a webhook; Meta will deliver it again", "error", err)
	}
	http.Error(w, "The webhook could not be stored. Deliver it again.", http.StatusServiceUnavailable)
}

// store commits a webhook's items, each conversation's apart from the others'.
func (h *Handler) store(ctx context.Context, hook *webhook, signer *signer) error {
	type thread struct {
		route    inbox.Route
		customer whatsapp.Customer
	}
	var (
		tasks   []func() error
		threads = map[thread][]whatsapp.Message{}
	)
	for _, change := range hook.changes {
		channel := signer.numbers[change.PhoneNumberID]
		if len(change.Malformed) > 0 && (channel != nil || change.PhoneNumberID == "") {
			keeper := routeOf(cmp.Or(channel, signer.channel))
			slog.WarnContext(ctx, "kept parts of a webhook that could not be read", "channel", keeper.Channel, "count", len(change.Malformed), "reason", change.Malformed[0].Reason)
			tasks = append(tasks, func() error { return h.inbox.KeepMalformed(ctx, keeper, change.Malformed) })
		}
		if len(change.Templates)+len(change.Accounts) > 0 {
			tasks = append(tasks, func() error { return h.storeAccountNews(ctx, change, signer) })
		}
		if channel == nil {
			continue
		}
		route := routeOf(channel)
		for _, message := range change.Messages {
			key := thread{route, message.Customer}
			threads[key] = append(threads[key], message)
		}
		for _, preference := range change.Preferences {
			tasks = append(tasks, func() error { return h.inbox.Prefer(ctx, route, preference) })
		}
		for _, status := range change.Statuses {
			tasks = append(tasks, func() error { return outbox.Track(ctx, h.inbox, route, status) })
		}
	}
	for key, messages := range threads {
		slices.SortStableFunc(messages, func(a, b whatsapp.Message) int { return a.At.Compare(b.At) })
		tasks = append(tasks, func() error { return h.inbox.Receive(ctx, key.route, messages) })
	}

	if len(tasks) == 1 {
		return tasks[0]()
	}
	var group errgroup.Group
	group.SetLimit(parallelItems)
	for _, task := range tasks {
		group.Go(func() error { return safe.Call(task) })
	}
	return group.Wait()
}

func routeOf(channel *channels.Live) inbox.Route {
	return inbox.Route{Tenant: channel.Tenant, Channel: channel.ID, Revision: channel.Revision, Agent: channel.Agent, CopilotAhead: channel.CopilotAhead}
}
