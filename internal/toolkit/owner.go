package toolkit

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/id"
)

// Owner is whose a row is that a tool keeps: a real contact's or conversation's, or else a
// simulation's. The two go in columns with foreign keys, so the row is erased with its owner.
type Owner struct {
	Tenant          id.Tenant
	Real, Simulated OwnerID
}

// OwnerID is the id of a contact, a conversation or a simulation.
type OwnerID = id.Of[Owner]

// ID is whichever the owner has.
func (o Owner) ID() OwnerID { return cmp.Or(o.Real, o.Simulated) }

// Lock makes transactions that count an owner's rows, and then add one, take turns.
func (o Owner) Lock(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtextextended('toolkit ' || $1, 0))`, o.ID().String())
	return err
}

// OfContact owns what is kept about the call's contact.
func (c Call) OfContact() Owner { return c.owner(OwnerID(c.Contact)) }

// OfConversation owns what is kept about the call's conversation.
func (c Call) OfConversation() Owner { return c.owner(OwnerID(c.Conversation)) }

func (c Call) owner(row OwnerID) Owner {
	if c.Simulated { // a simulation lends its id to its conversation
		return Owner{Tenant: c.Tenant, Simulated: OwnerID(c.Conversation)}
	}
	return Owner{Tenant: c.Tenant, Real: row}
}
