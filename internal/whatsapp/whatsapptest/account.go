package whatsapptest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// pageSize is small so that a few items exercise a client's paging.
const pageSize = 2

// appID is the Meta app that all tokens belong to.
const appID = "500000000000001"

type file struct {
	mime string
	data []byte
}

// AddMedia holds a file for download and returns its id, for [Chat.Media].
func (s *Server) AddMedia(mime string, data []byte) (id string) {
	s.locked(func() {
		id = strconv.Itoa(8_000_000 + len(s.media))
		s.media[id] = file{mime, data}
	})
	return id
}

// Template is a message template, in the shape that Meta lists.
type Template struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Language string `json:"language"`
	// Status is APPROVED, Category UTILITY and ParameterFormat POSITIONAL by default.
	Status          string `json:"status"`
	Category        string `json:"category"`
	ParameterFormat string `json:"parameter_format"`
	// Components is a list such as [{"type":"BODY","text":"Oi {{1}}"}].
	Components json.RawMessage `json:"components"`
}

// SetTemplate adds a template to a WABA, or replaces the one with its name and language.
func (s *Server) SetTemplate(wabaID string, t Template) {
	t.ID, t.Status = cmp.Or(t.ID, t.Name+"."+t.Language), cmp.Or(t.Status, "APPROVED")
	t.Category, t.ParameterFormat = cmp.Or(t.Category, "UTILITY"), cmp.Or(t.ParameterFormat, "POSITIONAL")
	s.locked(func() {
		others := slices.DeleteFunc(s.templates[wabaID], func(old Template) bool { return old.Name == t.Name && old.Language == t.Language })
		s.templates[wabaID] = append(others, t)
	})
}

// template returns the approved template that a send names, as JSON.
func (s *Server) template(n Number, use gjson.Result) (found gjson.Result) {
	s.locked(func() {
		for _, t := range s.templates[n.WABAID] {
			if t.Status == "APPROVED" && t.Name == use.Get("name").Str && t.Language == use.Get("language.code").Str {
				found = gjson.ParseBytes(encode(t))
			}
		}
	})
	return found
}

// Subscription says which apps get a WABA's webhooks.
type Subscription struct {
	// Subscribed and OverrideURL are about the tokens' own app.
	Subscribed  bool
	OverrideURL string
	// OtherApp is true when another provider's app is subscribed.
	OtherApp bool
}

// SetSubscription replaces a WABA's subscription. At first it has none.
func (s *Server) SetSubscription(wabaID string, subscription Subscription) {
	s.locked(func() { s.subscriptions[wabaID] = subscription })
}

// Subscription returns a WABA's subscription.
func (s *Server) Subscription(wabaID string) (subscription Subscription) {
	s.locked(func() { subscription = s.subscriptions[wabaID] })
	return subscription
}

// Conversion is an event that the Conversions API received.
type Conversion struct {
	Name, ClickID, Currency string
	Value                   float64
}

// Conversions lists the events received, oldest first. Like Meta, it keeps duplicates.
func (s *Server) Conversions() []Conversion { return snapshot(s, &s.conversions) }

// NextConversions lines up what becomes of the next requests to report conversions.
// One with a Code is refused, and one with HangUp is counted and gets no answer.
func (s *Server) NextConversions(outcomes ...Outcome) {
	s.locked(func() { s.nextConversions = append(s.nextConversions, outcomes...) })
}

func datasetID(n Number) string { return "6" + n.WABAID }

