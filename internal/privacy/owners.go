package privacy

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

// ownersAtOnce is how many owners' rows one statement looks for.
const ownersAtOnce = 200

// owner is a kind of object that rows hang from. Few large tables have an index by
// tenant, which each turn would pay for, so their rows are found by way of their owners.
type owner struct {
	column string
	parent *owner
	// sql gives the ids, in order, that the parents in $2 have.
	sql string
}

var (
	ofTenant  = &owner{column: "tenant_id"}
	ofContact = &owner{column: "contact_id"}

	ofChannel  = &owner{"channel_id", ofTenant, `SELECT id FROM channels WHERE tenant_id = $1 AND tenant_id = ANY ($2) ORDER BY id`}
	ofSource   = &owner{"source_id", ofTenant, `SELECT id FROM knowledge_sources WHERE tenant_id = $1 AND tenant_id = ANY ($2) ORDER BY id`}
	ofEndpoint = &owner{"endpoint_id", ofTenant, `SELECT id FROM webhook_endpoints WHERE tenant_id = $1 AND tenant_id = ANY ($2) ORDER BY id`}

	ofConversation = &owner{"conversation_id", ofContact, `
SELECT c.id FROM unnest($2::uuid[]) AS o (id), LATERAL (SELECT id FROM conversations WHERE contact_id = o.id AND tenant_id = $1 OFFSET 0) c ORDER BY 1`}
	ofTest = &owner{"test_id", ofConversation, `SELECT id FROM agent_tests WHERE tenant_id = $1 AND conversation_id = ANY ($2) ORDER BY id`}
	ofFile = &owner{"id", ofConversation, `
SELECT f.id FROM messages m, LATERAL (SELECT id FROM files WHERE message_id = m.id OFFSET 0) f WHERE m.tenant_id = $1 AND m.conversation_id = ANY ($2)
UNION SELECT file_id FROM sent_uploads WHERE conversation_id = ANY ($2)
UNION SELECT file_id FROM images WHERE conversation_id = ANY ($2) AND file_id IS NOT NULL
ORDER BY 1`}
)

// isCustomers reports whether o is a contact or hangs from one.
func (o *owner) isCustomers() bool { return o == ofContact || o != nil && o.parent.isCustomers() }

// scope is a tenant, or some of its contacts.
type scope struct {
	tenant   id.Tenant
	contacts []anyID
}

// each calls fn with the ids of a scope's owners of one kind, some at a time and each time in order.
func (s *Service) each(ctx context.Context, in scope, kind *owner, fn func([]anyID) error) error {
	switch {
	case kind == ofTenant:
		return fn([]anyID{anyID(in.tenant)})
	case kind == ofContact && in.contacts != nil:
		return fn(in.contacts)
	case kind == ofContact:
		for after := (anyID{}); ; {
			contacts, err := s.contactsAfter(ctx, in.tenant, after)
			if err != nil || len(contacts) == 0 {
				return err
			}
			if err := fn(contacts); err != nil {
				return err
			}
			after = contacts[len(contacts)-1]
		}
	}
	return s.each(ctx, in, kind.parent, func(parents []anyID) error {
		found, err := s.ids(ctx, in.tenant, kind.sql, parents)
		for some := range slices.Chunk(found, ownersAtOnce) {
			if err == nil {
				err = fn(some)
			}
		}
		return err
	})
}

func (s *Service) contactsAfter(ctx context.Context, tenant id.Tenant, after anyID) ([]anyID, error) {
	return s.ids(ctx, tenant, `SELECT id FROM contacts WHERE tenant_id = $1 AND id > $2 ORDER BY id LIMIT $3`, [16]byte(after), ownersAtOnce)
}

// ids runs a query whose $1 is the tenant.
func (s *Service) ids(ctx context.Context, tenant id.Tenant, sql string, args ...any) (found []anyID, err error) {
	err = s.batch(ctx, db.Step{Tenant: tenant, Read: func(q *db.Queue) {
		found = nil
		q.Query(sql, func(row pgx.Rows) error {
			found = append(found, anyID{})
			return row.Scan(&found[len(found)-1])
		}, append([]any{tenant}, args...)...)
	}})
	return found, err
}
