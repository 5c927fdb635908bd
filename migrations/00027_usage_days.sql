-- +goose Up

-- The usage of each day that is over, added up by a periodic job. A tenant's rows are all in
-- one time zone, and cover all its usage before the latest until.
CREATE TABLE usage_days (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    at        timestamptz NOT NULL,
    until     timestamptz NOT NULL,
    count     bigint NOT NULL,
    input     bigint NOT NULL,
    cached    bigint NOT NULL,
    output    bigint NOT NULL,
    agent_id  uuid,
    time_zone text COLLATE "C" NOT NULL,
    ad_id     text NOT NULL,
    model     text COLLATE "C" NOT NULL,
    category  text COLLATE "C" NOT NULL
);
CREATE INDEX ON usage_days (tenant_id, at);
CALL isolate('usage_days');
