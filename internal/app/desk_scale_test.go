package app_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

// sqlSeed makes 100,000 conversations with 10 messages each, and one with 10,000. Words
// follow a power law. The first argument is the tenant, then the channel and a member.
const sqlSeed = `
INSERT INTO contacts (tenant_id, id, name, phone)
SELECT '%[1]s', (lpad(to_hex(n), 8, '0') || substr(md5(n::text), 9))::uuid,
       (ARRAY['João','Maria','José','Ana','Antônio','Luíza','Célia'])[1 + n %% 7] || ' ' || initcap(translate(left(md5(n::text), 7), '0123456789', 'ghilmnoprs')),
       '55' || (11 + n %% 80) || (980000000 + n * 7)
FROM generate_series(1, 100000) n;

INSERT INTO conversations (tenant_id, id, channel_id, contact_id, status, status_name, tags, assignee_id, waiting_since, last_seq, asked_seq, answered_seq, last_message_at)
SELECT tenant_id, id, '%[2]s', id, status, CASE WHEN n %% 997 = 0 THEN 'vip' ELSE '' END,
       CASE WHEN n %% 5000 = 0 THEN '{raro}' WHEN n %% 3 = 0 THEN '{cliente}' ELSE '{}' END::text[],
       CASE status WHEN 'human' THEN '%[3]s'::uuid END, CASE status WHEN 'waiting' THEN at END, CASE n WHEN 1 THEN 10000 ELSE 10 END, 9, 8, at
FROM (SELECT *, row_number() OVER (ORDER BY id) AS n, now() - interval '1 hour' - random() * interval '300 days' AS at FROM contacts) p,
LATERAL (SELECT CASE WHEN n %% 50 = 1 THEN 'human' WHEN n %% 50 = 2 THEN 'waiting' WHEN n %% 50 < 15 THEN 'bot' ELSE 'resolved' END AS status) s;
INSERT INTO conversation_tags SELECT tenant_id, id, unnest(tags) FROM conversations;

INSERT INTO messages (conversation_id, tenant_id, id, seq, part, author, sender, content, quote, tool, seen_seq, follows, state, wamid, attempts, error_code, error, pricing, created_at)
SELECT id, tenant_id, (left(replace(id::text, '-', ''), 24) || lpad(to_hex(seq), 8, '0'))::uuid, seq, 0, 'customer', '',
       json_build_object('kind', 'text', 'text', concat_ws('x w', CASE WHEN seq %% 3 = 0 THEN 'Olá, meu pedido ' END,
           exp(random() * 11)::int, exp(random() * 11)::int, exp(random() * 11)::int, exp(random() * 11)::int, exp(random() * 11)::int, exp(random() * 11)::int) || 'x'),
       '', '', 0, false, 'received', '', 0, 0, '', '', last_message_at - (last_seq - seq) * interval '1 minute'
FROM conversations, generate_series(1, last_seq) seq`

// BenchmarkInbox reports the 95th percentile of each call, over HTTP, in a large tenant. Setting up takes minutes.
func BenchmarkInbox(b *testing.B) {
	app := apptest.New(b, apptest.NoWorker())
	ana := hire(app.Tenant, "ana")
	app.Exec(fmt.Sprintf(sqlSeed, app.ID, app.ChannelID, ana.id))
	app.Exec("VACUUM ANALYZE")
	began := time.Now()
	for ana.get("/inbox/search?q=z&conversation_id=" + app.ID).Get("indexing").Bool() { // each search indexes a batch
	}
	b.Logf("indexed %d messages in %v", app.Count("search_entries"), time.Since(began))
	app.Exec("VACUUM ANALYZE")

	long := ana.search("+55 12 98000-0007").Get("conversations.0.id").Str
	search := func(text string) string { return "/inbox/search?q=" + url.QueryEscape(text) }
	for _, path := range []string{
		"/conversations", "/conversations?queue=waiting", "/conversations?queue=mine", "/conversations?tag=raro", "/conversations?tag=cliente",
		"/conversations?status=vip", "/conversations?channel_id=" + app.ID, "/inbox/counts", "/inbox/counts?tag=cliente", "/inbox/counts?tag=raro", "/inbox/tags",
		"/conversations/" + long + "/messages", "/conversations/" + long + "/messages?around=5000",
		search("antonio"), search("(12) 8000-0007"), search("pedido"), search("w20x"), search("w150x"), search("w9000x"), search("pedido w9000x"), search("w2x w30x"),
		search("ped w12"), search("nada"), search("w9000x") + "&conversation_id=" + long, "/contacts?q=nada",
	} {
		b.Run(path[1:], func(b *testing.B) {
			var took []time.Duration
			for b.Loop() {
				start := time.Now()
				ana.get(path)
				took = append(took, time.Since(start))
			}
			slices.Sort(took)
			b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
