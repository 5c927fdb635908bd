package apptest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"strings"

	"github.com/tidwall/gjson"
)

// Password is that of every user whom [Tenant.NewMember] makes.
const Password = "a long and odd phrase"

// Browser calls the API with cookies, as the panel does. Paths follow /api/v1.
type Browser struct {
	// Header goes with every call.
	Header http.Header
	// User is the account as of the last sign-in.
	User gjson.Result

	app  *App
	http *http.Client
}

// NewBrowser is not signed in.
func (a *App) NewBrowser() *Browser {
	jar, err := cookiejar.New(nil)
	must(a.t, err)
	return &Browser{Header: http.Header{}, app: a, http: &http.Client{Transport: a.http.Transport, Timeout: patience, Jar: jar}}
}

// NewMember invites someone who has no account, and returns their browser, open in the tenant.
func (t *Tenant) NewMember(role, email string) *Browser {
	t.app.t.Helper()
	name, _, _ := strings.Cut(email, "@")
	link := t.Post("/invitations", JSON{"email": email, "role": role}).Get("url").Str
	return t.app.NewBrowser().Redeem(link, JSON{"name": name, "password": Password}).In(t.ID)
}

// LinkToken is the part of a one-time link that the API takes.
func LinkToken(link string) string { return link[strings.IndexByte(link, '#')+1:] }

// Redeem spends a one-time link, which must work.
func (b *Browser) Redeem(link string, fields JSON) *Browser {
	b.app.t.Helper()
	b.User = b.Want(http.StatusOK, http.MethodPost, "/auth/redeem", with(JSON{"token": LinkToken(link)}, fields))
	return b
}

// In is another tab of the browser, open in a tenant.
func (b *Browser) In(tenant string) *Browser { return b.With("Prosa-Tenant", tenant) }

// With is another tab of the browser, which sends one more header.
func (b *Browser) With(header, value string) *Browser {
	tab := *b
	tab.Header = maps.Clone(b.Header)
	tab.Header.Set(header, value)
	return &tab
}

// Try makes a call that may be refused.
func (b *Browser) Try(method, path string, body any) (status int, reply gjson.Result) {
	t := b.app.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, b.app.URL+"/api/v1"+path, bytes.NewReader(encode(body)))
	must(t, err)
	request.Header = b.Header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := b.http.Do(request)
	must(t, err)
	defer response.Body.Close()
	if response.Header.Get("Content-Type") == "text/event-stream" {
		return response.StatusCode, reply
	}
	text, err := io.ReadAll(response.Body)
	must(t, err)
	return response.StatusCode, gjson.ParseBytes(text)
}

// Want makes a call that must be answered with a status.
func (b *Browser) Want(status int, method, path string, body any) gjson.Result {
	b.app.t.Helper()
	got, reply := b.Try(method, path, body)
	if got != status {
		b.app.t.Fatalf("%s %s: got %d, want %d: %.600s", method, path, got, status, reply.Raw)
	}
	return reply
}
