-- +goose Up

ALTER TABLE tenants
    -- How long messages and traces are kept. Zero is for ever.
    ADD COLUMN message_days integer NOT NULL DEFAULT 0,
    ADD COLUMN trace_days   integer NOT NULL DEFAULT 90,
    -- Set while its rows are being erased.
    ADD COLUMN closed_at    timestamptz;

-- How far the daily pass over a tenant's contacts has come.
CREATE TABLE retention_progress (
    tenant_id     uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    due_at        timestamptz NOT NULL,
    after_contact uuid
);
CALL isolate('retention_progress');

-- The traces of the turns that started up to this time have expired.
ALTER TABLE conversations ADD COLUMN expired_until timestamptz;

-- Reports go on counting the visits of an erased customer.
ALTER TABLE episodes
    ALTER conversation_id DROP NOT NULL,
    DROP CONSTRAINT episodes_conversation_id_tenant_id_fkey,
    ADD FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE SET NULL (conversation_id);

-- A wamid has the customer's phone in it, and a receipt outlives their erasure.
ALTER TABLE receipts ALTER wamid TYPE uuid USING md5(wamid)::uuid;
ALTER TABLE receipts RENAME wamid TO digest;
-- The conversation that early is from.
ALTER TABLE receipts ADD COLUMN conversation_id uuid;
CREATE INDEX ON receipts (conversation_id) WHERE early IS NOT NULL;

DROP INDEX files_tenant_id_idx;
CREATE INDEX ON files (tenant_id, id);

-- The messages that sent an upload. It is erased with the last of them.
CREATE TABLE sent_uploads (
    conversation_id uuid NOT NULL,
    seq             integer NOT NULL,
    tenant_id       uuid NOT NULL,
    file_id         uuid NOT NULL,
    PRIMARY KEY (conversation_id, seq),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON sent_uploads (file_id);
CALL isolate('sent_uploads');

-- +goose StatementBegin
CREATE FUNCTION erase_unsent_upload() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- Of two erasures at once, the second waits here and then sees that it is the last.
    PERFORM FROM files WHERE id = OLD.file_id FOR NO KEY UPDATE;
    DELETE FROM files WHERE id = OLD.file_id AND NOT EXISTS (SELECT FROM sent_uploads WHERE file_id = OLD.file_id);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER erase_upload AFTER DELETE ON sent_uploads FOR EACH ROW EXECUTE FUNCTION erase_unsent_upload();
