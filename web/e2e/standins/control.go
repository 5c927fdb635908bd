package main

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// message is what a customer does: send a File, tap a Button or a Row, or type Text.
type message struct {
	Number      whatsapptest.Number
	Customer    whatsapptest.Customer
	At          time.Time
	Text        string
	Button, Row *struct{ ID, Title string }
	File        *struct {
		whatsapptest.Media
		Data []byte
	}
}

func (m message) webhook(meta *whatsapptest.Server) whatsapptest.Webhook {
	chat := whatsapptest.Chat{Number: m.Number, Customer: m.Customer, At: m.At}
	switch {
	case m.File != nil:
		m.File.ID = meta.AddMedia(m.File.MIME, m.File.Data)
		return chat.Media(m.File.Media)
	case m.Button != nil:
		return chat.TapButton(m.Button.ID, m.Button.Title)
	case m.Row != nil:
		return chat.TapRow(m.Row.ID, m.Row.Title)
	}
	return chat.Text(m.Text)
}

// control lets a test play Meta and its customers.
func control(meta *whatsapptest.Server) http.Handler {
	mux := http.NewServeMux()
	handle(mux, "/number", func(_ context.Context, number whatsapptest.Number) (any, error) {
		meta.SetNumber(number)
		return nil, nil
	})
	handle(mux, "/template", func(_ context.Context, in struct {
		WABAID   string
		Template whatsapptest.Template
	}) (any, error) {
		meta.SetTemplate(in.WABAID, in.Template)
		return nil, nil
	})
	handle(mux, "/message", func(ctx context.Context, m message) (any, error) {
		return nil, m.webhook(meta).Post(ctx)
	})
	handle(mux, "/received", func(_ context.Context, in struct{ NumberID, To string }) (any, error) {
		received := []map[string]any{}
		for _, send := range meta.Sends() {
			if send.NumberID == in.NumberID && send.To == in.To {
				received = append(received, map[string]any{"type": send.Type, "text": send.Text, "body": send.Body})
			}
		}
		return received, nil
	})
	mux.HandleFunc("POST /search", func(w http.ResponseWriter, r *http.Request) { // Tavily's
		if r.Header.Get("Authorization") != "Bearer good-key" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		_, _ = w.Write([]byte(`{"results":[]}`))
	})
	return mux
}

func handle[In any](mux *http.ServeMux, path string, do func(context.Context, In) (any, error)) {
	mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
		var (
			in  In
			out any
		)
		err := json.NewDecoder(r.Body).Decode(&in)
		if err == nil {
			out, err = do(r.Context(), in)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		_ = json.NewEncoder(w).Encode(out)
	})
}
