-- +goose Up

-- The usage of each day that is over, added up by a periodic job. A tenant's rows are all in
-- one time zone, and cover all its usage before the latest until.
CREATE TABLE usage_days (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    at        timestamptz NOT NULL,
    until     timestamptz NOT NULL,
    count     bigint NOT NULL,
    input     bigint NOT NULL,
    cached    bigint NOT NULL,
    output    bigint NOT NULL,
    agent_id  uuid,
    time_zone text COLLATE "C" NOT NULL,
    ad_id     text NOT NULL,
    model     text COLLATE "C" NOT NULL,
    category  text COLLATE "C" NOT NULL
);
CREATE INDEX ON usage_days (tenant_id, at);
CALL isolate('usage_days');

-- The index is asked only for some of a query's terms, and the rows found are checked against all.
DROP FUNCTION search_matches;
-- +goose StatementBegin
CREATE FUNCTION search_matches(tenant uuid, query tsquery, before_at timestamptz, before_id uuid, before_seq integer, most integer, rare tsquery)
RETURNS TABLE (at timestamptz, conversation_id uuid, seq integer)
LANGUAGE sql STABLE SECURITY DEFINER SET enable_seqscan = off SET work_mem = '32MB'
BEGIN ATOMIC
    SELECT e.at, e.conversation_id, e.seq
    FROM (SELECT s.at, s.conversation_id, s.seq, s.tenant_id, s.words FROM search_entries s WHERE s.words @@ rare OFFSET 0) e
    WHERE e.tenant_id = tenant AND tenant = ANY (current_tenants()) AND e.words @@ query
      AND (e.at, e.conversation_id, e.seq) < (before_at, before_id, before_seq)
    ORDER BY e.at DESC, e.conversation_id DESC, e.seq DESC LIMIT most;
END;
-- +goose StatementEnd
