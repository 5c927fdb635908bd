-- +goose Up

-- How often the open turn began to think before its burst window had closed.
ALTER TABLE work ADD COLUMN early integer NOT NULL DEFAULT 0;
