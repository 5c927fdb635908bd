-- +goose Up

ALTER TABLE tenants
    ADD COLUMN hours jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN resolve_after_hours integer NOT NULL DEFAULT 72;

ALTER TABLE agents ADD COLUMN follow_ups json NOT NULL DEFAULT '{}';
ALTER TABLE charges ADD COLUMN reminders integer NOT NULL DEFAULT 0;
-- When the conversation's status last changed.
ALTER TABLE episodes ADD COLUMN moved_at timestamptz;

ALTER TABLE conversions
    ADD COLUMN channel_id uuid,
    ADD COLUMN ad_id      text NOT NULL DEFAULT '',
    ADD COLUMN ad         json,
    -- How far it has come on its way to Meta. Empty if it is not to go.
    ADD COLUMN meta_state text NOT NULL DEFAULT '',
    ADD COLUMN meta_event text NOT NULL DEFAULT '',
    ADD COLUMN meta_error text NOT NULL DEFAULT '';

-- Whether and how a channel's conversions go to Meta.
CREATE TABLE conversion_settings (
    tenant_id  uuid NOT NULL,
    channel_id uuid NOT NULL,
    enabled    boolean NOT NULL,
    events     jsonb NOT NULL,
    -- The dataset, and the account that it belongs to.
    dataset_id text NOT NULL,
    waba_id    text NOT NULL,
    PRIMARY KEY (tenant_id, channel_id),
    FOREIGN KEY (tenant_id, channel_id) REFERENCES channels ON DELETE CASCADE
);
CALL isolate('conversion_settings');

CREATE TABLE prices (
    tenant_id uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    prices    json NOT NULL
);
CALL isolate('prices');

-- What costs money: one model's tokens in one turn, or one message that Meta charges
-- for. Rows are only added, and outlive an erased conversation. A foreign key would
-- have every turn lock its tenant's row, so a trigger stands in for the cascade.
CREATE TABLE usage (
    at         timestamptz NOT NULL DEFAULT now(),
    input      bigint NOT NULL DEFAULT 0,
    cached     bigint NOT NULL DEFAULT 0,
    output     bigint NOT NULL DEFAULT 0,
    tenant_id  uuid NOT NULL,
    agent_id   uuid,
    episode_id uuid,
    -- One of the two is empty.
    model      text COLLATE "C" NOT NULL DEFAULT '',
    category   text COLLATE "C" NOT NULL DEFAULT ''
);
CREATE INDEX ON usage (tenant_id, at);
CALL isolate('usage');

-- +goose StatementBegin
CREATE FUNCTION erase_usage() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM usage WHERE tenant_id = OLD.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd
CREATE TRIGGER erase_usage AFTER DELETE ON tenants FOR EACH ROW EXECUTE FUNCTION erase_usage();
