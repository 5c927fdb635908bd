-- +goose Up

-- The ids of each running process's secret keys. It seals with the first.
CREATE TABLE key_holders (
    id      uuid PRIMARY KEY,
    keys    text[] NOT NULL,
    seen_at timestamptz NOT NULL
);
ALTER TABLE key_holders ENABLE ROW LEVEL SECURITY; -- with no policy, no tenant sees a row

-- One row, which names its own table and the transaction that wrote it. A restore from a
-- dump makes both anew, and so shows. A restart, a failover and pg_upgrade keep them.
CREATE TABLE watermark (
    table_oid  oid NOT NULL,
    written_by xid NOT NULL
);
ALTER TABLE watermark ENABLE ROW LEVEL SECURITY;
