-- +goose Up

-- A turn adds eight rows to these tables, and a foreign key would look the conversation up and
-- lock it for each. The step that adds them has done both, once. This does the key's other half.
ALTER TABLE messages DROP CONSTRAINT messages_conversation_id_tenant_id_fkey;
ALTER TABLE work DROP CONSTRAINT work_conversation_id_tenant_id_fkey;
ALTER TABLE turns DROP CONSTRAINT turns_conversation_id_tenant_id_fkey;
ALTER TABLE journal DROP CONSTRAINT journal_conversation_id_tenant_id_fkey;

-- +goose StatementBegin
CREATE FUNCTION erase_conversation_rows() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM work WHERE conversation_id = OLD.id; -- first, since it waits for whoever is writing to the journal
    DELETE FROM journal WHERE conversation_id = OLD.id;
    DELETE FROM turns WHERE conversation_id = OLD.id;
    DELETE FROM messages WHERE conversation_id = OLD.id;
    RETURN NULL;
END $$;
-- +goose StatementEnd

CREATE TRIGGER erase_rows AFTER DELETE ON conversations FOR EACH ROW EXECUTE FUNCTION erase_conversation_rows();
