-- Seeds the past that the temporary table plan describes. Rows are written in the order of
-- their times, with tenants interleaved, as live traffic would have left them.
SET session_replication_role = replica; -- skips the checks of foreign keys
SET work_mem = '256MB';
SET maintenance_work_mem = '1GB';
SET jit = off;
SET enable_mergejoin = off;
ANALYZE plan, phrases;

-- An id starts with its time, as real ones do.
CREATE FUNCTION pg_temp.id(at timestamptz, n bigint) RETURNS uuid LANGUAGE sql STABLE
RETURN encode(substr(int8send((date_part('epoch', at) * 1000)::bigint), 3) || '\x7000'::bytea || int8send(hashint8extended(n, pg_backend_pid())), 'hex')::uuid;

-- Visits are spread evenly over 360 days. Each conversation has its first before any has its second.
CREATE TEMP TABLE visit AS
SELECT v, n, v / conversations * 10 AS base, v / conversations = visits - 1 AS latest, at, first_at,
       pg_temp.id(at, v) AS episode, pg_temp.id(first_at, n) AS conversation, owners[1 + n % cardinality(owners)] AS tenant,
       abs(hashint4(n) / 2) AS luck, CASE WHEN v % 7 < 2 THEN (120000 + abs(hashint4(v) % 40))::text ELSE '' END AS ad_id, varied
FROM plan, generate_series(0, conversations * visits - 1) v,
LATERAL (SELECT v % conversations AS n, interval '360 days' / (conversations * visits) AS step, now() - interval '360 days 1 hour' AS start) s,
LATERAL (SELECT start + step * v AS at, start + step * n AS first_at) t;
ANALYZE visit;

CREATE TEMP TABLE chat AS
SELECT visit.*, channels.id AS channel, channels.agent_id AS agent, '55' || (31 + n % 60) || (980000000 + (n + (SELECT count(*) FROM contacts)) * 7) AS phone,
       CASE WHEN varied AND luck % 100 = 0 THEN 'waiting' WHEN varied AND luck % 100 < 3 THEN 'human'
            WHEN at > now() - interval '3 days' THEN 'bot' ELSE 'resolved' END AS status
FROM visit JOIN channels ON channels.tenant_id = tenant WHERE latest ORDER BY n;

INSERT INTO contacts (tenant_id, id, name, phone, created_at)
SELECT tenant, conversation, (ARRAY['João', 'Maria', 'José', 'Ana', 'Antônio', 'Luíza', 'Célia'])[1 + luck % 7] || ' '
       || initcap(translate(left(md5(n::text), 7), '0123456789', 'ghilmnoprs')), phone, first_at FROM chat;
INSERT INTO contact_identities (tenant_id, identity, contact_id) SELECT tenant, unnest(ARRAY[phone, 'BR.' || phone]), conversation FROM chat;

INSERT INTO conversations (tenant_id, id, channel_id, contact_id, phone, user_id, status, status_name, tags, assignee_id, waiting_since, snoozed_until,
                           last_seq, asked_seq, answered_seq, episode_id, asked_at, window_until, last_message_at, created_at)
SELECT tenant, conversation, channel, conversation, phone, 'BR.' || phone, status, CASE WHEN status = 'human' AND luck % 11 = 0 THEN 'vip' ELSE '' END,
       CASE WHEN luck % 4999 = 0 THEN '{rare}' WHEN luck % 3 = 0 THEN '{common}' WHEN luck % 37 = 0 THEN '{middling}' ELSE '{}' END::text[],
       CASE status WHEN 'human' THEN tenant END, CASE status WHEN 'waiting' THEN at END,
       CASE WHEN status = 'human' AND luck % 13 = 0 THEN now() + interval '1 year' END,
       base + 10, base + 9, base + 9, episode, at, at + interval '1 day', at + interval '10 seconds', first_at
FROM chat;
INSERT INTO conversation_tags (tenant_id, conversation_id, tag) SELECT tenant_id, id, unnest(tags) FROM conversations WHERE id IN (SELECT conversation FROM chat);

INSERT INTO episodes (tenant_id, id, conversation_id, agent_id, ad_id, ad, needed_person, started_at, resolved_at)
SELECT tenant, episode, conversation, (SELECT agent_id FROM channels WHERE tenant_id = tenant), ad_id,
       CASE WHEN ad_id <> '' THEN json_build_object('source_id', ad_id, 'source_type', 'ad', 'headline', 'Oferta ' || ad_id) END,
       v % 9 = 0, at, CASE WHEN at < now() - interval '3 days' THEN at + interval '3 days' END
FROM visit;

INSERT INTO conversions (tenant_id, id, name, external_id, centavos, currency, conversation_id, episode_id, agent_id, tool, ad_id, created_at)
SELECT tenant, episode, 'purchase', episode, 1000 + luck % 20000, 'BRL', conversation, episode,
       (SELECT agent_id FROM channels WHERE tenant_id = tenant), 'find_order', ad_id, at
