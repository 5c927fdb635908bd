-- +goose Up

CREATE TABLE users (
    id         uuid PRIMARY KEY,
    email      text NOT NULL UNIQUE,
    name       text NOT NULL,
    locale     text NOT NULL,
    -- An argon2id hash. Empty for someone who has only come in by a sign-in link.
    password   text NOT NULL,
    -- The password was set through a link that no tenant's admin could have seen.
    verified   boolean NOT NULL,
    operator   boolean NOT NULL DEFAULT false,
    created_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE memberships (
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    role       text NOT NULL CHECK (role IN ('attendant', 'admin', 'owner')),
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, user_id)
);
CREATE INDEX ON memberships (user_id);
CALL isolate('memberships');

-- A tenant reads its own members, and changes none.
ALTER TABLE users ENABLE ROW LEVEL SECURITY;
CREATE POLICY members ON users FOR SELECT USING (EXISTS (SELECT FROM memberships WHERE user_id = users.id));

-- An operator who has entered a tenant acts there as an owner for a while.
CREATE TABLE visits (
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    tenant_id  uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (user_id, tenant_id)
);
CALL isolate('visits');

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    user_id    uuid NOT NULL REFERENCES users ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    used_at    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sessions (user_id);
ALTER TABLE sessions ENABLE ROW LEVEL SECURITY; -- with no policy, no tenant sees a row

ALTER TABLE api_keys
    ADD role         text NOT NULL DEFAULT 'owner' CHECK (role IN ('admin', 'owner')),
    ADD scopes       text[] NOT NULL DEFAULT '{full}',
    ADD expires_at   timestamptz,
    ADD last_used_at timestamptz,
    -- The user who made the key, or who made the key that made it.
    ADD made_by      uuid REFERENCES users ON DELETE SET NULL;

CREATE TABLE links (
    id          uuid PRIMARY KEY,
    hash        bytea NOT NULL UNIQUE,
    kind        text NOT NULL CHECK (kind IN ('invite', 'reset', 'setup', 'sign-in')),
    email       text NOT NULL,
    name        text NOT NULL,
    -- The tenant to join, or the one whose admin was handed a reset link.
    tenant_id   uuid REFERENCES tenants ON DELETE CASCADE,
    -- The role to get there, or that admin's.
    role        text NOT NULL,
    operator    boolean NOT NULL,
    mailed      boolean NOT NULL,
    issuer_user uuid REFERENCES users ON DELETE CASCADE,
    issuer_key  uuid REFERENCES api_keys ON DELETE CASCADE,
    expires_at  timestamptz NOT NULL
);
CREATE INDEX ON links (email);
CREATE INDEX ON links (tenant_id, id);
CALL isolate('links');

CREATE TABLE throttles (
    key   bytea PRIMARY KEY,
    count integer NOT NULL,
    until timestamptz NOT NULL
);
ALTER TABLE throttles ENABLE ROW LEVEL SECURITY;

CREATE TABLE audit_log (
    id          uuid PRIMARY KEY,
    -- NULL for what concerns the installation.
    tenant_id   uuid REFERENCES tenants ON DELETE CASCADE,
    at          timestamptz NOT NULL DEFAULT now(),
    actor_kind  text NOT NULL,
    actor_id    uuid,
    actor_name  text NOT NULL,
    address     text NOT NULL,
    operation   text NOT NULL,
    object_kind text NOT NULL,
    object_id   uuid,
    object_name text NOT NULL,
    fields      text[] NOT NULL
);
CREATE INDEX ON audit_log (tenant_id, id);
CREATE INDEX ON audit_log (object_id, id);
CALL isolate('audit_log');
