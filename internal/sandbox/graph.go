package sandbox

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"net/http"

	"github.com/prosahq/prosa/internal/sandbox/shop"
)

// graph serves as much of Meta's Graph API as connecting a number and sending take.
func (p *phone) graph(string) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{version}/{waba}/phone_numbers", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"data": []object{{"id": p.kept.NumberID, "display_phone_number": shopNumber, "verified_name": shop.Name}}})
	})
	mux.HandleFunc("/{version}/{waba}/subscribed_apps", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"data": []object{}, "success": true})
	})
	mux.HandleFunc("GET /{version}/{number}", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, object{"status": "CONNECTED"})
	})
	mux.HandleFunc("POST /{version}/{number}/messages", p.receive)
	return mux
}

func reply(w http.ResponseWriter, body object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

// receive accepts a send and reports it delivered, which lets the next one follow.
func (p *phone) receive(w http.ResponseWriter, r *http.Request) {
	var sent struct {
		Status       string `json:"status"`
		CallbackData string `json:"biz_opaque_callback_data"`
	}
	if r.Header.Get("Authorization") != "Bearer "+p.kept.AccessToken || json.NewDecoder(r.Body).Decode(&sent) != nil {
		http.Error(w, "a send needs the number's access token and a JSON body", http.StatusBadRequest)
		return
	}
	if sent.Status == "read" {
		reply(w, object{"success": true})
		return
	}
	id := "wamid." + rand.Text()
	reply(w, object{"messages": []object{{"id": id}}})
	ctx := context.WithoutCancel(r.Context())
	go func() {
		status := object{"id": id, "status": "delivered", "timestamp": now(), "recipient_id": customerPhone, "biz_opaque_callback_data": sent.CallbackData}
		if err := p.post(ctx, object{"statuses": []object{status}}); err != nil {
			slog.WarnContext(ctx, "the WhatsApp stand-in could not report a delivery", "error", err)
		}
	}()
}
