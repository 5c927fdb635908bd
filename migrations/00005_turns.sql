-- +goose Up

-- The instructions and tools that a model was given, stored once for all the turns that share them.
CREATE TABLE prompts (
    tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    digest       text NOT NULL,
    instructions text NOT NULL,
    tools        json NOT NULL,
    PRIMARY KEY (tenant_id, digest)
);
CALL isolate('prompts');

CREATE TABLE turns (
    id              uuid PRIMARY KEY,
    tenant_id       uuid NOT NULL,
    conversation_id uuid NOT NULL,
    episode_id      uuid,
    agent_id        uuid,
    -- The conversation's last message when the turn began, and when it ended.
    first_seq       integer NOT NULL,
    last_seq        integer,
    mode            text NOT NULL DEFAULT 'live',
    outcome         text NOT NULL DEFAULT 'running',
    reason          text NOT NULL DEFAULT '',
    reason_detail   text NOT NULL DEFAULT '',
    input_tokens    bigint NOT NULL DEFAULT 0,
    cached_tokens   bigint NOT NULL DEFAULT 0,
    output_tokens   bigint NOT NULL DEFAULT 0,
    started_at      timestamptz NOT NULL DEFAULT now(),
    ended_at        timestamptz,
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
) WITH (fillfactor = 90);
CREATE INDEX turns_by_conversation ON turns (conversation_id, started_at);
CALL isolate('turns');

-- What each turn did, in order. Rows are only added.
CREATE TABLE journal (
    conversation_id uuid NOT NULL,
    -- The newest message that the model had been shown.
    seen_seq        integer NOT NULL,
    turn_id         uuid NOT NULL,
    n               integer NOT NULL,
    tenant_id       uuid NOT NULL,
    -- Whether later turns show it to the model.
    remembered      boolean NOT NULL,
    entry           json NOT NULL,
    -- What only the trace reads.
    detail          json,
    PRIMARY KEY (conversation_id, seen_seq, turn_id, n),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CALL isolate('journal');

CREATE TABLE conversions (
    id              uuid NOT NULL,
    tenant_id       uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name            text NOT NULL,
    external_id     text,
    centavos        bigint,
    currency        text NOT NULL,
    properties      json,
    conversation_id uuid,
    episode_id      uuid,
    turn_id         uuid,
    agent_id        uuid,
    tool            text NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, name, external_id),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE SET NULL (conversation_id)
);
CREATE INDEX ON conversions (conversation_id);
CALL isolate('conversions');
