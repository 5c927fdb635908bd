-- +goose Up

ALTER TABLE api_keys
    ADD assistant  boolean NOT NULL DEFAULT false,
    ADD autonomous boolean NOT NULL DEFAULT false,
    ADD CHECK (assistant OR NOT autonomous);

-- An assistant's request to do something that may reach a customer, or that erases.
CREATE TABLE consents (
    tenant_id       uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id              uuid NOT NULL,
    key_id          uuid REFERENCES api_keys ON DELETE SET NULL,
    key_name        text NOT NULL,
    -- The assistant's own name for the request, and a hash of what it asks for.
    request_id      text NOT NULL,
    digest          bytea NOT NULL,
    tool            text NOT NULL,
    arguments       json NOT NULL,
    reason          text NOT NULL,
    preview         json NOT NULL,
    -- Null in an erasure, whose outcome outlives what it erased.
    conversation_id uuid,
    contact_id      uuid NOT NULL,
    state           text NOT NULL
                    CHECK (state IN ('pending', 'running', 'done', 'failed', 'unknown', 'denied', 'withdrawn', 'expired', 'void')),
    -- Why it was denied, or why it failed.
    detail          text NOT NULL DEFAULT '',
    message_ids     uuid[] NOT NULL DEFAULT '{}',
    decided_by      text NOT NULL DEFAULT '',
    decided_at      timestamptz,
    expires_at      timestamptz NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    UNIQUE (key_id, request_id),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON consents (conversation_id);
CREATE INDEX ON consents (tenant_id, id) WHERE state IN ('pending', 'running');
CALL isolate('consents');
