-- +goose Up

-- A pretend conversation. It refers to no real one, and nothing real refers to it.
CREATE TABLE simulations (
    tenant_id    uuid NOT NULL,
    id           uuid NOT NULL,
    agent_id     uuid NOT NULL,
    contact      json NOT NULL,
    -- Unsaved changes to the agent.
    draft        json NOT NULL,
    session      json NOT NULL,
    -- Tells the process that runs a turn from those before it. It has until leased_until.
    fence        bigint NOT NULL DEFAULT 0,
    leased_until timestamptz,
    expires_at   timestamptz NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE
);
CALL isolate('simulations');

CREATE TABLE simulation_traces (
    tenant_id     uuid NOT NULL,
    simulation_id uuid NOT NULL,
    turn_id       uuid NOT NULL,
    trace         json NOT NULL,
    PRIMARY KEY (tenant_id, simulation_id, turn_id),
    FOREIGN KEY (tenant_id, simulation_id) REFERENCES simulations ON DELETE CASCADE
);
CALL isolate('simulation_traces');

-- Tenants that have had an answer in the simulator. It outlives the simulation.
CREATE TABLE simulator_tried (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE
);
CALL isolate('simulator_tried');
