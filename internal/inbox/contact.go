package inbox

import (
	"context"
	"errors"
	"hash/fnv"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// A process remembers which conversation a sender has, which saves a step on most messages.
const (
	knownSenders = 20_000
	knownFor     = 5 * time.Minute
)

// Contact is a customer of the tenant.
type Contact struct {
	ID     id.Contact        `json:"id"`
	Name   string            `json:"name"`
	Phone  string            `json:"phone" doc:"Digits, as WhatsApp gives them. Empty when the customer does not share it."`
	Fields map[string]string `json:"fields,omitzero"`
}

// ReadContact queues a read of a contact.
func ReadContact(q *db.Queue, tenant id.Tenant, contact id.Contact, into *Contact) {
	q.Ask(sqlContact, func(row pgx.Rows) error {
		return row.Scan(nil, &into.ID, &into.Name, &into.Phone, db.JSON{Value: &into.Fields})
	}, tenant, contact)
}

const sqlContact db.Bulk = `
SELECT s.n, c.id, c.name, c.phone, nullif(c.fields, '{}')::json
FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (tenant_id, id, n)
JOIN contacts c ON c.tenant_id = s.tenant_id AND c.id = s.id`

type sender struct {
	channel  id.Channel
	customer whatsapp.Customer
}

// identities lists the keys by which a customer is found, the surest first.
func identities(customer whatsapp.Customer) []string {
	var keys []string
	for _, key := range []string{customer.UserID, whatsapp.CanonicalPhone(customer.Phone)} {
		if key != "" && (len(keys) == 0 || keys[0] != key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// IdentityLock is the key under which a customer is looked up by an identity, and created.
func IdentityLock(tenant id.Tenant, identity string) int64 {
	lock := fnv.New64a()
	lock.Write(tenant[:])
	lock.Write([]byte(identity))
	return int64(lock.Sum64() | 1) //nolint:gosec // any 64 bits will do
}

// WithCustomer shares a change to a customer's conversation on the route's channel. If it is for
// messages that were all stored before, and that conversation has been erased, it does nothing.
func (s *Store) WithCustomer(ctx context.Context, route Route, customer whatsapp.Customer, messages []whatsapp.Message, fn func(*Change) error, needs ...Need) error {
	err := s.withCustomer(ctx, route, customer, messages, fn, needs)
	if fault.Is(err, fault.KindNotFound) { // the conversation that we remembered was erased
		s.known.Remove(sender{route.Channel, customer})
		err = s.withCustomer(ctx, route, customer, messages, fn, needs)
	}
	return err
}

func (s *Store) withCustomer(ctx context.Context, route Route, customer whatsapp.Customer, messages []whatsapp.Message, fn func(*Change) error, needs []Need) error {
	conversation, remembered := s.known.Get(sender{route.Channel, customer})
	ref := Ref{route.Tenant, conversation}
	if !remembered {
		var err error
		if ref, err = s.Identify(ctx, route, customer, messages...); errors.Is(err, errRedelivered) {
			return nil
		} else if err != nil {
			return err
		}
		s.known.Add(sender{route.Channel, customer}, ref.ID)
	}
	return s.Share(ctx, ref, func(c *Change) error {
		if c.Revision != route.Revision {
			return ErrStaleRoute
		}
		return fn(c)
	}, needs...)
}

// Identify gives a customer's conversation on a channel. It creates the contact and
// the conversation if need be, and fills in what is newly known of the contact.
// For messages that were all stored before, it creates neither.
func (s *Store) Identify(ctx context.Context, route Route, customer whatsapp.Customer, messages ...whatsapp.Message) (Ref, error) {
	ref, err := s.identify(ctx, route, customer, messages)
	if errors.Is(err, errRecycled) {
		if err = s.releasePhone(ctx, ref, customer); err == nil {
			ref, err = s.identify(ctx, route, customer, messages)
		}
	}
	// One customer, known by different identities, may have taken two locks.
	if db.Violates(err, "one_contact_per_identity") || db.Violates(err, "one_conversation_per_channel") {
		ref, err = s.identify(ctx, route, customer, messages)
	}
	return ref, err
}

// errRedelivered keeps an old webhook from bringing back someone who was erased.
var errRedelivered = errors.New("the messages were stored before")

// errRecycled comes with the conversation of someone else who had the customer's phone.
var errRecycled = errors.New("the phone has a new holder")

const sqlFindIdentity db.Bulk = `
SELECT s.n, i.contact_id, c.id, coalesce(c.user_id, '')
FROM unnest($1::uuid[], $2::text[], $3::uuid[]) WITH ORDINALITY AS s (tenant_id, identity, channel_id, n)
JOIN contact_identities i ON i.tenant_id = s.tenant_id AND i.identity = s.identity
LEFT JOIN conversations c ON c.contact_id = i.contact_id AND c.channel_id = s.channel_id`

const sqlSaveContact db.Bulk = `
INSERT INTO contacts AS c (tenant_id, id, name, phone)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::text[], $4::text[])
ON CONFLICT (tenant_id, id) DO UPDATE
SET name = CASE WHEN c.name_pinned OR excluded.name = '' THEN c.name ELSE excluded.name END, phone = coalesce(nullif(c.phone, ''), excluded.phone)
WHERE (excluded.name NOT IN ('', c.name) AND NOT c.name_pinned) OR (c.phone = '' AND excluded.phone <> '')`

const sqlInsertIdentity db.Bulk = `
INSERT INTO contact_identities (tenant_id, identity, contact_id) SELECT * FROM unnest($1::uuid[], $2::text[], $3::uuid[])`

const sqlInsertConversation db.Bulk = `
INSERT INTO conversations (tenant_id, id, channel_id, contact_id, phone, user_id)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::uuid[], $5::text[], $6::text[])`

func (s *Store) identify(ctx context.Context, route Route, customer whatsapp.Customer, messages []whatsapp.Message) (Ref, error) {
	tenant, channel := route.Tenant, route.Channel
	type match struct {
		contact      id.Contact
		conversation id.Conversation
		userID       string
	}
	keys := identities(customer)
	matches := make([]match, len(keys))

	var best match
	seen := receipts{}
	err := s.Under(ctx, route, db.Step{
		Lock: IdentityLock(tenant, keys[len(keys)-1]),
		Read: func(q *db.Queue) {
			clear(matches)
			clear(seen)
			for _, m := range messages {
				seen.read(q, channel, m.ID)
			}
			for i, key := range keys {
				q.Ask(sqlFindIdentity, func(row pgx.Rows) error {
					return row.Scan(nil, &matches[i].contact, &matches[i].conversation, &matches[i].userID)
				}, tenant, key, channel)
			}
		},
		Write: func(q *db.Queue) error {
			known := !matches[0].conversation.IsZero() || !matches[len(matches)-1].conversation.IsZero()
			if !known && len(messages) > 0 && !slices.ContainsFunc(messages, seen.fresh) {
				return errRedelivered
			}
			if best = matches[0]; best.contact.IsZero() {
				best = matches[len(matches)-1]
				// Only this channel's id can tell: another business portfolio has another for the same person.
				if customer.UserID != "" && best.userID != "" && best.userID != customer.UserID {
					return errRecycled
				}
			}
			if best.contact.IsZero() {
				best.contact = id.New[id.Contact]()
			}
			q.Add(sqlSaveContact, tenant, best.contact, customer.Name, customer.Phone)
			for i, key := range keys {
				if matches[i].contact.IsZero() {
					q.Add(sqlInsertIdentity, tenant, key, best.contact)
				}
			}
			if best.conversation.IsZero() {
				best.conversation = id.New[id.Conversation]()
				q.Add(sqlInsertConversation, tenant, best.conversation, channel, best.contact, customer.Phone, customer.UserID)
			}
			return nil
		},
	})
	return Ref{tenant, best.conversation}, err
}

// changeNumber gives the contact the ids that WhatsApp now uses for them. The old
// phone may go to someone else, so it stops being theirs.
func (c *Change) changeNumber(change *whatsapp.NumberChange) {
	keys := identities(change.New)
	if len(keys) == 0 {
		return
	}
	c.Phone, c.UserID = change.New.Phone, change.New.UserID
	c.Exec(`DELETE FROM contact_identities WHERE tenant_id = $1 AND contact_id = $2 AND identity NOT LIKE '%.%'`, c.Tenant, c.Contact)
	c.Exec(`
INSERT INTO contact_identities (tenant_id, identity, contact_id) SELECT $1, unnest($3::text[]), $2
ON CONFLICT (tenant_id, identity) DO UPDATE SET contact_id = excluded.contact_id`, c.Tenant, c.Contact, keys)
	c.Exec(`UPDATE contacts SET phone = $3 WHERE tenant_id = $1 AND id = $2`, c.Tenant, c.Contact, c.Phone)
}

// LearnPhone takes WhatsApp's own form of a phone that the tenant gave. Once the
// customer has written, the form that they wrote from stands.
func (c *Change) LearnPhone(phone string) {
	if !c.WindowUntil.IsZero() || phone == c.Phone || whatsapp.CanonicalPhone(phone) == "" {
		return
	}
	c.Exec(`UPDATE contacts SET phone = $4 WHERE tenant_id = $1 AND id = $2 AND phone = $3`, c.Tenant, c.Contact, c.Phone, phone)
	c.Exec(`INSERT INTO contact_identities (tenant_id, identity, contact_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
		c.Tenant, whatsapp.CanonicalPhone(phone), c.Contact)
	c.Phone = phone
}

// releasePhone takes a phone from the contact who had it under another user id, so that its
// new holder neither inherits their history nor gets their messages.
func (s *Store) releasePhone(ctx context.Context, former Ref, holder whatsapp.Customer) error {
	return s.Share(ctx, former, func(c *Change) error {
		if c.UserID != holder.UserID {
			c.Exec(`DELETE FROM contact_identities WHERE tenant_id = $1 AND contact_id = $2 AND identity = $3`, c.Tenant, c.Contact, whatsapp.CanonicalPhone(holder.Phone))
			c.Exec(`UPDATE contacts SET phone = '' WHERE tenant_id = $1 AND id = $2 AND phone = ANY ($3)`, c.Tenant, c.Contact, whatsapp.PhoneForms(holder.Phone))
			c.Exec(`UPDATE conversations SET phone = '' WHERE tenant_id = $1 AND contact_id = $2 AND phone = ANY ($3)`, c.Tenant, c.Contact, whatsapp.PhoneForms(holder.Phone))
		}
		return nil
	})
}
