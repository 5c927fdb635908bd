package httpapi_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/db"
)

// shopAdmin sets up one tenant's servers and agents. Every credential in its
// tests starts with "secret-", and a reply that holds one fails the test.
type shopAdmin struct {
	t       *testing.T
	db      *db.DB
	handler http.Handler
	key     string
}

func (s shopAdmin) get(path string) shopReply         { return s.do(http.MethodGet, path, "") }
func (s shopAdmin) post(path, body string) shopReply  { return s.do(http.MethodPost, path, body) }
func (s shopAdmin) patch(path, body string) shopReply { return s.do(http.MethodPatch, path, body) }
func (s shopAdmin) delete(path string) shopReply      { return s.do(http.MethodDelete, path, "") }

func (s shopAdmin) do(method, path, body string) shopReply {
	request := httptest.NewRequestWithContext(s.t.Context(), method, "/api/v1"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer "+s.key)
	request.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, request)
	reply := shopReply{t: s.t, status: recorder.Code, body: recorder.Body.String()}
	if strings.Contains(reply.body, "secret-") {
		s.t.Errorf("%s %s shows a secret: %.600s", method, path, reply.body)
	}
	return reply
}

// provider adds a model provider that is never called, and returns its id.
func (s shopAdmin) provider() string {
	s.t.Helper()
	unused := httptest.NewServer(http.NotFoundHandler())
	s.t.Cleanup(unused.Close)
	return s.post("/model-providers", `{"name":"Modelo","base_url":"`+unused.URL+`","api_key":"secret-key"}`).is(201).at("id")
}

// sql runs a statement over all tenants, and counts its rows.
func (s shopAdmin) sql(statement string) int64 {
	s.t.Helper()
	done, err := s.db.AcrossTenants().Exec(s.t.Context(), statement)
	if err != nil {
		s.t.Fatal(err)
	}
	return done.RowsAffected()
}

type shopReply struct {
	t      *testing.T
	status int
	body   string
}

// at returns what is at a gjson path, or "" if nothing is.
func (r shopReply) at(path string) string { return gjson.Get(r.body, path).String() }

func (r shopReply) is(status int) shopReply {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("got %d, want %d: %.600s", r.status, status, r.body)
	}
	return r
}

func (r shopReply) has(path, want string) shopReply {
	r.t.Helper()
	if got := r.at(path); got != want {
		r.t.Errorf("%s is %.600s, want %s", path, got, want)
	}
	return r
}

func (r shopReply) says(text string) shopReply {
	r.t.Helper()
	if !strings.Contains(r.body, text) {
		r.t.Errorf("no %q in %.600s", text, r.body)
	}
	return r
}

func (r shopReply) refuses(field, cause string) {
	r.t.Helper()
	r.is(422).has("errors.0.location", "body."+field).says(cause)
}
