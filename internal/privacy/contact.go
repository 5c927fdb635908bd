package privacy

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/live"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// EventConversationDeleted reports an erasure. Only the live stream has it.
const EventConversationDeleted = "conversation.deleted"

// doomed is a conversation that is to be erased.
type doomed struct {
	inbox.About
	lastSeq int
}

const (
	sqlDoomed          = `SELECT id, channel_id, contact_id, last_seq FROM conversations WHERE tenant_id = $1 AND `
	sqlOneConversation = sqlDoomed + `id = $2`
	sqlConversations   = sqlDoomed + `contact_id = $2`
)

func readDoomed(q *db.Queue, into *[]doomed, sql string, args ...any) {
	*into = nil
	q.Query(sql, func(row pgx.Rows) error {
		var c doomed
		err := row.Scan(&c.ConversationID, &c.ChannelID, &c.ContactID, &c.lastSeq)
		*into = append(*into, c)
		return err
	}, args...)
}

// EraseConversation erases a conversation. Its contact stays, and its visits and conversions as anonymous figures.
func (s *Service) EraseConversation(ctx context.Context, tenant id.Tenant, conversation id.Conversation) error {
	found, err := s.shorten(ctx, tenant, sqlOneConversation, conversation)
	if err != nil {
		return err
	}
	return s.db.Run(ctx, db.Step{
		Tenant: tenant, Lock: conversation.Lock(),
		Read: func(q *db.Queue) { readDoomed(q, &found, sqlOneConversation, tenant, conversation) },
		Write: func(q *db.Queue) error {
			if len(found) == 0 {
				return fault.NotFound("conversation")
			}
			s.erase(q, tenant, found[0])
			return nil
		},
	})
}

// The lock keeps the contact from beginning another conversation.
const sqlIdentities = `
SELECT ARRAY(SELECT identity FROM contact_identities WHERE contact_id = p.id
             UNION SELECT unnest(ARRAY[phone, user_id]) FROM conversations WHERE contact_id = p.id UNION SELECT p.phone)
FROM contacts p WHERE tenant_id = $1 AND id = $2 FOR UPDATE`

// What holds a customer's data with no key to them is found by their phone or user id, in $2.
var sqlEraseStrays = []string{
	// The digest stays, so that the same item is not kept again.
	`UPDATE malformed_items SET raw = '', reason = '' WHERE channel_id = ANY (ARRAY(SELECT id FROM channels WHERE tenant_id = $1))
	 AND EXISTS (SELECT FROM unnest($2::text[]) AS mark WHERE strpos(raw, mark) > 0)`,
	`DELETE FROM simulations WHERE tenant_id = $1 AND substring(contact::text FROM '"phone":"(\d+)"') = ANY ($2)`,
	`DELETE FROM agent_tests WHERE tenant_id = $1 AND substring(contact::text FROM '"phone":"(\d+)"') = ANY ($2)`,
}

// The consent to an erasure stays as a record of it, without the assistant's words.
const sqlBlankConsents = `
UPDATE consents SET request_id = id::text, arguments = '{}', reason = '', detail = '' WHERE tenant_id = $1 AND contact_id = $2`

