-- +goose Up

CREATE EXTENSION IF NOT EXISTS pg_trgm;
CREATE INDEX ON contacts USING gin (searchable gin_trgm_ops) WITH (gin_pending_list_limit = 512);

-- As with search_matches, row-level security would keep LIKE from using the index. The index is
-- asked for the first pattern. A small tenant, or a short pattern, is better read without it,
-- so each call is planned for its values.
-- +goose StatementBegin
CREATE FUNCTION contacts_like(tenant uuid, patterns text[], most integer) RETURNS SETOF uuid
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path FROM CURRENT SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    RETURN QUERY SELECT id FROM contacts
    WHERE tenant_id = tenant AND tenant = ANY (current_tenants())
      AND searchable LIKE coalesce(patterns[1], '%') AND searchable LIKE ALL (patterns) LIMIT most;
END $$;
-- +goose StatementEnd
