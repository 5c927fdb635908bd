-- +goose Up

ALTER TABLE tenants
    ADD COLUMN limits jsonb NOT NULL DEFAULT
        '{"concurrent_turns": 1000, "contact_turns": 120, "requests_per_minute": 30000, "storage_mb": 10000, "budget": {}}',
    ADD COLUMN own_budget  jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN over_budget boolean NOT NULL DEFAULT false,
    -- {"reason": ..., "since": ...}
    ADD COLUMN suspension  jsonb,
    -- Why no model is called, if none is.
    ADD COLUMN halt text NOT NULL
        GENERATED ALWAYS AS (CASE WHEN suspension IS NOT NULL THEN 'suspended' WHEN over_budget THEN 'budget' ELSE '' END) STORED;

CREATE INDEX halted_conversations ON conversations (tenant_id, reason) WHERE reason IN ('suspended', 'budget');

-- An alert with no channel concerns the whole tenant.
ALTER TABLE alerts ALTER channel_id DROP NOT NULL;
DROP INDEX alerts_tenant_id_kind_channel_id_idx;
CREATE UNIQUE INDEX ON alerts (tenant_id, kind, channel_id) NULLS NOT DISTINCT WHERE resolved_at IS NULL;

-- A running total of usage. It is apart from tenants, where each change is a new revision.
CREATE TABLE meters (
    tenant_id     uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    -- Each model's tokens from month until counted_until.
    month         timestamptz NOT NULL,
    counted_until timestamptz NOT NULL,
    tokens        jsonb NOT NULL,
    -- The kinds of alert that were last raised, so that a dismissed one stays so.
    budget_alert  text NOT NULL,
    storage_alert text NOT NULL
);
CALL isolate('meters');

-- What a tenant stores is the sum of its rows here. Triggers only add rows, so that no
-- writer waits for another, and a periodic job folds them.
CREATE TABLE stored_bytes (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    kind      text NOT NULL,
    bytes     bigint NOT NULL
);
CREATE INDEX ON stored_bytes (tenant_id);
CALL isolate('stored_bytes');

INSERT INTO stored_bytes
SELECT tenant_id, 'files', sum(size) FROM files WHERE size > 0 GROUP BY 1
UNION ALL SELECT tenant_id, 'knowledge', sum(octet_length(text)) FROM knowledge_passages GROUP BY 1
UNION ALL SELECT tenant_id, 'knowledge', sum(octet_length(vector)) FROM knowledge_vectors GROUP BY 1;

-- Both read tenants, so as to add nothing for one that is being erased.
-- +goose StatementBegin
CREATE FUNCTION count_file_bytes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO stored_bytes SELECT id, 'files', coalesce(NEW.size, 0) - coalesce(OLD.size, 0)
    FROM tenants WHERE id = OLD.tenant_id AND NEW.size IS DISTINCT FROM OLD.size;
    RETURN NULL;
END $$;

-- Its argument is the column to measure.
CREATE FUNCTION count_knowledge_bytes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('INSERT INTO stored_bytes SELECT t.id, ''knowledge'', $1 * sum(octet_length(c.%I))
                    FROM changed c JOIN tenants t ON t.id = c.tenant_id GROUP BY t.id', TG_ARGV[0])
    USING CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
    RETURN NULL;
END $$;
-- +goose StatementEnd

-- A file's row begins with no size.
CREATE TRIGGER count_bytes AFTER UPDATE OF size OR DELETE ON files FOR EACH ROW EXECUTE FUNCTION count_file_bytes();
CREATE TRIGGER count_added AFTER INSERT ON knowledge_passages REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_knowledge_bytes('text');
CREATE TRIGGER count_erased AFTER DELETE ON knowledge_passages REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_knowledge_bytes('text');
CREATE TRIGGER count_added AFTER INSERT ON knowledge_vectors REFERENCING NEW TABLE AS changed EXECUTE FUNCTION count_knowledge_bytes('vector');
CREATE TRIGGER count_erased AFTER DELETE ON knowledge_vectors REFERENCING OLD TABLE AS changed EXECUTE FUNCTION count_knowledge_bytes('vector');
