// Package whatsapptest is a stand-in for Meta's Graph API and for the customers
// behind it, for tests and the demo. It shares no code with package whatsapp,
// so that it can judge what that package sends. It follows Meta's
// documentation, and is stricter where that is silent.
package whatsapptest

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// Number is a business number that the stand-in knows.
type Number struct {
	ID, WABAID, Token, AppSecret string
	DisplayNumber, VerifiedName  string
	// WebhookURL is where [Webhook.Post] delivers. If it is set, each accepted
	// message also gets a "sent" and a "delivered" status, unless NoStatuses is.
	WebhookURL string
	NoStatuses bool
}

// Server is the Graph API as an [http.Handler]. Serve it at the root of its address.
type Server struct {
	mux      *http.ServeMux
	ctx      context.Context
	stop     context.CancelFunc
	statuses sync.WaitGroup

	mu              sync.Mutex
	numbers         []Number
	media           map[string]file
	templates       map[string][]Template   // by WABA
	subscriptions   map[string]Subscription // by WABA
	references      map[[2]string]bool      // by WABA and reference_id
	next            []Outcome
	script          func(Send) Outcome
	onSend          func(Send)
	sends           []Send
	arrived         chan struct{} // closed and replaced at each accepted send
	receipts        []Receipt
	conversions     []Conversion
	nextConversions []Outcome
	faults          []string
}

// New returns a stand-in that knows the given numbers.
func New(numbers ...Number) *Server {
	s := &Server{
		mux:           http.NewServeMux(),
		numbers:       slices.Clone(numbers),
		media:         map[string]file{},
		templates:     map[string][]Template{},
		subscriptions: map[string]Subscription{},
		references:    map[[2]string]bool{},
		arrived:       make(chan struct{}),
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	byNumber := func(n Number) string { return n.ID }
	byWABA := func(n Number) string { return n.WABAID }
	s.route("POST /{version}/{id}/messages", byNumber, s.serveMessage)
	s.route("GET /{version}/{id}/phone_numbers", byWABA, s.serveNumbers)
	s.route("GET /{version}/{id}/message_templates", byWABA, s.serveTemplates)
	s.route("GET /{version}/{id}/subscribed_apps", byWABA, s.serveSubscriptions)
	s.route("POST /{version}/{id}/subscribed_apps", byWABA, s.serveSubscribe)
	s.route("POST /{version}/{id}/dataset", byWABA, func(c call) { c.answer(object{"id": datasetID(c.number)}) })
	s.route("POST /{version}/{id}/events", datasetID, s.serveEvents)
	s.route("GET /{version}/{id}/content", nil, s.serveFile)
	s.route("GET /{version}/{id}", nil, s.serveNode)
	s.mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { s.fault(call{w: w, r: r}, "no such endpoint") })
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.mux.ServeHTTP(w, r) }

// Close releases hanging requests and stops posting statuses. Call it before
// closing the HTTP server, which waits for its requests.
func (s *Server) Close() {
	s.locked(s.stop)
	s.statuses.Wait()
}

// SetNumber adds a number or replaces the one with its ID, as when its token
// changes or its WebhookURL becomes known.
func (s *Server) SetNumber(n Number) {
	s.locked(func() {
		s.numbers = append(slices.DeleteFunc(s.numbers, func(old Number) bool { return old.ID == n.ID }), n)
	})
}

// Faults lists the requests that broke Meta's shapes or limits. A wrong token
// and a scripted refusal are not faults.
func (s *Server) Faults() []string { return snapshot(s, &s.faults) }

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func snapshot[T any](s *Server, list *[]T) (clone []T) {
	s.locked(func() { clone = slices.Clone(*list) })
	return clone
}

type object = map[string]any

// call is a request whose token reaches number.
type call struct {
	w      http.ResponseWriter
	r      *http.Request
	number Number
	body   gjson.Result
}

var versionPattern = regexp.MustCompile(`^v\d+\.0$`)

// route serves pattern to a token that holds a number whose idOf is the path's
// id. With no idOf, any known token will do.
func (s *Server) route(pattern string, idOf func(Number) string, serve func(call)) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20)) // a body cut short is not JSON
		c := call{w: w, r: r, body: gjson.ParseBytes(body)}
		reachable := s.reachable(r)
		i := slices.IndexFunc(reachable, func(n Number) bool { return idOf == nil || idOf(n) == r.PathValue("id") })
		switch {
		case !versionPattern.MatchString(r.PathValue("version")):
			s.fault(c, "the path has no version")
		case len(body) > 0 && (!json.Valid(body) || r.Header.Get("Content-Type") != "application/json"):
			s.fault(c, "the body is not application/json")
		case len(reachable) == 0:
			c.refuse(http.StatusUnauthorized, object{"code": 190, "message": "The access token is invalid"})
		case i < 0:
			c.notFound()
		default:
			c.number = reachable[i]
			serve(c)
		}
	})
}

func (s *Server) reachable(r *http.Request) []Number {
	return slices.DeleteFunc(snapshot(s, &s.numbers), func(n Number) bool { return r.Header.Get("Authorization") != "Bearer "+n.Token })
}

func (s *Server) fault(c call, problems ...string) {
	text := strings.Join(problems, "; ")
	s.locked(func() { s.faults = append(s.faults, c.r.Method+" "+c.r.URL.Path+": "+text) })
	c.refuse(http.StatusBadRequest, object{"code": 100, "message": "Invalid parameter", "error_data": object{"details": text}})
}

func (c call) answer(body object) { c.write(http.StatusOK, body) }

func (c call) refuse(status int, problem object) {
	problem["type"], problem["fbtrace_id"] = "OAuthException", "StandIn"
	c.write(status, object{"error": problem})
}

func (c call) notFound() {
	c.refuse(http.StatusBadRequest, object{"code": 100, "error_subcode": 33, "message": "No such object, or no permission for it"})
}

func (c call) write(status int, body object) {
	c.w.Header().Set("Content-Type", "application/json")
	c.w.WriteHeader(status)
	_ = json.NewEncoder(c.w).Encode(body) // the client may have gone
}

func newMessageID() string { return "wamid." + rand.Text() }
