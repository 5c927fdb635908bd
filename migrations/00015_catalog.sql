-- +goose Up

CREATE TABLE products (
    tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id          uuid NOT NULL,
    code        text NOT NULL,
    name        text NOT NULL,
    description text NOT NULL,
    category    text NOT NULL,
    price       bigint CHECK (price >= 0),
    stock       double precision,
    available   boolean NOT NULL,
    image_url   text NOT NULL,
    link        text NOT NULL,
    -- The code and the name without case or accents.
    code_key    text COLLATE "C" NOT NULL,
    name_key    text COLLATE "C" NOT NULL,
    -- Each word starts with a part of the tenant's id, so a search never reads another's entries.
    words       tsvector NOT NULL,
    PRIMARY KEY (tenant_id, id)
);
CREATE UNIQUE INDEX one_product_per_code ON products (tenant_id, code_key) WHERE code_key <> '';
CREATE INDEX ON products (tenant_id, name_key, id);
-- Every lookup reads the whole pending list, and a typo takes hundreds of lookups.
CREATE INDEX ON products USING gin (words) WITH (gin_pending_list_limit = 64);
CALL isolate('products');

-- Row-level security keeps @@ from using an index. These two run as the owner and
-- apply the policy themselves. IS TRUE leaves the index of words as the only plan.
-- +goose StatementBegin
CREATE FUNCTION known_product_words(tenant uuid, candidates text[]) RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off AS $$
    SELECT candidate FROM unnest(candidates) AS candidate,
    LATERAL (SELECT FROM products WHERE words @@ candidate::tsquery AND (tenant_id = tenant) IS TRUE LIMIT 1) found
    WHERE tenant = ANY (current_tenants())
$$;

CREATE FUNCTION matching_products(tenant uuid, query tsquery, ranking tsquery, max_price bigint, skip integer, take integer)
RETURNS TABLE (product uuid, place bigint)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path FROM CURRENT SET enable_seqscan = off AS $$
    SELECT id, row_number() OVER () FROM (
        SELECT id FROM products
        WHERE words @@ query AND (tenant_id = tenant) IS TRUE AND tenant = ANY (current_tenants())
          AND (max_price IS NULL OR price <= max_price)
        ORDER BY ts_rank(words, ranking) DESC, available AND coalesce(stock > 0, true) DESC,
                 octet_length(name_key), name_key, id
        OFFSET skip LIMIT take) best
$$;
-- +goose StatementEnd
