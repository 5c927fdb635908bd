-- +goose Up

ALTER TABLE tenants
    ADD COLUMN limits jsonb NOT NULL DEFAULT
        '{"concurrent_turns": 1000, "contact_turns": 120, "requests_per_minute": 30000, "storage_mb": 10000, "budget": {}}';

-- An alert with no channel concerns the whole tenant.
ALTER TABLE alerts ALTER channel_id DROP NOT NULL;
DROP INDEX alerts_tenant_id_kind_channel_id_idx;
CREATE UNIQUE INDEX ON alerts (tenant_id, kind, channel_id) NULLS NOT DISTINCT WHERE resolved_at IS NULL;
