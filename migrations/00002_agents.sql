-- +goose Up

-- Every change here flushes the tenant's caches, so what changes by itself,
-- such as a server's health, belongs in another table.
CREATE TABLE mcp_servers (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name             text NOT NULL,
    url              text NOT NULL,
    auth_type        text NOT NULL DEFAULT 'none',
    auth_header      text NOT NULL DEFAULT '',
    header_names     text[] NOT NULL DEFAULT '{}',
    -- The token and the values of the extra headers.
    secrets          bytea NOT NULL,
    third_party      boolean NOT NULL,
    enabled          boolean NOT NULL DEFAULT true,
    timeout_ms       integer NOT NULL DEFAULT 30000,
    max_result_bytes integer NOT NULL DEFAULT 4194304,
    -- Not jsonb, which sorts keys: a model fills parameters in the order that it is shown them.
    tools            json NOT NULL DEFAULT '[]',
    tool_count       integer NOT NULL DEFAULT 0,
    synced_at        timestamptz NOT NULL DEFAULT now(),
    created_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('mcp_servers');
CALL cached('mcp_servers');

CREATE TABLE agents (
    id                   uuid NOT NULL,
    tenant_id            uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name                 text NOT NULL,
    instructions         text NOT NULL,
    provider_id          uuid NOT NULL,
    model                text NOT NULL,
    fallback_provider_id uuid,
    fallback_model       text NOT NULL DEFAULT '',
    temperature          double precision,
    reasoning_effort     text NOT NULL DEFAULT '',
    burst_window_ms      integer NOT NULL DEFAULT 2000,
    max_steps            integer NOT NULL DEFAULT 8,
    timeout_ms           integer NOT NULL DEFAULT 120000,
    history_chars        integer NOT NULL DEFAULT 60000,
    -- The bindings, in the order that the model is offered them.
    tools                json NOT NULL DEFAULT '[]',
    created_at           timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    CONSTRAINT agents_provider FOREIGN KEY (tenant_id, provider_id) REFERENCES providers,
    CONSTRAINT agents_fallback_provider FOREIGN KEY (tenant_id, fallback_provider_id) REFERENCES providers
);
CALL isolate('agents');
CALL cached('agents');

-- An index of agents.tools, written with it: it keeps a server in use from being
-- deleted, and tells a sync which agents it touches.
CREATE TABLE bound_tools (
    tenant_id uuid NOT NULL,
    agent_id  uuid NOT NULL,
    server_id uuid NOT NULL,
    name      text NOT NULL,
    PRIMARY KEY (tenant_id, agent_id, server_id, name),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE,
    -- Checked at commit, so that deleting a tenant may reach its servers before its agents.
    CONSTRAINT bound_tools_server FOREIGN KEY (tenant_id, server_id) REFERENCES mcp_servers DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX ON bound_tools (tenant_id, server_id);
CALL isolate('bound_tools');
