-- +goose Up

ALTER TABLE tenants
    ADD COLUMN hours jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN resolve_after_hours integer NOT NULL DEFAULT 72;