func (s *Server) serveEvents(c call) {
	if problems := check(c.body, eventsShape(c.number)); problems != nil {
		s.fault(c, problems...)
		return
	}
	var outcome Outcome
	s.locked(func() {
		if len(s.nextConversions) > 0 {
			outcome, s.nextConversions = s.nextConversions[0], s.nextConversions[1:]
		}
	})
	if outcome.Code != 0 {
		c.refuse(http.StatusBadRequest, object{"code": outcome.Code, "message": "Scripted failure"})
		return
	}
	events := c.body.Get("data").Array()
	s.locked(func() {
		for _, event := range events {
			s.conversions = append(s.conversions, Conversion{
				Name:     event.Get("event_name").Str,
				ClickID:  event.Get("user_data.ctwa_clid").Str,
				Currency: event.Get("custom_data.currency").Str,
				Value:    event.Get("custom_data.value").Num,
			})
		}
	})
	if outcome.HangUp {
		panic(http.ErrAbortHandler)
	}
	c.answer(object{"events_received": len(events)})
}

func (s *Server) serveSubscriptions(c call) {
	var apps []object
	current := s.Subscription(c.number.WABAID)
	if current.OtherApp {
		apps = append(apps, object{"whatsapp_business_api_data": object{"id": appID + "0"}})
	}
	if current.Subscribed {
		apps = append(apps, compact(object{"whatsapp_business_api_data": object{"id": appID}, "override_callback_uri": current.OverrideURL}))
	}
	servePage(c, apps)
}

func (s *Server) serveSubscribe(c call) {
	current := s.Subscription(c.number.WABAID)
	// As at Meta, subscribing without an override removes the one in place.
	current.Subscribed, current.OverrideURL = true, c.body.Get("override_callback_uri").Str
	s.SetSubscription(c.number.WABAID, current)
	c.answer(object{"success": true})
}

func (s *Server) serveTemplates(c call) {
	var templates []Template
	s.locked(func() { templates = slices.Clone(s.templates[c.number.WABAID]) })
	servePage(c, templates)
}

func (s *Server) serveNumbers(c call) {
	var numbers []object
	for _, n := range snapshot(s, &s.numbers) {
		if n.WABAID == c.number.WABAID {
			numbers = append(numbers, object{"id": n.ID, "display_phone_number": n.DisplayNumber, "verified_name": n.VerifiedName})
		}
	}
	servePage(c, numbers)
}

// servePage gives cursors on the last page too: only "next" says that there is more.
func servePage[T any](c call, all []T) {
	after, _ := strconv.Atoi(c.r.URL.Query().Get("after"))
	start := min(max(after, 0), len(all))
	end := min(start+pageSize, len(all))
	paging := object{"cursors": object{"before": strconv.Itoa(start), "after": strconv.Itoa(end)}}
	if end < len(all) {
		paging["next"] = c.url() + "?after=" + strconv.Itoa(end)
	}
	c.answer(object{"data": append([]T{}, all[start:end]...), "paging": paging})
}

func (c call) url() string {
	if c.r.TLS != nil {
		return "https://" + c.r.Host + c.r.URL.Path
	}
	return "http://" + c.r.Host + c.r.URL.Path
}

// serveNode describes the token's app, a number or a file.
func (s *Server) serveNode(c call) {
	id := c.r.PathValue("id")
	f, isFile := s.file(id)
	switch {
	case id == "app":
		c.answer(object{"id": appID})
	case isFile:
		c.answer(object{"messaging_product": "whatsapp", "id": id, "url": c.url() + "/content", "mime_type": f.mime, "file_size": strconv.Itoa(len(f.data))})
	case slices.ContainsFunc(s.reachable(c.r), func(n Number) bool { return n.ID == id }):
		c.answer(object{"id": id, "status": "CONNECTED"})
	default:
		c.notFound()
	}
}

func (s *Server) serveFile(c call) {
	f, ok := s.file(c.r.PathValue("id"))
	switch {
	case !ok:
		http.NotFound(c.w, c.r)
	case c.r.UserAgent() == "" || strings.HasPrefix(c.r.UserAgent(), "Go-http-client"):
		s.fault(c, "a download needs a User-Agent of its own")
	default:
		c.w.Header().Set("Content-Type", f.mime)
		_, _ = c.w.Write(f.data) // the client may have gone
	}
}

func (s *Server) file(id string) (f file, ok bool) {
	s.locked(func() { f, ok = s.media[id] })
	return f, ok
}