FROM visit WHERE v % 11 = 0;

-- A turn's seq is that of its question.
CREATE TEMP TABLE turn AS
SELECT v::bigint * 10 + i AS serial, tenant, conversation, episode, agent, channel, base + i AS seq, at + i * interval '1 second' AS at, pg_temp.id(at, v::bigint * 10 + i) AS id
FROM (SELECT visit.*, channels.agent_id AS agent, channels.id AS channel, generate_series(1, 9, 2) AS i FROM visit JOIN channels ON channels.tenant_id = tenant) t;
ANALYZE turn;

CREATE TEMP VIEW line AS
SELECT t.*, a.text || ' ' || b.text AS text
FROM (SELECT *, generate_series(0, 1) AS reply FROM turn) t
LEFT JOIN phrases a ON a.n = abs(hashint8(serial + reply) % (SELECT count(*) FROM phrases))
LEFT JOIN phrases b ON b.n = abs(hashint8(-serial - reply - 99999999) % (SELECT count(*) FROM phrases));

INSERT INTO messages (conversation_id, tenant_id, id, seq, part, author, sender, content, element, quote, turn_id, tool, seen_seq, follows,
                      state, wamid, attempts, error_code, error, pricing, created_at)
SELECT conversation, tenant, pg_temp.id(at, -serial - reply), seq + reply, 0, CASE reply WHEN 0 THEN 'customer' ELSE 'agent' END, '',
       CASE reply WHEN 0 THEN '{"kind":"text","text":"' || text || '"}' END::json, CASE reply WHEN 1 THEN '{"type":"text","text":"' || text || '"}' END::json,
       '', CASE reply WHEN 1 THEN id END, '', seq * reply, false, CASE reply WHEN 0 THEN 'received' ELSE 'read' END,
       'wamid.HBgNNTUzMTk4MDAwMDAwMBUCABIYFjNFQjA' || id, reply, 0, '', CASE reply WHEN 0 THEN '' ELSE 'service' END, at + reply * interval '1 second'
FROM line;

INSERT INTO turns (id, tenant_id, conversation_id, episode_id, agent_id, first_seq, last_seq, outcome, input_tokens, output_tokens, started_at, ended_at)
SELECT id, tenant, conversation, episode, agent, seq, seq + 1, (SELECT outcome FROM turns, plan WHERE tenant_id = owners[1] LIMIT 1), 1800, 60, at, at + interval '1 second'
FROM turn;

CREATE TEMP TABLE sample AS
SELECT n, remembered, entry, detail FROM journal WHERE turn_id = (SELECT turn_id FROM journal, plan WHERE tenant_id = owners[1] LIMIT 1) ORDER BY n;
ANALYZE sample;
INSERT INTO journal (conversation_id, tenant_id, turn_id, seen_seq, n, remembered, entry, detail)
SELECT conversation, tenant, id, seq, s.* FROM turn, LATERAL (SELECT * FROM sample WHERE seq > 0 OFFSET 0) s;

-- Or a worker would spend the run deleting most of these.
UPDATE tenants SET trace_days = 0 FROM plan WHERE id = ANY (owners);

INSERT INTO usage (tenant_id, agent_id, episode_id, at, model, category, input, output)
SELECT tenant, agent, episode, at, (ARRAY['bench', ''])[i], (ARRAY['', 'service'])[i], (2 - i) * 1800, (2 - i) * 60
FROM (SELECT *, generate_series(1, 2) AS i FROM turn) t;

-- Older receipts would have been removed.
INSERT INTO receipts (tenant_id, channel_id, digest, placeholder, created_at)
SELECT tenant, channel, md5(id::text)::uuid, false, at FROM turn WHERE at > now() - interval '14 days';

-- The entries are those that package search would write. Building their index afterwards is several times quicker.
DO $$
DECLARE definition text := pg_get_indexdef('search_entries_words_idx'::regclass);
BEGIN
    IF (SELECT varied FROM plan) THEN
        DROP INDEX search_entries_words_idx;
        INSERT INTO search_entries (tenant_id, conversation_id, seq, at, words)
        SELECT tenant, conversation, seq + reply, at + reply * interval '1 second',
               array_to_tsvector(string_to_array(right(tenant::text, 4) || replace(text, ' ', ' ' || right(tenant::text, 4)), ' '))
        FROM line;
        EXECUTE definition;
    END IF;
END $$;
INSERT INTO search_marks (tenant_id, conversation_id, seq) SELECT tenant, conversation, base + 10 FROM chat;
INSERT INTO search_progress (tenant_id, until) SELECT DISTINCT tenant, now() - interval '30 minutes' FROM chat WHERE varied
ON CONFLICT (tenant_id) DO UPDATE SET until = excluded.until;
