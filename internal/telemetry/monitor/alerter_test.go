package monitor

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
)

// installation is three processes' alerters and the operator's receiver.
type installation struct {
	*testing.T
	db       *db.DB
	url      string
	alerters []*alerter

	mu       sync.Mutex
	refusing bool
	posts    []string
}

func newInstallation(t *testing.T) *installation {
	in := &installation{T: t, url: dbtest.SuperuserURL(t)}
	in.db = in.open()
	t.Cleanup(in.db.Close)
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		in.mu.Lock()
		defer in.mu.Unlock()
		if body, _ := io.ReadAll(r.Body); in.refusing || gjson.GetBytes(body, "text").Str == "" {
			w.WriteHeader(http.StatusBadGateway)
		} else {
			in.posts = append(in.posts, gjson.GetBytes(body, "alert").Str+" "+gjson.GetBytes(body, "status").Str)
		}
	}))
	t.Cleanup(receiver.Close)
	for range 3 {
		in.alerters = append(in.alerters, newAlerter(in.db, receiver.URL, "https://prosa.example"))
	}
	in.exec(`INSERT INTO workers VALUES (gen_random_uuid(), 1, 'infinity')`)
	return in
}

func (in *installation) open() *db.DB {
	database, err := db.Open(in.Context(), in.url)
	if err != nil {
		in.Fatal(err)
	}
	return database
}

// exec skips foreign keys, so that rows need no conversation.
func (in *installation) exec(sql string) {
	in.Helper()
	if _, err := in.db.AcrossTenants().Exec(in.Context(), "SET LOCAL session_replication_role = replica; "+sql); err != nil {
		in.Fatal(err)
	}
}

// looks has every process look n times, all at once, and wants what the operator then got.
func (in *installation) looks(n int, want ...string) {
	in.Helper()
	for range n {
		var all sync.WaitGroup
		for _, a := range in.alerters {
			all.Go(func() { _ = a.check(in.Context()) })
		}
		all.Wait()
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	if !slices.Equal(in.posts, want) {
		in.Errorf("the operator got %q, want %q", in.posts, want)
	}
	in.posts = nil
}

func TestTroubleIsToldOnceAtEachEnd(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	in.looks(3)

	const stop, start = `UPDATE workers SET seen_at = now() - interval '1 minute'`, `UPDATE workers SET seen_at = 'infinity'`
	in.exec(stop)
	in.looks(1)
	in.exec(start) // only a restart
	in.looks(2)
	in.exec(stop)
	in.looks(4, "no_worker firing")
	in.exec(start)
	in.looks(4, "no_worker resolved")

	in.exec(`
INSERT INTO work (conversation_id, tenant_id, due_at, worker_id, fence, unsent_seq, turn_seq, interrupted, restarts, recoveries)
SELECT id, id, now() - interval '2 minutes', id, 0, 0, 0, false, 0, 0 FROM workers`)
	in.looks(2) // a long turn is not overdue
	in.exec(`UPDATE work SET worker_id = NULL`)
	in.looks(3, "work_overdue firing")
	in.exec(`DELETE FROM work`)
	in.looks(3, "work_overdue resolved")
}

func TestFailingTurns(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	add := func(n, outcome string) {
		in.exec(`
INSERT INTO turns (id, tenant_id, conversation_id, first_seq, outcome, ended_at)
SELECT gen_random_uuid(), id, id, 1, '` + outcome + `', now() FROM workers, generate_series(1, ` + n + `)`)
	}
	add("20", "failed")
	in.exec(`UPDATE turns SET reason = 'suspended'`)
	add("9", "failed")
	in.looks(2)
	add("11", "failed")
	in.looks(2, "turns_failing firing")
	add("80", "answered")
	in.looks(2)
	add("200", "answered")
	in.looks(2, "turns_failing resolved")
}

func TestARefusedAlertIsSentAgain(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	in.refusing = true
	in.exec(`DELETE FROM workers`)
	in.looks(2)
	in.refusing = false
	in.exec(`UPDATE operator_alerts SET claimed_until = now()`)
	in.looks(2, "no_worker firing")
}

func TestEachProcessReportsALostDatabaseAndOneItsReturn(t *testing.T) {
	t.Parallel()
	in := newInstallation(t)
	gone := in.open()
	gone.Close()
	for range 2 {
		for _, a := range in.alerters {
			a.db = gone
		}
		in.looks(1)
		in.looks(3, slices.Repeat([]string{"database_unreachable firing"}, 3)...)
		in.alerters[0].db, in.alerters[1].db = in.db, in.db
		in.looks(3, "database_unreachable resolved")
		in.alerters[2].db = in.db
		in.looks(3)
	}
}
