-- +goose Up

CREATE TABLE mcp_servers (
    id          uuid NOT NULL,
    tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name        text NOT NULL,
    url         text NOT NULL,
    secrets     bytea NOT NULL,
    third_party boolean NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('mcp_servers');
CALL cached('mcp_servers');

CREATE TABLE agents (
    id           uuid NOT NULL,
    tenant_id    uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name         text NOT NULL,
    instructions text NOT NULL,
    provider_id  uuid NOT NULL,
    model        text NOT NULL,
    created_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, provider_id) REFERENCES providers
);
CALL isolate('agents');
CALL cached('agents');
