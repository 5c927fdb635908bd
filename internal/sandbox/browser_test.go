package sandbox

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/inbox"
)

func TestTheSampleInboxIsSeededOnce(t *testing.T) {
	t.Parallel()
	options := Options{Dir: t.TempDir(), DatabaseURL: dbtest.URL(t)}
	if err := start(t, options).Close(); err != nil {
		t.Fatal(err)
	}
	s := start(t, options)
	helena, err := s.session(t.Context(), owner)
	if err != nil {
		t.Fatal(err)
	}
	conversations, err := list[inbox.Summary](t.Context(), helena, "/conversations")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, c := range conversations {
		got[strings.Join(strings.Fields(fmt.Sprintln(c.Status, c.Reason, c.Assignee.Name, c.PendingApprovals)), " ")]++
	}
	want := map[string]int{"resolved 0": 5, "bot 0": 3, "bot 1": 1, "waiting handover 0": 1, "waiting tool 0": 1, "human Marina Costa 0": 1}
	if !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	type conversion struct {
		Name string
		Ad   struct{ Headline string }
	}
	conversions, err := list[conversion](t.Context(), helena, "/conversions")
	if err != nil || !strings.Contains(fmt.Sprint(conversions), "purchase {"+tyresAd.Headline) {
		t.Errorf("no purchase came from the ad: %v, %v", conversions, err)
	}
}

func TestThePhoneChatsAndPaysOnlyWithItsToken(t *testing.T) {
	t.Parallel()
	s := start(t, Options{Dir: t.TempDir(), DatabaseURL: dbtest.URL(t)})
	address, token, _ := strings.Cut(s.PhoneURL, "/phone#")
	call := func(method, url, token, body string) (status int, shown screen) {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		_ = json.NewDecoder(response.Body).Decode(&shown) // only the chat answers with a screen
		return response.StatusCode, shown
	}
	for _, c := range []struct {
		url, token, body string
		want             int
	}{
		{address + "/demo/chat", "", `{"text":"oi"}`, http.StatusUnauthorized},
		{address + "/demo/panel-link", "wrong", "", http.StatusUnauthorized},
		{address + "/demo/chat", token, `{"text":" "}`, http.StatusBadRequest},
		{s.URL + "/demo/chat", token, `{"text":"oi"}`, http.StatusNotFound},
	} {
		if got, _ := call(http.MethodPost, c.url, c.token, c.body); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	for i, action := range []string{`{"text":"Quero pagar"}`, `{"pay":"ped1042"}`} {
		if status, _ := call(http.MethodPost, address+"/demo/chat", token, action); status != http.StatusOK {
			t.Fatalf("%s: got %d", action, status)
		}
		for giveUp := time.Now().Add(time.Minute); ; time.Sleep(pollEvery) {
			_, shown := call(http.MethodGet, address+"/demo/chat", token, "")
			if len(shown.Messages) == i+2 {
				break
			} else if time.Now().After(giveUp) {
				t.Fatalf("%s: the phone shows %+v", action, shown)
			}
		}
	}
}
