-- +goose Up

CREATE EXTENSION IF NOT EXISTS btree_gist;

CREATE TABLE agenda_settings (
    tenant_id      uuid PRIMARY KEY REFERENCES tenants ON DELETE CASCADE,
    notice_minutes integer NOT NULL,
    horizon_days   integer NOT NULL,
    step_minutes   integer NOT NULL,
    feed_hash      bytea UNIQUE
);
CALL isolate('agenda_settings');

-- A removed service or member of staff keeps its row, for the bookings that name it.
CREATE TABLE services (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id        uuid NOT NULL,
    name      text NOT NULL,
    minutes   integer NOT NULL CHECK (minutes > 0),
    price     bigint CHECK (price >= 0),
    removed   boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('services');

CREATE TABLE staff (
    tenant_id   uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id          uuid NOT NULL,
    name        text NOT NULL,
    -- Null for every service.
    service_ids uuid[],
    hours       jsonb NOT NULL,
    removed     boolean NOT NULL DEFAULT false,
    PRIMARY KEY (tenant_id, id)
);
CALL isolate('staff');

CREATE TABLE time_off (
    tenant_id uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id        uuid NOT NULL,
    -- Null for everyone.
    staff_id  uuid,
    starts_at timestamptz NOT NULL,
    ends_at   timestamptz NOT NULL CHECK (ends_at > starts_at),
    reason    text NOT NULL,
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, staff_id) REFERENCES staff ON DELETE CASCADE
);
CREATE INDEX ON time_off (tenant_id, ends_at);
CALL isolate('time_off');

CREATE TABLE bookings (
    tenant_id     uuid NOT NULL REFERENCES tenants ON DELETE CASCADE,
    id            uuid NOT NULL,
    service_id    uuid NOT NULL,
    -- Null in a business that has entered no staff, and so serves one customer at a time.
    staff_id      uuid,
    contact_id    uuid,
    -- The pretend customer of a simulation, who has no row.
    simulated_id  uuid,
    customer_name text NOT NULL,
    notes         text NOT NULL,
    starts_at     timestamptz NOT NULL,
    ends_at       timestamptz NOT NULL CHECK (ends_at > starts_at),
    cancelled     boolean NOT NULL DEFAULT false,
    revision      integer NOT NULL DEFAULT 0,
    updated_at    timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (tenant_id, id),
    FOREIGN KEY (tenant_id, service_id) REFERENCES services ON DELETE CASCADE,
    FOREIGN KEY (tenant_id, staff_id) REFERENCES staff ON DELETE CASCADE,
    CONSTRAINT booking_contact FOREIGN KEY (tenant_id, contact_id) REFERENCES contacts ON DELETE CASCADE,
    CONSTRAINT no_double_booking EXCLUDE USING gist
        (coalesce(staff_id, tenant_id) WITH =, tstzrange(starts_at, ends_at) WITH &&) WHERE (NOT cancelled)
);
CREATE INDEX ON bookings (tenant_id, starts_at, id);
CREATE INDEX ON bookings (contact_id) WHERE contact_id IS NOT NULL;
CALL isolate('bookings');

-- The tool calls that changed a booking, so that a repeated one changes nothing.
CREATE TABLE booking_calls (
    tenant_id  uuid NOT NULL,
    key        text COLLATE "C" NOT NULL,
    booking_id uuid NOT NULL,
    PRIMARY KEY (tenant_id, key),
    FOREIGN KEY (tenant_id, booking_id) REFERENCES bookings ON DELETE CASCADE
);
CREATE INDEX ON booking_calls (booking_id);
CALL isolate('booking_calls');
