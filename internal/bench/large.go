package bench

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/reports"
)

// large compares a year-old database with an empty one. All tenants have a member, so that both index their messages.
func large(ctx context.Context, s *stack) error {
	p := s.usual()
	p.member = true
	if s.Seeded == nil {
		if err := s.seedYear(ctx, p); err != nil {
			return err
		}
	}
	if err := s.closeDays(ctx); err != nil {
		return err
	}
	for i, t := range s.Seeded[:2] {
		if err := s.timeQueries(ctx, []string{"large", "small"}[i], t); err != nil {
			return err
		}
	}
	if err := s.timeQuery(ctx, "operator's overview", s.operator, "/overview"); err != nil || !s.wants("throughput") {
		return err
	}

	var empty float64
	err := withStack(ctx, s.Options, filepath.Join(s.scratch, "empty"), func(ctx context.Context, s *stack) error {
		tenants, err := s.newTenants(ctx, s.Tenants, p)
		if err == nil {
			empty, err = s.measure(ctx, "throughput, empty", tenants)
		}
		return err
	})
	for _, t := range s.Seeded {
		t.profile = p
		if s.tenants.Store(t.Number, t); err == nil {
			err = s.invite(ctx, t, s.Customers)
		}
	}
	if err != nil {
		return err
	}
	seeded, err := s.measure(ctx, "throughput, seeded", s.Seeded)
	if err != nil {
		return err
	}
	return s.print(ctx, "throughput, seeded/empty", "%.0f%%", 100*seeded/empty)
}

// seedYear gives the first tenant four fifths of the messages, and one conversation with a five-hundredth of them.
func (s *stack) seedYear(ctx context.Context, p profile) error {
	began := time.Now()
	tenants, err := s.newTenants(ctx, max(s.Tenants, 2), p)
	if err != nil {
		return err
	}
	s.start(ctx, load{tenants: tenants, customers: 1, turns: 1}).wait()
	var owners []*tenant
	for _, small := range tenants[1:] {
		owners = append(owners, tenants[0], tenants[0], tenants[0], tenants[0], small)
	}
	for _, p := range []past{
		{owners: tenants[:1], conversations: 1, visits: max(s.Messages/500/visitMessages, 1), varied: true},
		{owners: owners, conversations: s.Messages / 2 / visitMessages, visits: 2, varied: true},
	} {
		if err := s.seed(ctx, p); err != nil {
			return err
		}
	}
	s.Seeded = tenants
	var size string
	if err := s.db.QueryRow(ctx, `SELECT pg_size_pretty(pg_database_size(current_database()))`).Scan(&size); err != nil {
		return err
	}
	if err := s.save(); err != nil {
		return err
	}
	return s.print(ctx, "seeded", "%d messages  %s  in %.0f s", s.Messages, size, time.Since(began).Seconds())
}

// closeDays does at once what the worker's job would have done through the year.
func (s *stack) closeDays(ctx context.Context) error {
	database, err := db.Open(ctx, s.db.Config().ConnString())
	if err != nil {
		return err
	}
	defer database.Close()
	if err := reports.NewStore(database).CloseDays(ctx); err != nil {
		return err
	}
	_, err = s.db.Exec(ctx, `VACUUM (ANALYZE) usage_days`)
	return err
}

const sqlLongest = `
SELECT c.id::text, c.last_seq, p.id::text, p.name, p.phone
FROM (SELECT * FROM conversations WHERE tenant_id = $1 ORDER BY last_seq DESC LIMIT 1) c JOIN contacts p ON p.tenant_id = c.tenant_id AND p.id = c.contact_id`

// timeQueries times what the panel asks of a tenant's inbox and reports.
func (s *stack) timeQueries(ctx context.Context, size string, t *tenant) error {
	var (
		conversation, contact, name, phone string
		length                             int
	)
	if err := s.db.QueryRow(ctx, sqlLongest, t.ID).Scan(&conversation, &length, &contact, &name, &phone); err != nil {
		return fmt.Errorf("find a seeded conversation: %w", err)
	}
	search := func(text string) string { return "/inbox/search?q=" + url.QueryEscape(text) }
	thread := "/conversations/" + conversation + "/messages"
	queries := [][2]string{
		{"list by channel", "/conversations?channel_id=" + t.ChannelID},
		{"list by contact", "/conversations?contact_id=" + contact},
		{"list by assignee", "/conversations?assignee_id=" + t.ID},
		{"list by own status", "/conversations?status=vip"},
		{"list by common tag", "/conversations?tag=common"},
		{"list by middling tag", "/conversations?tag=middling"},
		{"list by rare tag", "/conversations?tag=rare"},
		{"counts", "/inbox/counts"},
		{"counts by common tag", "/inbox/counts?tag=common"},
		{"counts by middling tag", "/inbox/counts?tag=middling"},
		{"counts by rare tag", "/inbox/counts?tag=rare"},
		{"tags", "/inbox/tags"},
		{"thread", thread},
		{"thread, the middle", fmt.Sprint(thread, "?around=", length/2)},
		{"search common word", search(word(0))},
		{"search middling word", search(word(400))},
		{"search uncommon word", search(word(1500))},
		{"search rare word", search(word(40_000))},
		{"search common and rare", search(word(0) + " " + word(40_000))},
		{"search two words", search(word(30) + " " + word(200))},
		{"search two common", search(word(10) + " " + word(30))},
		{"search in a thread", search(word(40_000)) + "&conversation_id=" + conversation},
		{"search phone", search(phone[2:])},
		{"search name", search(name)},
		{"search common name", search("maria")},
	}
	for _, queue := range []string{"all", "waiting", "human", "bot", "snoozed", "resolved"} {
		queries = append(queries, [2]string{"list " + queue, "/conversations?queue=" + queue})
	}
	for _, by := range []string{"day", "agent", "ad"} {
		queries = append(queries, [2]string{"report by " + by + ", month", "/reports?by=" + by},
			[2]string{"report by " + by + ", year", "/reports?by=" + by + "&from=" + time.Now().AddDate(-1, 0, 0).Format(time.DateOnly)})
	}
	for _, query := range queries {
		if err := s.timeQuery(ctx, size+": "+query[0], t.Key, query[1]); err != nil {
			return err
		}
	}
	return nil
}

// timeQuery leaves out the first call, which may read from disk, but prints its time.
func (s *stack) timeQuery(ctx context.Context, name, key, path string) error {
	if !s.wants(name) {
		return nil
	}
	var (
		took   times
		before usage
	)
	for range 1 + s.Turns {
		began := time.Now()
		if _, err := s.call(ctx, key, http.MethodGet, path, nil); err != nil {
			return err
		}
		if took = append(took, time.Since(began)); len(took) == 1 {
			before = s.usage()
		}
	}
	return s.print(ctx, name, "p50 %.1f p95 %.1f ms  first %.1f ms  CPU ms/call db %.1f", took[1:].percentile(50), took[1:].percentile(95),
		milliseconds(took[0]), milliseconds(s.usageSince(before).database)/float64(s.Turns))
}