// EraseContact erases a contact with their conversations, in one commit.
func (s *Service) EraseContact(ctx context.Context, tenant id.Tenant, contact id.Contact) error {
	conversations, err := s.shorten(ctx, tenant, sqlConversations, contact)
	if err != nil {
		return err
	}
	var identities []string
	readIdentities := func(q *db.Queue) {
		identities = nil
		q.Query(sqlIdentities, func(row pgx.Rows) error { return row.Scan(&identities) }, tenant, contact)
	}
	if err := s.db.Run(ctx, db.Step{Tenant: tenant, Read: readIdentities}); err != nil {
		return err
	}
	// A message that had just found the contact by an identity would otherwise save them again.
	var locks []int64
	for _, identity := range identities {
		locks = append(locks, inbox.IdentityLock(tenant, identity))
	}
	for _, c := range conversations {
		locks = append(locks, c.ConversationID.Lock())
	}
	slices.Sort(locks)
	return s.db.Run(ctx, db.Step{
		Tenant: tenant,
		Read: func(q *db.Queue) {
			q.Exec(`SELECT count(pg_advisory_xact_lock(key)) FROM unnest($1::bigint[]) AS key`, locks)
			readIdentities(q)
			readDoomed(q, &conversations, sqlConversations, tenant, contact)
		},
		Write: func(q *db.Queue) error {
			if identities == nil {
				return fault.NotFound("contact")
			}
			for _, c := range conversations {
				s.erase(q, tenant, c)
			}
			for _, sql := range sqlEraseStrays {
				q.Exec(sql, tenant, marks(identities))
			}
			q.Exec(sqlBlankConsents, tenant, contact)
			q.Exec(`DELETE FROM contacts WHERE tenant_id = $1 AND id = $2`, tenant, contact)
			return nil
		},
	})
}

// marks gives every form in which a customer's identities may be written.
func marks(identities []string) (forms []string) {
	for _, identity := range identities {
		if phones := whatsapp.PhoneForms(identity); slices.Contains(phones, identity) {
			forms = append(forms, phones...)
		} else if identity != "" {
			forms = append(forms, identity)
		}
	}
	return forms
}

// An ad's click id is the customer's own, and the rest of it the business's.
const sqlAnonymousAd = `ad = regexp_replace(ad::text, '"ctwa_clid":"(\\.|[^"\\])*"', '"ctwa_clid":""')::json`

// All else that a conversation has goes by its foreign key.
var sqlEraseConversation = []string{
	`UPDATE episodes SET resolved_at = coalesce(resolved_at, now()), ` + sqlAnonymousAd + ` WHERE tenant_id = $1 AND conversation_id = $2`,
	`UPDATE conversions SET external_id = NULL, properties = NULL, turn_id = NULL, meta_error = '', ` + sqlAnonymousAd + ` WHERE tenant_id = $1 AND conversation_id = $2`,
	`UPDATE receipts SET early = NULL, conversation_id = NULL, placeholder = false WHERE tenant_id = $1 AND conversation_id = $2 AND early IS NOT NULL`,
	`SELECT pg_notify('` + inbox.WakePrefix + `' || worker_id, conversation_id::text) FROM work WHERE tenant_id = $1 AND conversation_id = $2 AND worker_id IS NOT NULL`,
	`DELETE FROM conversations WHERE tenant_id = $1 AND id = $2`,
}

// erase needs the conversation's lock. A turn or a send in flight finds it gone at its next step, and stops.
func (s *Service) erase(q *db.Queue, tenant id.Tenant, c doomed) {
	for _, sql := range sqlEraseConversation {
		q.Exec(sql, tenant, c.ConversationID)
	}
	s.inbox.Job(q, LogsJob{tenant, c.ConversationID})
	live.Publish(q, tenant, EventConversationDeleted, c.About)
}

var sqlShorten = []string{
	`DELETE FROM journal WHERE tenant_id = $1 AND conversation_id = $2 AND seen_seq <= $3`,
	sqlDeleteSearchEntries,
	sqlDeleteMessages,
}

// shorten finds conversations, and takes off the start of any that is too long to erase in one
// commit. It leaves more than a turn reads, so that if the rest fails the conversation still works.
func (s *Service) shorten(ctx context.Context, tenant id.Tenant, find string, by any) (found []doomed, err error) {
	err = s.db.Run(ctx, db.Step{Tenant: tenant, Read: func(q *db.Queue) { readDoomed(q, &found, find, tenant, by) }})
	for _, c := range found {
		for through := many; through < c.lastSeq-many && err == nil; through += many {
			began := time.Now()
			err = s.batch(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
				for _, sql := range sqlShorten {
					q.Exec(sql, tenant, c.ConversationID, through)
				}
				return nil
			}})
			rest(began)
		}
	}
	return found, err
}
