-- +goose Up

-- How often the open turn began to think before its burst window had closed.
ALTER TABLE work ADD COLUMN early integer NOT NULL DEFAULT 0;

-- Those of a turn's tokens that went on answers which were not used.
ALTER TABLE usage ADD COLUMN discarded bigint NOT NULL DEFAULT 0;
ALTER TABLE usage_days ADD COLUMN discarded bigint NOT NULL DEFAULT 0;
