-- +goose Up

CREATE TABLE channels (
    id              uuid NOT NULL UNIQUE,
    tenant_id       uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    name            text NOT NULL,
    phone_number_id text NOT NULL,
    waba_id         text NOT NULL,
    display_number  text NOT NULL DEFAULT '',
    verified_name   text NOT NULL DEFAULT '',
    -- The access token, the app secret and the verify token, sealed.
    secrets         bytea,
    agent_id        uuid,
    copilot_agent_id uuid,
    copilot_ahead   boolean NOT NULL DEFAULT false,
    pix             jsonb NOT NULL DEFAULT '{}',
    created_at      timestamptz NOT NULL DEFAULT now(),
    -- A disconnected channel keeps its conversations, and gives up its number and secrets.
    disconnected_at timestamptz,
    PRIMARY KEY (tenant_id, id),
    UNIQUE (tenant_id, phone_number_id),
    CONSTRAINT channels_agent FOREIGN KEY (tenant_id, agent_id) REFERENCES agents,
    CONSTRAINT channels_copilot FOREIGN KEY (tenant_id, copilot_agent_id) REFERENCES agents
);
CREATE UNIQUE INDEX channels_number ON channels (phone_number_id) WHERE disconnected_at IS NULL;
CALL isolate('channels');
CALL cached('channels');
