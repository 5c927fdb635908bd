-- +goose Up

-- A tenant has a row while it searches with embeddings.
CREATE TABLE knowledge_settings (
    tenant_id   uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    provider_id uuid NOT NULL,
    model       text NOT NULL,
    CONSTRAINT embedding_provider FOREIGN KEY (tenant_id, provider_id) REFERENCES providers ON DELETE CASCADE
);
CALL isolate('knowledge_settings');

CREATE TABLE knowledge_sources (
    id              uuid PRIMARY KEY,
    tenant_id       uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    -- Empty until someone names it, and then the title, the file name or the URL stands in.
    name            text NOT NULL DEFAULT '',
    -- The page's title or the file's name, as of the last reading that worked.
    title           text NOT NULL DEFAULT '',
    filename        text NOT NULL DEFAULT '',
    url             text NOT NULL DEFAULT '',
    -- The upload, until it has been read.
    content         bytea,
    unread          boolean NOT NULL DEFAULT true,
    progress        real NOT NULL DEFAULT 0,
    -- Why the last reading failed. The passages of the one before it stay.
    cause           text NOT NULL DEFAULT '',
    error           text NOT NULL DEFAULT '',

    format          text NOT NULL DEFAULT '',
    passages        integer NOT NULL DEFAULT 0,
    words           bigint NOT NULL DEFAULT 0,
    blank_pages     integer NOT NULL DEFAULT 0,
    read_at         timestamptz,
    -- Its first so many passages have embeddings.
    embedded        integer NOT NULL DEFAULT 0,
    embedding_error text NOT NULL DEFAULT '',

    -- Null when a worker has nothing to do here.
    due_at          timestamptz DEFAULT now(),
    claimed_until   timestamptz NOT NULL DEFAULT '-infinity',
    -- Every claim and every change raises it, and a worker's writes check it.
    fence           bigint NOT NULL DEFAULT 0,
    -- Claims since the last step that went well.
    attempts        integer NOT NULL DEFAULT 0,
    created_at      timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant_id, id)
);
ALTER TABLE knowledge_sources ALTER content SET STORAGE EXTERNAL;
CREATE INDEX due_knowledge_sources ON knowledge_sources (due_at) WHERE due_at IS NOT NULL;
CALL isolate('knowledge_sources');

CREATE TABLE knowledge_passages (
    tenant_id uuid NOT NULL,
    source_id uuid NOT NULL REFERENCES knowledge_sources ON DELETE CASCADE,
    n         integer NOT NULL,
    page      integer NOT NULL,
    heading   text NOT NULL,
    text      text NOT NULL,
    PRIMARY KEY (source_id, n)
);
CALL isolate('knowledge_passages');

-- The inverted index. It is a plain table because row-level security lets equality use an
-- index and not @@, and because ts_rank does not know that a rare word says more.
CREATE TABLE knowledge_terms (
    tenant_id uuid NOT NULL,
    source_id uuid NOT NULL REFERENCES knowledge_sources ON DELETE CASCADE,
    term      text COLLATE "C" NOT NULL,
    -- Four bytes for each of the source's passages that has the term.
    postings  bytea NOT NULL
);
CREATE INDEX ON knowledge_terms (tenant_id, term);
CREATE INDEX ON knowledge_terms (source_id);
CALL isolate('knowledge_terms');

-- The signs of the embeddings of a run of passages. A search reads all of a tenant's.
CREATE TABLE knowledge_sketches (
    tenant_id  uuid NOT NULL,
    source_id  uuid NOT NULL REFERENCES knowledge_sources ON DELETE CASCADE,
    first      integer NOT NULL,
    dimensions integer NOT NULL,
    signs      bytea NOT NULL,
    PRIMARY KEY (source_id, first)
);
ALTER TABLE knowledge_sketches ALTER signs SET STORAGE PLAIN;
CREATE INDEX ON knowledge_sketches (tenant_id);
CALL isolate('knowledge_sketches');

-- A passage's embedding, a byte a dimension. A search reads those whose sketches came close.
CREATE TABLE knowledge_vectors (
    tenant_id uuid NOT NULL,
    source_id uuid NOT NULL REFERENCES knowledge_sources ON DELETE CASCADE,
    n         integer NOT NULL,
    vector    bytea NOT NULL,
    PRIMARY KEY (source_id, n)
);
ALTER TABLE knowledge_vectors ALTER vector SET STORAGE EXTERNAL;
CALL isolate('knowledge_vectors');
