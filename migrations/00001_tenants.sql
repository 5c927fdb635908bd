-- +goose Up

-- The tenants that the running transaction may see: one, or those of a shared commit.
CREATE FUNCTION current_tenants() RETURNS uuid[] LANGUAGE sql STABLE
RETURN nullif(current_setting('prosa.tenants', true), '')::uuid[];

-- isolate puts a table under row-level security. IS TRUE keeps the planner from
-- using the policy as an index condition, which would descend once per tenant of a
-- shared commit. Queries name their tenant themselves.
-- +goose StatementBegin
CREATE PROCEDURE isolate(target regclass, tenant_column name DEFAULT 'tenant_id') LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', target);
    EXECUTE format('CREATE POLICY tenant ON %s USING ((%I = ANY ((SELECT current_tenants())::uuid[])) IS TRUE)',
                   target, tenant_column);
END $$;
-- +goose StatementEnd

CREATE TABLE tenants (
    id         uuid PRIMARY KEY,
    name       text NOT NULL,
    time_zone  text NOT NULL DEFAULT 'America/Sao_Paulo',
    locale     text NOT NULL DEFAULT 'pt-BR',
    -- The tenant's own conversation statuses: [{"name": ..., "kind": ...}].
    statuses   jsonb NOT NULL DEFAULT '[]',
    -- Counts changes to anything that processes cache. Every step of a turn reads it.
    revision   bigint NOT NULL DEFAULT 1,
    created_at timestamptz NOT NULL DEFAULT now()
);
CALL isolate('tenants', 'id');

-- +goose StatementBegin
CREATE FUNCTION count_own_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.revision = OLD.revision + 1;
    RETURN NEW;
END $$;

CREATE FUNCTION count_revision() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE tenants SET revision = revision + 1 WHERE id = coalesce(NEW.tenant_id, OLD.tenant_id);
    RETURN NULL;
END $$;

-- cached makes every change to a table count as a new revision of its tenant.
CREATE PROCEDURE cached(target regclass) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('CREATE TRIGGER revision AFTER INSERT OR UPDATE OR DELETE ON %s
                    FOR EACH ROW EXECUTE FUNCTION count_revision()', target);
END $$;
-- +goose StatementEnd

CREATE TRIGGER revision BEFORE UPDATE ON tenants FOR EACH ROW EXECUTE FUNCTION count_own_revision();

CREATE TABLE api_keys (
    id         uuid PRIMARY KEY,
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name       text NOT NULL,
    hash       bytea NOT NULL UNIQUE,
    hint       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON api_keys (tenant_id, id);
CALL isolate('api_keys');

CREATE TABLE providers (
    id           uuid NOT NULL,
    tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name         text NOT NULL,
    base_url     text NOT NULL,
    -- Left empty, api and dialect follow base_url.
    api          text NOT NULL DEFAULT '' CHECK (api IN ('', 'chat', 'responses')),
    dialect      text NOT NULL DEFAULT '',
    header_names text[] NOT NULL DEFAULT '{}',
    -- The key and the headers' values, sealed.
    secrets      bytea NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('providers');
CALL cached('providers');
