-- +goose Up

CREATE TABLE webhook_endpoints (
    id               uuid PRIMARY KEY,
    tenant_id        uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    url              text NOT NULL,
    description      text NOT NULL,
    events           text[] NOT NULL,
    enabled          boolean NOT NULL,
    disabled_reason  text NOT NULL DEFAULT '',
    -- Both are sealed. After a rotation the old one signs too, for a time.
    secret           bytea NOT NULL,
    old_secret       bytea,
    old_secret_until timestamptz,
    failing_since    timestamptz,
    -- One worker at a time delivers to an endpoint.
    lease            uuid,
    leased_until     timestamptz NOT NULL DEFAULT '-infinity',
    created_at       timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON webhook_endpoints (tenant_id, id);
CALL isolate('webhook_endpoints');

-- endpoint_id is no foreign key, or deleting an endpoint with a long log would hold up conversations.
CREATE TABLE webhook_deliveries (
    endpoint_id uuid NOT NULL,
    event_id    uuid NOT NULL,
    tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    type        text NOT NULL,
    payload     text NOT NULL,
    state       text NOT NULL DEFAULT 'pending' CHECK (state IN ('pending', 'delivered', 'failed')),
    -- tries counts from queued_at, which a replay renews. attempts is the log of the latest.
    tries       integer NOT NULL DEFAULT 0,
    attempts    jsonb NOT NULL DEFAULT '[]',
    due_at      timestamptz NOT NULL DEFAULT now(),
    queued_at   timestamptz NOT NULL DEFAULT now(),
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (endpoint_id, event_id)
);
CREATE INDEX ON webhook_deliveries (endpoint_id, due_at) WHERE state = 'pending';
CREATE INDEX ON webhook_deliveries (endpoint_id, event_id) WHERE state = 'failed';
CALL isolate('webhook_deliveries');

-- The position of the tenant's newest live event.
ALTER TABLE audiences ADD live_head bigint NOT NULL DEFAULT 0;

CREATE TABLE live_events (
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    -- Zero until the event is committed and a listener numbers it.
    position   bigint NOT NULL DEFAULT 0,
    serial     bigint GENERATED ALWAYS AS IDENTITY,
    type       text NOT NULL,
    data       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, position, serial)
);
CALL isolate('live_events');

-- Numbering events after their commit leaves no gap for a slower commit to fill later.
-- +goose StatementBegin
CREATE FUNCTION number_live_events(watched uuid[]) RETURNS void LANGUAGE plpgsql
SET enable_seqscan = off SET enable_bitmapscan = off AS $$
DECLARE
    audience record;
    numbered bigint;
BEGIN
    FOR audience IN
        SELECT a.tenant_id, a.live_head FROM audiences a
        WHERE a.tenant_id = ANY (watched)
          AND (SELECT true FROM live_events e WHERE e.tenant_id = a.tenant_id AND e.position = 0 LIMIT 1)
        ORDER BY a.tenant_id FOR NO KEY UPDATE
    LOOP
        UPDATE live_events e SET position = audience.live_head + fresh.n
        FROM (SELECT ctid, row_number() OVER (ORDER BY serial) AS n
              FROM live_events WHERE tenant_id = audience.tenant_id AND position = 0) fresh
        WHERE e.ctid = fresh.ctid;
        GET DIAGNOSTICS numbered = ROW_COUNT;
        UPDATE audiences SET live_head = live_head + numbered WHERE tenant_id = audience.tenant_id;
    END LOOP;
END $$;
-- +goose StatementEnd
