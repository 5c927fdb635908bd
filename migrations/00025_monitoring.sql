-- +goose Up

-- What the operator was last told of each kind of trouble. A process claims a row while it posts.
CREATE TABLE operator_alerts (
    name          text PRIMARY KEY,
    firing        boolean NOT NULL,
    changed_at    timestamptz NOT NULL DEFAULT now(),
    claimed_until timestamptz NOT NULL DEFAULT now()
);

-- A row exists while a provider's calls fail. It is kept apart from the provider, a
-- change to which would drop the tenant's cached settings.
CREATE TABLE provider_failures (
    tenant_id     uuid NOT NULL,
    provider_id   uuid NOT NULL,
    last_error    text NOT NULL,
    failing_since timestamptz NOT NULL DEFAULT now(),
    failed_at     timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, provider_id),
    FOREIGN KEY (tenant_id, provider_id) REFERENCES providers (tenant_id, id) ON DELETE CASCADE
);
CALL isolate('provider_failures');

ALTER TABLE mcp_states ADD failing_since timestamptz, ADD failed_at timestamptz;

-- These two have no foreign key, so that an alert outlives what it is about and can be closed.
ALTER TABLE alerts ADD provider_id uuid, ADD server_id uuid;
DROP INDEX alerts_tenant_id_kind_channel_id_idx;
CREATE UNIQUE INDEX ON alerts (tenant_id, kind, channel_id, provider_id, server_id) NULLS NOT DISTINCT WHERE resolved_at IS NULL;

-- Whether the tenant's webhook endpoints have been told that it opened, and that it closed.
ALTER TABLE alerts ADD told_opened boolean NOT NULL DEFAULT true, ADD told_closed boolean NOT NULL DEFAULT false;
ALTER TABLE alerts ALTER told_opened SET DEFAULT false;
UPDATE alerts SET told_closed = true WHERE resolved_at IS NOT NULL;
CREATE INDEX alerts_untold ON alerts (id) WHERE NOT told_opened OR resolved_at IS NOT NULL AND NOT told_closed;
