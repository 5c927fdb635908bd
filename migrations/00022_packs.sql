-- +goose Up

-- The name of the pack that a row was installed from, or ''.
ALTER TABLE agents ADD COLUMN pack text NOT NULL DEFAULT '';
ALTER TABLE mcp_servers ADD COLUMN pack text NOT NULL DEFAULT '';
ALTER TABLE agent_tests ADD COLUMN pack text NOT NULL DEFAULT '';
