-- +goose Up

-- An edit or a deletion that came before its message.
ALTER TABLE receipts ADD COLUMN early json;

-- How often the message was sent again for want of a confirmation.
ALTER TABLE messages ADD COLUMN repeats integer NOT NULL DEFAULT 0;
