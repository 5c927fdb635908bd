package sandbox

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	wabaID        = "200000000000001"
	shopNumber    = "5541900000100"
	customerPhone = "5541900000042"
	customerName  = "Ana"
)

// phone stands in for WhatsApp, with one business number and one customer.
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

// post delivers a webhook, signed as Meta signs it.
func (p *phone) post(ctx context.Context, value object) error {
	value["messaging_product"], value["metadata"] = "whatsapp", object{"phone_number_id": p.kept.NumberID, "display_phone_number": shopNumber}
	entry := object{"id": wabaID, "changes": []object{{"field": "messages", "value": value}}}
	body, err := json.Marshal(object{"object": "whatsapp_business_account", "entry": []object{entry}})
	if err != nil {
		return err
	}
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
