package sandbox

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/sandbox/shop"
	"github.com/prosahq/prosa/web"
)

// MaxMessageChars is WhatsApp's limit on a customer's text.
const MaxMessageChars = 4096

// servePhone serves the panel's page for playing a customer, and the calls behind it.
// They have a port of their own, so the API is the same as in production. Each needs
// the token in the link, which no other site knows or may send.
func (s *Sandbox) servePhone(ctx context.Context) (link string, err error) {
	token, bruno := rand.Text(), s.customer("Bruno", "5541900000043")
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request) (any, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+token)) != 1 {
				http.Error(w, "open the link that prosa demo printed", http.StatusUnauthorized)
				return
			}
			r.Body = http.MaxBytesReader(w, r.Body, 64<<10)
			body, err := answer(r)
			if err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
		})
	}
	handle("GET /demo/chat", func(r *http.Request) (any, error) { return bruno.screen(r.Context()) })
	handle("POST /demo/chat", func(r *http.Request) (any, error) {
		var action action
		if err := json.NewDecoder(r.Body).Decode(&action); err != nil {
			return nil, err
		}
		return nil, bruno.do(r.Context(), action)
	})
	handle("POST /demo/panel-link", func(r *http.Request) (any, error) { return s.signInLink(r.Context(), owner) })
	mux.Handle("GET /{$}", http.RedirectHandler(s.URL, http.StatusFound))
	mux.Handle("/", web.Handler(http.NotFound))
	address, err := s.serve(ctx, func(string) http.Handler { return mux })
	return address + "/phone#" + token, err
}

// action is one of the things that can be done on the phone.
type action struct {
	Text string                            `json:"text"`
	Tap  *struct{ Kind, ID, Title string } `json:"tap"`
	// Pay is a Pix's reference.
	Pay string `json:"pay"`
}

func (c customer) do(ctx context.Context, a action) error {
	switch {
	case a.Tap != nil:
		option := Option{IsButton: a.Tap.Kind == "button"}
		option.ID, option.Title = a.Tap.ID, a.Tap.Title
		return c.tap(option).Post(ctx)
	case a.Pay != "":
		return c.pay(ctx, a.Pay)
	case strings.TrimSpace(a.Text) == "" || utf8.RuneCountInString(a.Text) > MaxMessageChars:
		return errors.New("a message has 1 to 4096 characters")
	}
	return c.chat.Text(a.Text).Post(ctx)
}

// pay reports a Pix as paid, as the shop's system would on hearing from its bank.
func (c customer) pay(ctx context.Context, reference string) error {
	return c.api.call(ctx, http.MethodPost, "/events", object{"phone": c.chat.Customer.Phone, "reference": reference, "paid": true}, nil)
}

// screen is what the customer's phone shows.
type screen struct {
	Shop   string       `json:"shop"`
	Status inbox.Status `json:"status"`
	Typing bool         `json:"typing"`
	// Messages are the latest, oldest first.
	Messages []inbox.Message `json:"messages"`
}

func (c customer) screen(ctx context.Context) (screen, error) {
	shown := screen{Shop: shop.Name, Messages: []inbox.Message{}}
	conversation, err := c.conversation(ctx)
	if err != nil || conversation.ID.IsZero() {
		return shown, err
	}
	shown.Status, shown.Typing = conversation.Status, conversation.Status == inbox.Bot && !conversation.UnansweredSince.IsZero()
	messages, err := list[inbox.Message](ctx, c.api, "/conversations/"+conversation.ID.String()+"/messages?limit=200")
	for _, m := range slices.Backward(messages) {
		if m.Author == inbox.ByCustomer || m.State == inbox.Sent || m.State == inbox.Delivered || m.State == inbox.Read {
			shown.Messages = append(shown.Messages, m)
		}
	}
	return shown, err
}
