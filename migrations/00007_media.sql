-- +goose Up

-- Empty means the provider's default, and 'off' none.
ALTER TABLE providers ADD COLUMN transcription_model text NOT NULL DEFAULT '';

-- A file came with a message, or was uploaded to be sent.
CREATE TABLE files (
    id            uuid PRIMARY KEY,
    tenant_id     uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    kind          text NOT NULL,
    mime          text NOT NULL,
    name          text NOT NULL,
    -- Null until all of its bytes are stored.
    size          bigint,
    -- Its key in the bucket. Empty when its bytes are in file_chunks.
    object        text NOT NULL DEFAULT '',
    -- Still to be stored or transcribed, by whoever keeps claimed_until ahead of the clock.
    pending       boolean NOT NULL DEFAULT true,
    claimed_until timestamptz NOT NULL DEFAULT '-infinity',
    -- Why it could not be downloaded.
    error         text NOT NULL DEFAULT '',
    created_at    timestamptz NOT NULL DEFAULT now(),

    message_id    uuid UNIQUE REFERENCES messages (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    channel_id    uuid,
    -- Meta's id for it.
    media_id      text NOT NULL DEFAULT '',

    link_hash     bytea UNIQUE,
    CHECK ((message_id IS NULL) <> (link_hash IS NULL))
);
CREATE INDEX ON files (tenant_id);
CREATE INDEX unfinished_uploads ON files (created_at) WHERE pending AND message_id IS NULL;
CALL isolate('files');

CREATE TABLE file_chunks (
    file_id   uuid NOT NULL REFERENCES files ON DELETE CASCADE,
    n         integer NOT NULL,
    tenant_id uuid NOT NULL,
    data      bytea NOT NULL,
    PRIMARY KEY (file_id, n)
);
-- Media is compressed already.
ALTER TABLE file_chunks ALTER data SET STORAGE EXTERNAL;
CALL isolate('file_chunks');

-- Objects that a periodic job has yet to remove from the bucket. It has no foreign
-- key, so that it outlives an erased tenant.
CREATE TABLE erased_objects (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant_id uuid NOT NULL,
    object    text NOT NULL
);
CALL isolate('erased_objects');

-- +goose StatementBegin
CREATE FUNCTION erase_object() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO erased_objects (tenant_id, object) VALUES (OLD.tenant_id, OLD.object);
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER erase_object AFTER DELETE ON files FOR EACH ROW WHEN (OLD.object <> '') EXECUTE FUNCTION erase_object();
