-- +goose Up

ALTER TABLE tenants
    -- What customers are told on a change of status, by status. Every change reads it.
    ADD COLUMN notices        json,
    ADD COLUMN contact_fields json NOT NULL DEFAULT '[]';

ALTER TABLE conversations
    ADD COLUMN waiting_since timestamptz,
    ADD COLUMN read_seq      integer NOT NULL DEFAULT 0;
UPDATE conversations SET waiting_since = last_message_at WHERE status = 'waiting';

-- A conversation that the agent has by its plain status is in none of these.
CREATE INDEX conversations_waiting ON conversations (tenant_id, waiting_since, id) WHERE waiting_since IS NOT NULL;
CREATE INDEX conversations_assigned ON conversations (tenant_id, assignee_id, last_message_at, id) WHERE assignee_id IS NOT NULL;
CREATE INDEX conversations_snoozed ON conversations (tenant_id, snoozed_until, id) WHERE snoozed_until IS NOT NULL;
CREATE INDEX conversations_by_own_status ON conversations (tenant_id, status_name, last_message_at, id) WHERE status_name <> '';

-- PostgreSQL reads no key of a JSON text that has a NUL anywhere.
ALTER TABLE approvals ADD COLUMN for_staff boolean
    GENERATED ALWAYS AS (replace(request::text, '\u0000', '\u0020')::json->>'approver' = 'attendant') STORED;

-- An index of conversations.tags. A GIN index would cost every turn, and row-level
-- security would keep queries from using it.
CREATE TABLE conversation_tags (
    tenant_id       uuid NOT NULL,
    conversation_id uuid NOT NULL,
    tag             text NOT NULL,
    PRIMARY KEY (conversation_id, tag),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON conversation_tags (tenant_id, tag);
CALL isolate('conversation_tags');
INSERT INTO conversation_tags SELECT tenant_id, id, unnest(tags) FROM conversations;

-- Who did what to a conversation, after its message number after_seq.
CREATE TABLE activities (
    conversation_id uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    after_seq       integer NOT NULL,
    at              timestamptz NOT NULL,
    activity        json NOT NULL,
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON activities (conversation_id, after_seq, at);
CALL isolate('activities');

CREATE TABLE quick_replies (
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id         uuid NOT NULL,
    shortcut   text COLLATE "C" NOT NULL,
    text       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    CONSTRAINT one_reply_per_shortcut UNIQUE (tenant_id, shortcut)
);
CALL isolate('quick_replies');

-- fold drops case and accents.
CREATE FUNCTION fold(text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN lower(regexp_replace(normalize($1, NFD), '[\u0300-\u036f]', '', 'g'));

ALTER TABLE contacts
    -- The staff chose the name, so the WhatsApp profile's does not replace it.
    ADD COLUMN name_pinned boolean NOT NULL DEFAULT false,
    -- The name, and the phone both with and without a Brazilian mobile's ninth digit.
    ADD COLUMN searchable text COLLATE "C" GENERATED ALWAYS AS (fold(name) || ' ' || phone || CASE
        WHEN phone ~ '^55..9[6-9].{7}$' THEN ' ' || overlay(phone PLACING '' FROM 5 FOR 1)
        WHEN phone ~ '^55..[6-9].{7}$' THEN ' ' || overlay(phone PLACING '9' FROM 5 FOR 0)
        ELSE '' END) STORED;

-- The words of messages, added in the background. Each starts with a mark of its
-- tenant, so that one tenant's search does not wade through another's matches.
CREATE TABLE search_entries (
    conversation_id uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    at              timestamptz NOT NULL,
    seq             integer NOT NULL,
    words           tsvector NOT NULL,
    PRIMARY KEY (conversation_id, seq),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON search_entries (tenant_id, at, conversation_id, seq);
CREATE INDEX ON search_entries USING gin (words) WITH (gin_pending_list_limit = 512);
CALL isolate('search_entries');

-- A conversation's messages up to seq have their entries.
CREATE TABLE search_marks (
    conversation_id uuid PRIMARY KEY,
    tenant_id       uuid NOT NULL,
    seq             integer NOT NULL,
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
) WITH (fillfactor = 80);
CALL isolate('search_marks');

-- A tenant's conversations whose last message is older than until need no look.
CREATE TABLE search_progress (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    until     timestamptz NOT NULL
);
CALL isolate('search_progress');

-- Messages that were edited, deleted or transcribed, and are to be indexed again.
CREATE TABLE search_amendments (
    conversation_id uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    seq             integer NOT NULL,
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON search_amendments (tenant_id);
CREATE INDEX ON search_amendments (conversation_id);
CALL isolate('search_amendments');

-- Row-level security keeps @@ from using an index, as it is not leakproof. So this one
-- query runs as the owner, and makes the policy's check itself.
-- +goose StatementBegin
CREATE FUNCTION search_matches(tenant uuid, query tsquery, before_at timestamptz, before_id uuid, before_seq integer, most integer)
RETURNS TABLE (at timestamptz, conversation_id uuid, seq integer)
LANGUAGE sql STABLE SECURITY DEFINER SET enable_seqscan = off SET work_mem = '32MB'
BEGIN ATOMIC
    SELECT e.at, e.conversation_id, e.seq
    FROM (SELECT s.at, s.conversation_id, s.seq, s.tenant_id FROM search_entries s WHERE s.words @@ query OFFSET 0) e
    WHERE e.tenant_id = tenant AND tenant = ANY (current_tenants())
      AND (e.at, e.conversation_id, e.seq) < (before_at, before_id, before_seq)
    ORDER BY e.at DESC, e.conversation_id DESC, e.seq DESC LIMIT most;
END;
-- +goose StatementEnd
