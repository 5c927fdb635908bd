-- +goose Up

-- What built-in tools keep belongs to a real contact or conversation, or else to a
-- simulation, and is erased with it. owner_id is whichever it has. call_key is the
-- idempotency key of the tool call that wrote it.

CREATE TABLE facts (
    tenant_id     uuid NOT NULL,
    id            uuid NOT NULL,
    contact_id    uuid,
    simulation_id uuid,
    owner_id      uuid NOT NULL GENERATED ALWAYS AS (coalesce(contact_id, simulation_id)) STORED,
    topic         text NOT NULL,
    text          text NOT NULL,
    by_staff      boolean NOT NULL,
    call_key      text NOT NULL,
    updated_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, owner_id, topic),
    CONSTRAINT contact_of_fact FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, simulation_id) REFERENCES simulations ON DELETE CASCADE
);
CREATE INDEX ON facts (contact_id);
CREATE INDEX ON facts (simulation_id);
CALL isolate('facts');

CREATE TABLE notebooks (
    tenant_id       uuid NOT NULL,
    conversation_id uuid,
    simulation_id   uuid,
    owner_id        uuid NOT NULL GENERATED ALWAYS AS (coalesce(conversation_id, simulation_id)) STORED,
    text            text NOT NULL,
    by_staff        boolean NOT NULL,
    call_key        text NOT NULL,
    updated_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, owner_id),
    CONSTRAINT conversation_of_notebook FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, simulation_id) REFERENCES simulations ON DELETE CASCADE
);
CREATE INDEX ON notebooks (conversation_id);
CREATE INDEX ON notebooks (simulation_id);
CALL isolate('notebooks');

CREATE TABLE web_search_settings (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    engine    text NOT NULL CHECK (engine IN ('tavily', 'brave')),
    -- Sealed.
    api_key   bytea NOT NULL
);
CALL isolate('web_search_settings');

CREATE TABLE image_settings (
    tenant_id   uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    -- Null for that of the agent's model.
    provider_id uuid,
    model       text NOT NULL,
    daily_limit integer NOT NULL,
    CONSTRAINT provider_of_images FOREIGN KEY (tenant_id, provider_id) REFERENCES providers (tenant_id, id) ON DELETE SET NULL (provider_id)
);
CALL isolate('image_settings');

-- A row is written before the provider is asked, and has no file until it has answered.
CREATE TABLE images (
    tenant_id       uuid NOT NULL,
    conversation_id uuid,
    simulation_id   uuid,
    owner_id        uuid NOT NULL GENERATED ALWAYS AS (coalesce(conversation_id, simulation_id)) STORED,
    call_key        text NOT NULL,
    file_id         uuid,
    url             text NOT NULL DEFAULT '',
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, owner_id, call_key),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, simulation_id) REFERENCES simulations ON DELETE CASCADE
);
CREATE INDEX ON images (conversation_id);
CREATE INDEX ON images (simulation_id);
CALL isolate('images');

-- +goose StatementBegin
CREATE FUNCTION erase_image_file() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM files WHERE id = OLD.file_id;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER erase_file AFTER DELETE ON images FOR EACH ROW EXECUTE FUNCTION erase_image_file();

CREATE TABLE pages (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    conversation_id uuid,
    simulation_id   uuid,
    owner_id        uuid NOT NULL GENERATED ALWAYS AS (coalesce(conversation_id, simulation_id)) STORED,
    call_key        text NOT NULL,
    -- Not hashed: the message that sent the link holds it too, and staff open it.
    token           text COLLATE "C" NOT NULL UNIQUE,
    title           text NOT NULL,
    -- Sanitised, and emptied when the page is revoked.
    html            text NOT NULL,
    revoked         boolean NOT NULL DEFAULT false,
    created_at      timestamptz NOT NULL DEFAULT now(),
    expires_at      timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, owner_id, call_key),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, simulation_id) REFERENCES simulations ON DELETE CASCADE
);
CREATE INDEX ON pages (conversation_id);
CREATE INDEX ON pages (simulation_id);
CALL isolate('pages');
