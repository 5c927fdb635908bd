-- +goose Up

CREATE TABLE agent_tests (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    agent_id        uuid NOT NULL,
    -- The real conversation that it was made from, with which it is erased.
    conversation_id uuid,
    name            text NOT NULL,
    contact         json NOT NULL,
    turns           json NOT NULL,
    turn_count      integer NOT NULL,
    updated_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    CONSTRAINT agent_tests_agent FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE,
    CONSTRAINT agent_tests_conversation FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON agent_tests (tenant_id, agent_id, id);
CREATE INDEX ON agent_tests (conversation_id);
CALL isolate('agent_tests');

CREATE TABLE test_runs (
    tenant_id  uuid NOT NULL,
    id         uuid NOT NULL,
    agent_id   uuid NOT NULL,
    -- The agent as it was when the run was asked for.
    config     json NOT NULL,
    version    integer NOT NULL,
    draft      boolean NOT NULL,
    author     text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE
);
CREATE INDEX ON test_runs (tenant_id, agent_id, id);
CALL isolate('test_runs');

-- One test in one run. It is the workers' queue too.
CREATE TABLE test_results (
    tenant_id    uuid NOT NULL,
    run_id       uuid NOT NULL,
    test_id      uuid NOT NULL,
    state        text NOT NULL DEFAULT 'queued',
    -- Tells the worker that has it from those before. It has until leased_until.
    attempts     integer NOT NULL DEFAULT 0,
    leased_until timestamptz,
    verdict      json,
    traces       json,
    PRIMARY KEY (tenant_id, run_id, test_id),
    FOREIGN KEY (tenant_id, run_id) REFERENCES test_runs ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, test_id) REFERENCES agent_tests ON DELETE CASCADE
);
CREATE INDEX ON test_results (tenant_id, test_id);
CREATE INDEX test_results_open ON test_results (run_id, test_id) WHERE state IN ('queued', 'running');
CALL isolate('test_results');
