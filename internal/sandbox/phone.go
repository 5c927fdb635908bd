package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/sandbox/shop"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	wabaID        = "200000000000001"
	shopNumber    = "5541900000100"
	customerPhone = "5541900000042"
	customerName  = "Ana"
)

// phone stands in for WhatsApp: the Graph API that Prosa calls, and the customer's webhooks.
type phone struct {
	kept    *state
	webhook atomic.Pointer[string]
}

func (p *phone) credentials() object {
	return object{
		"phone_number_id": p.kept.NumberID, "waba_id": wabaID,
		"access_token": p.kept.AccessToken, "app_secret": p.kept.AppSecret, "verify_token": rand.Text(),
	}
}

func (p *phone) connect(webhookURL string) { p.webhook.Store(&webhookURL) }

func (p *phone) graph(string) http.Handler {
	mux := http.NewServeMux()
	answer := func(pattern string, body func(*http.Request) object) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { _ = json.NewEncoder(w).Encode(body(r)) })
	}
	answer("GET /{version}/{id}/phone_numbers", func(*http.Request) object {
		return object{"data": []object{{"id": p.kept.NumberID, "display_phone_number": shopNumber, "verified_name": shop.Name}}}
	})
	answer("GET /{version}/{id}", func(*http.Request) object { return object{"status": "CONNECTED"} })
	answer("/{version}/{id}/subscribed_apps", func(*http.Request) object { return object{"data": []object{}, "success": true} })
	answer("POST /{version}/{id}/messages", func(r *http.Request) object {
		var m map[string]any
		_ = json.NewDecoder(r.Body).Decode(&m)
		if m["status"] != nil {
			return object{"success": true}
		}
		id := "wamid." + rand.Text()
		go func() {
			if err := p.post(context.Background(), object{"statuses": []object{{"id": id, "status": "delivered", "timestamp": now(), "recipient_id": customerPhone, "biz_opaque_callback_data": m["biz_opaque_callback_data"]}}}); err != nil {
				slog.Warn("status", "error", err)
			}
		}()
		return object{"messages": []object{{"id": id}}}
	})
	return mux
}

func now() string { return strconv.FormatInt(time.Now().Unix(), 10) }

func (p *phone) say(ctx context.Context, text string) error {
	return p.send(ctx, "text", object{"body": text})
}

func (p *phone) tap(ctx context.Context, option Option) error {
	kind := "list_reply"
	if option.IsButton {
		kind = "button_reply"
	}
	return p.send(ctx, "interactive", object{"type": kind, kind: option.Row})
}

func (p *phone) send(ctx context.Context, kind string, content object) error {
	return p.post(ctx, object{
		"contacts": []object{{"wa_id": customerPhone, "profile": object{"name": customerName}}},
		"messages": []object{{"id": "wamid." + rand.Text(), "from": customerPhone, "timestamp": now(), "type": kind, kind: content}},
	})
}

func (p *phone) post(ctx context.Context, value object) error {
	value["messaging_product"], value["metadata"] = "whatsapp", object{"phone_number_id": p.kept.NumberID, "display_phone_number": shopNumber}
	body, _ := json.Marshal(object{"object": "whatsapp_business_account", "entry": []object{{"id": wabaID, "changes": []object{{"field": "messages", "value": value}}}}})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, *p.webhook.Load(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set(whatsapp.SignatureHeader, whatsapp.Sign(body, p.kept.AppSecret))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("Prosa answered %s", response.Status)
	}
	return nil
}
