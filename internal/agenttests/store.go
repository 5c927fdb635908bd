package agenttests

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/simulator"
)

// maxTests is how many one agent may have.
const maxTests = 500

// Store keeps every tenant's tests.
type Store struct{ DB *db.DB }

// Test is a Spec as it is stored.
type Test struct {
	ID             id.Test         `json:"id"`
	AgentID        id.Agent        `json:"agent_id"`
	ConversationID id.Conversation `json:"conversation_id,omitzero" doc:"The real conversation that it was made from. It holds that customer's data, and is erased with it."`
	Spec
	Pack      string    `json:"pack,omitzero" doc:"The name of the pack that it was installed from."`
	UpdatedAt time.Time `json:"updated_at"`
}

// Summary is a test in a list.
type Summary struct {
	ID             id.Test         `json:"id"`
	Name           string          `json:"name"`
	ConversationID id.Conversation `json:"conversation_id,omitzero"`
	Pack           string          `json:"pack,omitzero"`
	TurnCount      int             `json:"turn_count"`
	UpdatedAt      time.Time       `json:"updated_at"`
}

// Patch replaces the fields that are given.
type Patch struct {
	Name    *string            `json:"name,omitzero"`
	Contact *simulator.Contact `json:"contact,omitzero"`
	Turns   []Turn             `json:"turns,omitzero"`
}

const (
	testColumns = `id, agent_id, conversation_id, name, contact, turns, pack, updated_at`
	sqlTests    = `SELECT ` + testColumns + ` FROM agent_tests WHERE tenant_id = $1 AND `
)

func scanTest(row pgx.CollectableRow) (t Test, err error) {
	err = row.Scan(&t.ID, &t.AgentID, &t.ConversationID, &t.Name, db.JSON{Value: &t.Contact}, db.JSON{Value: &t.Turns}, &t.Pack, &t.UpdatedAt)
	return t, err
}

func oneTest(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Test, error) {
	return db.One(ctx, tx, fault.NotFound("test"), scanTest, sql, args...)
}

// findAgent refuses an agent that the tenant does not have. With lock, those that count its rows take turns.
func findAgent(ctx context.Context, tx pgx.Tx, tenant id.Tenant, agent id.Agent, lock bool) error {
	sql := `SELECT FROM agents WHERE tenant_id = $1 AND id = $2`
	if lock {
		sql += ` FOR NO KEY UPDATE`
	}
	found, err := tx.Exec(ctx, sql, tenant, agent)
	if err == nil && found.RowsAffected() == 0 {
		return fault.NotFound("agent")
	}
	return err
}

// Create gives an agent a test.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, agent id.Agent, spec Spec) (Test, error) {
	return s.create(ctx, tenant, Test{AgentID: agent, Spec: spec})
}

func (s *Store) create(ctx context.Context, tenant id.Tenant, test Test) (Test, error) {
	err := s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		test, err = Insert(ctx, tx, tenant, test)
		return err
	})
	return test, err
}

const sqlInsertTest = `
INSERT INTO agent_tests (tenant_id, id, agent_id, conversation_id, name, contact, turns, turn_count, pack)
SELECT $1, $2, $3, $4, $5, $6::text::json, $7::text::json, $8, $10
WHERE (SELECT count(*) FROM agent_tests WHERE tenant_id = $1 AND agent_id = $3) < $9 RETURNING ` + testColumns

// Insert is Create in the caller's transaction. It reads the test's AgentID, ConversationID, Spec and Pack.
func Insert(ctx context.Context, tx pgx.Tx, tenant id.Tenant, t Test) (Test, error) {
	if err := findAgent(ctx, tx, tenant, t.AgentID, true); err != nil {
		return t, err
	}
	if err := t.Check(); err != nil {
		return t, err
	}
	t, err := oneTest(ctx, tx, sqlInsertTest, tenant, id.New[id.Test](), t.AgentID, t.ConversationID, t.Name,
		db.JSON{Value: t.Contact}, db.JSON{Value: t.Turns}, len(t.Turns), maxTests, t.Pack)
	switch {
	case fault.Is(err, fault.KindNotFound):
		return t, fault.Conflict("an agent can have at most %d tests", maxTests)
	case db.Violates(err, "agent_tests_conversation"):
		return t, fault.NotFound("conversation")
	}
	return t, err
}

// Get returns a test.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, test id.Test) (t Test, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		t, err = oneTest(ctx, tx, sqlTests+`id = $2`, tenant, test)
		return err
	})
	return t, err
}

// All returns an agent's tests in full, the oldest first. Together they may be hundreds
// of megabytes, so admit sees each as it is read, and its error ends the reading.
func (s *Store) All(ctx context.Context, tenant id.Tenant, agent id.Agent, admit func(Spec) error) (tests []Test, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlTests+`agent_id = $2 ORDER BY id`, tenant, agent)
		tests, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (Test, error) {
			test, err := scanTest(row)
			if err != nil {
				return test, err
			}
			return test, admit(test.Spec)
		})
		return err
	})
	return tests, err
}

const sqlListTests = `
SELECT id, name, conversation_id, pack, turn_count, updated_at FROM agent_tests
WHERE tenant_id = $1 AND agent_id = $2 AND ($3::uuid IS NULL OR id > $3) ORDER BY id LIMIT $4`

// List returns a page of an agent's tests, the oldest first.
func (s *Store) List(ctx context.Context, tenant id.Tenant, agent id.Agent, page db.Page) (list db.List[Summary], err error) {
	var after id.Test
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if err := findAgent(ctx, tx, tenant, agent, false); err != nil {
			return err
		}
		rows, _ := tx.Query(ctx, sqlListTests, tenant, agent, after, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Summary])
		list = db.NewList(found, page, func(t Summary) id.Test { return t.ID })
		return err
	})
	return list, err
}

const sqlUpdateTest = `
UPDATE agent_tests SET name = $3, contact = $4::text::json, turns = $5::text::json, turn_count = $6, updated_at = now()
WHERE tenant_id = $1 AND id = $2 RETURNING ` + testColumns

// Update changes a test.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, test id.Test, patch Patch) (t Test, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if t, err = oneTest(ctx, tx, sqlTests+`id = $2 FOR NO KEY UPDATE`, tenant, test); err != nil {
			return err
		}
		if patch.Name != nil {
			t.Name = *patch.Name
		}
		if patch.Contact != nil {
			t.Contact = *patch.Contact
		}
		if patch.Turns != nil {
			t.Turns = patch.Turns
		}
		if err := t.Check(); err != nil {
			return err
		}
		t, err = oneTest(ctx, tx, sqlUpdateTest, tenant, test, t.Name, db.JSON{Value: t.Contact}, db.JSON{Value: t.Turns}, len(t.Turns))
		return err
	})
	return t, err
}

// Delete removes a test with its results.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, test id.Test) error {
	return s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		deleted, err := tx.Exec(ctx, `DELETE FROM agent_tests WHERE tenant_id = $1 AND id = $2`, tenant, test)
		if err != nil {
			return fmt.Errorf("delete test: %w", err)
		}
		if deleted.RowsAffected() == 0 {
			return fault.NotFound("test")
		}
		return nil
	})
}
