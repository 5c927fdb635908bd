package apptest

import (
	"cmp"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

// WhatsApp is the Graph API for all of an App's numbers. Its Script answers sends,
// and with nothing lined up each is accepted and delivered.
type WhatsApp struct {
	Script[Send, Fate]
	// Graph has the rest, such as templates and media. It fails the test for a request that breaks Meta's rules.
	Graph *whatsapptest.Server
	url   string

	tenants sync.Map // phone number id to *Tenant
	// reporting counts the sends whose statuses are still to be posted.
	reporting atomic.Int64
}

// Send is a request to send a message.
type Send struct {
	Body gjson.Result
	// To is the recipient's phone or user id, and Text the body of a text message.
	To, Text string
	// Wamid is the id that it has if it is accepted.
	Wamid  string
	tenant *Tenant
}

func (s Send) String() string { return cmp.Or(s.Text, "<"+s.Kind()+">") }

// Kind is Meta's type for the message, or for its interactive part.
func (s Send) Kind() string {
	return cmp.Or(s.Body.Get("interactive.type").Str, s.Body.Get("type").Str)
}

// Fate is what becomes of a send. The zero value accepts it and posts no status.
type Fate struct {
	// Code, unless zero, refuses it with that error of Meta's.
	Code int
	// HangUp drops the connection in place of an answer.
	HangUp bool
	// Statuses are posted to the webhook afterwards, in order.
	Statuses []string
}

// Delivered is the usual Fate.
var Delivered = Fate{Statuses: []string{"delivered"}}

// Report posts a status of the send, such as "read". Any goroutine may call it.
func (s Send) Report(status string) { s.tenant.Deliver(s.status(status, 0)) }

// Fail posts that the send failed with one of Meta's error codes.
func (s Send) Fail(code int) { s.tenant.Deliver(s.status("failed", code)) }

func (s Send) status(status string, code int) []byte {
	item := JSON{"id": s.Wamid, "status": status, "recipient_id": s.To, "biz_opaque_callback_data": s.Body.Get("biz_opaque_callback_data").Str}
	if code != 0 {
		item["errors"] = []JSON{{"code": code, "title": "Scripted failure"}}
	}
	return s.tenant.Webhook(s.tenant.Change(JSON{"statuses": []JSON{item}}))
}

// WantSent checks every request to send so far, in order, and gives them. A text is
// named by its body and any other message by its Kind, as in "<order_details>".
func (g *WhatsApp) WantSent(want ...string) []Send {
	g.t.Helper()
	sends := g.Requests()
	if !slices.EqualFunc(sends, want, func(s Send, name string) bool { return s.String() == name }) {
		g.t.Fatalf("WhatsApp was sent %q, want %q", sends, want)
	}
	return sends
}

func newWhatsApp(a *App) *WhatsApp {
	g := &WhatsApp{t: a.t, Graph: whatsapptest.New()}
	g.Always(Delivered)
	g.Graph.Script(g.decide)
	server := httptest.NewServer(g.Graph)
	a.t.Cleanup(func() {
		g.Graph.Close()
		server.Close()
		for _, fault := range g.Graph.Faults() {
			a.t.Errorf("Meta would refuse %s", fault)
		}
	})
	g.url = server.URL
	return g
}

// SetToken makes token the only one that reaches the tenant's number.
func (g *WhatsApp) SetToken(tenant *Tenant, token string) {
	g.tenants.Store(tenant.NumberID, tenant)
	g.Graph.SetNumber(whatsapptest.Number{ID: tenant.NumberID, WABAID: tenant.WABAID, Token: token, AppSecret: tenant.AppSecret,
		DisplayNumber: "+55 31 3000-0100", VerifiedName: "Padaria Aurora"})
}

func (g *WhatsApp) settled() bool { return g.reporting.Load() == 0 }

func (g *WhatsApp) decide(request whatsapptest.Send) whatsapptest.Outcome {
	found, _ := g.tenants.Load(request.NumberID)
	tenant, _ := found.(*Tenant)
	send := Send{Body: request.Get("@this"), To: request.To, Text: request.Get("text.body").Str, Wamid: request.ID, tenant: tenant}
	fate := g.take(g.t.Context(), send)
	g.reporting.Add(1)
	go func() { // may overtake the answer, as Meta's statuses do
		defer g.reporting.Add(-1)
		for _, status := range fate.Statuses {
			tenant.TryDeliver(send.status(status, 0), tenant.AppSecret)
		}
	}()
	return whatsapptest.Outcome{Code: fate.Code, HangUp: fate.HangUp}
}
