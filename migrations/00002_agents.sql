-- +goose Up

-- Every change here flushes the tenant's caches, so what changes by itself,
-- such as a server's health, belongs in another table.
CREATE TABLE mcp_servers (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name             text NOT NULL,
    url              text NOT NULL,
    -- In place of a URL, the name of a stdio server that the operator offers.
    stdio            text NOT NULL DEFAULT '',
    auth             jsonb NOT NULL DEFAULT '{"type": "none"}',
    header_names     text[] NOT NULL DEFAULT '{}',
    -- The token and the values of the extra headers.
    secrets          bytea NOT NULL,
    third_party      boolean NOT NULL,
    enabled          boolean NOT NULL DEFAULT true,
    timeout_ms       integer NOT NULL DEFAULT 30000,
    max_result_bytes integer NOT NULL DEFAULT 4194304,
    max_concurrent_calls integer NOT NULL DEFAULT 0,
    -- Not jsonb, which sorts keys: a model fills parameters in the order that it is shown them.
    tools            json NOT NULL DEFAULT '[]',
    tool_count       integer NOT NULL DEFAULT 0,
    synced_at        timestamptz,
    created_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id)
);
CREATE UNIQUE INDEX mcp_servers_stdio ON mcp_servers (tenant_id, stdio) WHERE stdio <> '';
CALL isolate('mcp_servers');
CALL cached('mcp_servers');

-- What Prosa finds out about a server. It has one row for each.
CREATE TABLE mcp_states (
    tenant_id     uuid NOT NULL,
    server_id     uuid NOT NULL,
    era           text NOT NULL DEFAULT '',
    failing       boolean NOT NULL DEFAULT false,
    last_error    text NOT NULL DEFAULT '',
    last_error_at timestamptz,
    -- How the server's tools differ from the stored ones, if they do.
    drift         json,
    checked_at    timestamptz,
    check_at      timestamptz NOT NULL DEFAULT now() + interval '1 hour' * (0.5 + random()),
    -- Who Prosa is to the server's authorization server, sealed.
    oauth_client  bytea,
    PRIMARY KEY (tenant_id, server_id),
    FOREIGN KEY (tenant_id, server_id) REFERENCES mcp_servers ON DELETE CASCADE
);
CREATE INDEX ON mcp_states (check_at);
CALL isolate('mcp_states');

CREATE TABLE mcp_accounts (
    id               uuid NOT NULL,
    tenant_id        uuid NOT NULL,
    server_id        uuid NOT NULL,
    name             text NOT NULL,
    -- The grant, sealed.
    tokens           bytea,
    -- Why a sign-in is needed, or empty; and the server's request for more scopes.
    problem          text NOT NULL,
    challenge        json,
    -- The lease of the one process that is refreshing the tokens.
    refreshing_until timestamptz,
    signed_in_at     timestamptz,
    created_at       timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    CONSTRAINT mcp_accounts_name UNIQUE (tenant_id, server_id, name),
    FOREIGN KEY (tenant_id, server_id) REFERENCES mcp_servers ON DELETE CASCADE
);
CALL isolate('mcp_accounts');
-- A sign-in flushes the tenant's caches, and a refresh does not.
CREATE TRIGGER revision AFTER INSERT OR DELETE OR UPDATE OF signed_in_at ON mcp_accounts
FOR EACH ROW EXECUTE FUNCTION count_revision();

-- An account's newest sign-in, while it waits for the browser.
CREATE TABLE mcp_sign_ins (
    tenant_id  uuid NOT NULL,
    account_id uuid NOT NULL,
    server_id  uuid NOT NULL,
    state_hash bytea NOT NULL UNIQUE,
    -- Sealed, with its expiry.
    pending    bytea NOT NULL,
    PRIMARY KEY (tenant_id, account_id),
    FOREIGN KEY (tenant_id, account_id) REFERENCES mcp_accounts ON DELETE CASCADE
);
CALL isolate('mcp_sign_ins');

-- The queue of a server with max_concurrent_calls: that many of the first
-- tickets hold a slot. Tickets last seconds, so they are not worth logging.
CREATE UNLOGGED TABLE mcp_tickets (
    id         uuid NOT NULL DEFAULT gen_random_uuid(),
    tenant_id  uuid NOT NULL,
    server_id  uuid NOT NULL,
    place      bigint GENERATED ALWAYS AS IDENTITY,
    expires_at timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, server_id, id),
    FOREIGN KEY (tenant_id, server_id) REFERENCES mcp_servers ON DELETE CASCADE
);
CALL isolate('mcp_tickets');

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
    -- The groups of built-in tools that are on.
    toolkit              text[] NOT NULL DEFAULT '{}',
    -- Permissions, approvals and sub-agents.
    oversight            json NOT NULL DEFAULT '{}',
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
