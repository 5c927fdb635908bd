// Package assistants is Prosa's own MCP server, through which a business's staff work
// from an AI assistant. Its tools adapt the services behind the HTTP API. One that may
// reach a customer, or that erases, is stored as a [Consent] and waits for a person.
package assistants

import (
	"context"
	"errors"
	"log/slog"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

// Service serves assistants and keeps their requests.
type Service struct {
	DB        *db.DB
	Tenants   *tenants.Store
	Accounts  *accounts.Store
	Audit     *audit.Log
	Channels  *channels.Store
	Templates *templates.Store
	Inbox     *inbox.Store
	Contacts  *contacts.Store
	Privacy   *privacy.Service
	Search    *search.Store
	Traces    *turns.Traces
	Reports   *reports.Store
	Outreach  *outreach.Service
	Approvals *approvals.Service
}

// Caller is a key or a user whom the HTTP API has admitted.
type Caller struct {
	accounts.Caller
	// Address is where the request came from.
	Address string
	// May refuses an operation of the HTTP API that the caller's role and scopes do not reach.
	May func(operation string) error
}

// call is a tool's use by one key.
type call struct {
	*Service
	Caller
}

func (c call) ref(conversation id.Conversation) inbox.Ref {
	return inbox.Ref{Tenant: c.Tenant, ID: conversation}
}

func (c call) actor() inbox.Actor { return inbox.Actor{Author: inbox.ByAPI, Name: c.Name} }

// record logs what a key has done. That is committed by then, so a failure here is only logged.
func (c call) record(ctx context.Context, operation, kind string, object [16]byte) {
	err := c.Audit.Record(ctx, c.Tenant, audit.Entry{ActorKind: "key", ActorID: audit.ID(c.Key), ActorName: c.Name, Address: c.Address,
		Operation: operation, ObjectKind: kind, ObjectID: object})
	if err != nil {
		slog.ErrorContext(ctx, "not in the audit log", "operation", operation, "actor", c.Key, "error", err)
	}
}

func refusal(err error) (*fault.Error, bool) { return errors.AsType[*fault.Error](err) }
