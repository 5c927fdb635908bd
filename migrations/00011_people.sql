-- +goose Up

-- An index of the sub-agents in agents.oversight, written with it.
CREATE TABLE sub_agents (
    tenant_id    uuid NOT NULL,
    agent_id     uuid NOT NULL,
    sub_agent_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, agent_id, sub_agent_id),
    FOREIGN KEY (tenant_id, agent_id) REFERENCES agents ON DELETE CASCADE,
    CONSTRAINT sub_agents_sub_agent FOREIGN KEY (tenant_id, sub_agent_id) REFERENCES agents DEFERRABLE INITIALLY DEFERRED
);
CREATE INDEX ON sub_agents (tenant_id, sub_agent_id);
CALL isolate('sub_agents');

-- A call that needs leave, or a question for the staff.
CREATE TABLE approvals (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    conversation_id uuid NOT NULL,
    turn_id         uuid NOT NULL,
    request         json NOT NULL,
    state           text NOT NULL DEFAULT 'pending'
                    CHECK (state IN ('pending', 'approved', 'used', 'denied', 'answered', 'expired')),
    answer          text NOT NULL DEFAULT '',
    decided_by      text NOT NULL DEFAULT '',
    decided_at      timestamptz,
    expires_at      timestamptz NOT NULL,
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON approvals (conversation_id, id);
CREATE INDEX ON approvals (tenant_id, id) WHERE state = 'pending';
CREATE INDEX ON approvals (expires_at) WHERE state IN ('pending', 'approved');
CALL isolate('approvals');

CREATE TABLE suggestions (
    tenant_id       uuid NOT NULL,
    id              uuid NOT NULL,
    conversation_id uuid NOT NULL,
    turn_id         uuid NOT NULL,
    -- The conversation's asked_seq when it was made. A higher one makes it stale.
    asked_seq       integer NOT NULL,
    ahead           boolean NOT NULL,
    instruction     text NOT NULL,
    text            text NOT NULL,
    tools           json NOT NULL,
    drafts          json NOT NULL,
    sent_drafts     integer[] NOT NULL DEFAULT '{}',
    state           text NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'accepted', 'edited', 'dismissed')),
    sent_text       text NOT NULL DEFAULT '',
    decided_by      text NOT NULL DEFAULT '',
    created_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (conversation_id, tenant_id) REFERENCES conversations ON DELETE CASCADE
);
CREATE INDEX ON suggestions (conversation_id, id);
CALL isolate('suggestions');
