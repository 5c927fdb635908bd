-- +goose Up

ALTER TABLE agents ADD COLUMN version integer NOT NULL DEFAULT 1;
ALTER TABLE turns ADD COLUMN agent_version integer NOT NULL DEFAULT 0;
-- The versions of the agent and its sub-agents that the open turn began with.
ALTER TABLE work ADD COLUMN turn_versions text NOT NULL DEFAULT '';

-- An agent as it was published. What config names may be gone since.
CREATE TABLE agent_versions (
    tenant_id  uuid NOT NULL,
    agent_id   uuid NOT NULL,
    number     integer NOT NULL,
    config     json NOT NULL,
    author     text NOT NULL DEFAULT '',
    note       text NOT NULL DEFAULT '',
    -- The version that a rollback went back to, or 0.
    restores   integer NOT NULL DEFAULT 0,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, agent_id, number),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE
);
CALL isolate('agent_versions');

CREATE TABLE agent_drafts (
    tenant_id    uuid NOT NULL,
    agent_id     uuid NOT NULL,
    -- The version that was live when the draft began.
    base_version integer NOT NULL,
    -- The body of the update that would publish it.
    changes      json NOT NULL,
    author       text NOT NULL,
    -- Also tells one edit from the next.
    updated_at   timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (tenant_id, agent_id),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE
);
CALL isolate('agent_drafts');
