-- +goose Up

-- A number that must not send until some time: Meta is limiting it, or its token is dead.
CREATE TABLE channel_holds (
    channel_id uuid PRIMARY KEY,
    tenant_id  uuid NOT NULL,
    until      timestamptz NOT NULL,
    FOREIGN KEY (tenant_id, channel_id) REFERENCES channels ON DELETE CASCADE
);
CALL isolate('channel_holds');

-- Trouble that only the tenant can mend.
CREATE TABLE alerts (
    id          uuid NOT NULL,
    tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    kind        text NOT NULL,
    channel_id  uuid NOT NULL,
    message     text NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    resolved_at timestamptz,
    PRIMARY KEY (tenant_id, id)
);
CREATE UNIQUE INDEX ON alerts (tenant_id, kind, channel_id) WHERE resolved_at IS NULL;
CALL isolate('alerts');

CREATE TABLE templates (
    tenant_id  uuid NOT NULL,
    channel_id uuid NOT NULL,
    name       text NOT NULL,
    language   text NOT NULL,
    template   json NOT NULL,
    PRIMARY KEY (channel_id, name, language),
    FOREIGN KEY (tenant_id, channel_id) REFERENCES channels ON DELETE CASCADE
);
CALL isolate('templates');

-- Each Pix that was queued with a reference.
CREATE TABLE charges (
    conversation_id uuid NOT NULL,
    seq             integer NOT NULL,
    tenant_id       uuid NOT NULL,
    reference       text NOT NULL,
    centavos        bigint NOT NULL,
    paid_at         timestamptz,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (conversation_id, seq),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON charges (tenant_id, reference);
CALL isolate('charges');

-- What was answered to each Idempotency-Key.
CREATE TABLE requests (
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    key        text COLLATE "C" NOT NULL,
    digest     bytea NOT NULL,
    reply      json NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    CONSTRAINT one_request_per_key PRIMARY KEY (tenant_id, key)
);
CALL isolate('requests');
