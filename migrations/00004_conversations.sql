-- +goose Up

CREATE TABLE contacts (
    id         uuid NOT NULL,
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name       text NOT NULL,
    phone      text NOT NULL,
    fields     jsonb NOT NULL DEFAULT '{}',
    -- Wants no marketing or follow-ups, as of preference_at.
    opted_out  boolean NOT NULL DEFAULT false,
    preference_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('contacts');

-- An identity is a business-scoped user id, or a phone in its canonical form.
CREATE TABLE contact_identities (
    tenant_id  uuid NOT NULL,
    identity   text COLLATE "C" NOT NULL,
    contact_id uuid NOT NULL,
    CONSTRAINT one_contact_per_identity PRIMARY KEY (tenant_id, identity),
    FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE CASCADE
);
CREATE INDEX ON contact_identities (contact_id);
CALL isolate('contact_identities');

-- A contact has one conversation on each channel. Columns that end in _seq are
-- places in its messages.
CREATE TABLE conversations (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    channel_id       uuid NOT NULL,
    contact_id       uuid NOT NULL,
    phone            text NOT NULL DEFAULT '',
    user_id          text NOT NULL DEFAULT '',
    status           text NOT NULL DEFAULT 'bot' CHECK (status IN ('bot', 'waiting', 'human', 'resolved')),
    status_name      text NOT NULL DEFAULT '',
    reason           text NOT NULL DEFAULT '',
    reason_detail    text NOT NULL DEFAULT '',
    tags             text[] NOT NULL DEFAULT '{}',
    last_seq         integer NOT NULL DEFAULT 0,
    asked_seq        integer NOT NULL DEFAULT 0,
    answered_seq     integer NOT NULL DEFAULT 0,
    takeover_seq     integer NOT NULL DEFAULT 0,
    assignee_id      uuid,
    snoozed_until    timestamptz,
    switches         text NOT NULL DEFAULT '',
    has_requests     boolean NOT NULL DEFAULT false,
    episode_id       uuid,
    follow_ups       integer NOT NULL DEFAULT 0,
    asked_digest     bigint NOT NULL DEFAULT 0,
    busy_until       timestamptz,
    asked_at         timestamptz,
    unanswered_since timestamptz,
    window_until     timestamptz,
    last_message_at  timestamptz,
    created_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (id, tenant_id),
    CONSTRAINT one_conversation_per_channel UNIQUE (contact_id, channel_id),
    FOREIGN KEY (tenant_id, channel_id) REFERENCES channels ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE CASCADE
) WITH (fillfactor = 85);
-- Partial, so that no lookup by id can be planned on it.
CREATE INDEX conversations_by_activity ON conversations (tenant_id, status, last_message_at, id) WHERE last_message_at IS NOT NULL;
CALL isolate('conversations');

-- One visit of a customer: what reports count as a conversation.
CREATE TABLE episodes (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    conversation_id uuid NOT NULL,
    agent_id        uuid,
    -- The ad that led to it, as Meta described it.
    ad_id           text NOT NULL,
    ad              json,
    needed_person   boolean NOT NULL,
    started_at      timestamptz NOT NULL DEFAULT now(),
    resolved_at     timestamptz,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON episodes (conversation_id);
CALL isolate('episodes');

-- Who wants a tenant's events: webhook endpoints, or someone watching live until some time.
CREATE TABLE audiences (
    tenant_id  uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    webhooks   boolean NOT NULL DEFAULT false,
    live_until timestamptz
);
CALL isolate('audiences');

-- A message has the content that WhatsApp gave us or the element that we send.
CREATE TABLE messages (
    conversation_id uuid NOT NULL,
    seq             integer NOT NULL,
    -- Above zero for the texts that stand in for a refused element.
    part            integer NOT NULL,
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL,
    author          text NOT NULL,
    sender          text NOT NULL,
    content         json,
    element         json,
    quote           text NOT NULL,
    turn_id         uuid,
    tool            text NOT NULL,
    seen_seq        integer NOT NULL,
    follows         boolean NOT NULL,
    state           text NOT NULL,
    wamid           text NOT NULL,
    attempts        integer NOT NULL,
    retry_at        timestamptz,
    error_code      integer NOT NULL,
    error           text NOT NULL,
    pricing         text NOT NULL,
    reaction        text NOT NULL DEFAULT '',
    edited          boolean NOT NULL DEFAULT false,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (conversation_id, seq, part),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE,
    CHECK ((content IS NULL) <> (element IS NULL))
) WITH (fillfactor = 90);
CREATE UNIQUE INDEX messages_by_id ON messages (id);
CALL isolate('messages');

-- What Meta has already delivered. It has no foreign key, so that it outlives an
-- erased conversation; a periodic job removes old rows.
CREATE TABLE receipts (
    channel_id  uuid NOT NULL,
    wamid       text COLLATE "C" NOT NULL,
    tenant_id   uuid NOT NULL,
    -- WhatsApp withheld the content, which may yet come under the same id.
    placeholder boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, wamid)
);
CALL isolate('receipts');

-- Parts of signed webhooks that could not be read, kept for as long as receipts.
CREATE TABLE malformed_items (
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    channel_id uuid NOT NULL,
    digest     uuid NOT NULL,
    reason     text NOT NULL,
    raw        text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, digest)
);
CALL isolate('malformed_items');

-- Worker processes that are alive.
CREATE TABLE workers (
    id      uuid PRIMARY KEY,
    lock    integer NOT NULL,
    seen_at timestamptz NOT NULL
);

-- A row exists while its conversation has something to be done, and holds the lease.
CREATE TABLE work (
    conversation_id uuid PRIMARY KEY,
    tenant_id       uuid NOT NULL,
    due_at          timestamptz NOT NULL,
    worker_id       uuid,
    fence           bigint NOT NULL,
    unsent_seq      integer NOT NULL,
    turn_id         uuid,
    turn_seq        integer NOT NULL,
    interrupted     boolean NOT NULL,
    restarts        integer NOT NULL,
    recoveries      integer NOT NULL,
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
) WITH (fillfactor = 70, autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000, vacuum_truncate = false);
CALL isolate('work');
