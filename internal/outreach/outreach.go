// Package outreach is what a business does to a conversation from outside a turn:
// it sends messages, and reports events such as a payment.
package outreach

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Service sends and applies events.
type Service struct {
	DB        *db.DB
	Inbox     *inbox.Store
	Tenants   *tenants.Store
	Channels  *channels.Store
	Templates *templates.Store
}

// Caller is who asks.
type Caller struct {
	Tenant id.Tenant
	Author inbox.Author
	Name   string
	// User is zero for an API key.
	User id.User
	// Key, unless empty, makes a repeated request do nothing and get the first one's answer.
	Key string
}

// Address names a conversation: by its id, or by the customer's phone.
type Address struct {
	ConversationID id.Conversation `json:"conversation_id,omitzero"`
	Phone          string          `json:"phone,omitzero" maxLength:"40" example:"+55 11 98000-0001" doc:"With its country code. Brazil's ninth digit may be there or not."`
	ChannelID      id.Channel      `json:"channel_id,omitzero" doc:"With phone. Without it, the customer's latest conversation, or else the tenant's only channel."`
}

// target is an addressed conversation.
type target struct {
	inbox.Ref
	channel *channels.Live
}

func (s *Service) resolve(ctx context.Context, tenant id.Tenant, to Address) (target, error) {
	if to.ConversationID.IsZero() == (to.Phone == "") {
		return target{}, fault.Invalid("conversation_id", "give either this or phone")
	}
	if to.Phone != "" {
		var err error
		if to.ConversationID, err = s.byPhone(ctx, tenant, to); err != nil {
			return target{}, err
		}
	}
	ref := inbox.Ref{Tenant: tenant, ID: to.ConversationID}
	conversation, err := s.Inbox.Get(ctx, ref)
	if err != nil {
		return target{}, err
	}
	channel, err := s.Channels.Live(ctx, tenant, conversation.ChannelID)
	return target{ref, channel}, err
}

const sqlByPhone = `
SELECT c.id FROM contact_identities i
JOIN conversations c ON c.contact_id = i.contact_id
JOIN channels h ON h.id = c.channel_id AND h.disconnected_at IS NULL
WHERE i.tenant_id = $1 AND i.identity = $2 AND ($3::uuid IS NULL OR c.channel_id = $3)
ORDER BY c.last_message_at DESC NULLS LAST LIMIT 1`

// byPhone finds a phone's conversation, or opens one.
func (s *Service) byPhone(ctx context.Context, tenant id.Tenant, to Address) (found id.Conversation, err error) {
	written := strings.TrimSpace(to.Phone)
	digits := strings.Map(func(r rune) rune {
		if strings.ContainsRune("+ ()-.", r) {
			return -1
		}
		return r
	}, written)
	if len(digits) < 8 || len(digits) > 15 || digits[0] == '0' || strings.Trim(digits, "0123456789") != "" {
		return found, fault.Invalid("phone", "not a phone number such as +55 11 98000-0001")
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlByPhone, tenant, whatsapp.CanonicalPhone(digits), to.ChannelID).Scan(&found)
	})
	if !errors.Is(err, pgx.ErrNoRows) {
		return found, err
	}
	// Without its 55, a number in São Paulo reads as one in North America.
	if written[0] != '+' && len(digits) < 12 {
		return found, fault.Invalid("phone", "start it with + and the country code, as in +55 11 98000-0001")
	}
	if to.ChannelID.IsZero() {
		all, err := s.Channels.List(ctx, tenant, db.Page{Limit: 2})
		if err != nil {
			return found, err
		} else if len(all.Items) != 1 {
			return found, fault.Invalid("channel_id", "is needed, since this phone has no conversation and the tenant does not have exactly one channel")
		}
		to.ChannelID = all.Items[0].ID
	}
	for {
		channel, err := s.Channels.Live(ctx, tenant, to.ChannelID)
		if fault.Is(err, fault.KindNotFound) || err == nil && channel.Disconnected {
			return found, fault.Invalid("channel_id", "no such channel")
		} else if err != nil {
			return found, err
		}
		ref, err := s.Inbox.Identify(ctx, inbox.Route{Tenant: tenant, Channel: channel.ID, Revision: channel.Revision}, whatsapp.Customer{Phone: digits})
		if !errors.Is(err, inbox.ErrStaleRoute) {
			return ref.ID, err
		}
	}
}

// refuse turns the first of some problems into an error that lists them all.
func refuse(problems []elements.Problem) error {
	if len(problems) == 0 {
		return nil
	}
	message := problems[0].Message
	for _, problem := range problems[1:] {
		message += "; " + problem.String()
	}
	return fault.Invalid(problems[0].Path, "%s", message)
}
