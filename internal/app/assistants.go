package app

import (
	"github.com/prosahq/prosa/internal/assistants"
	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/turns"
)

func (a *App) assistants() *assistants.Service {
	return &assistants.Service{
		DB: a.db, Tenants: a.tenants, Accounts: a.accounts, Audit: a.audit, Channels: a.channels, Templates: a.templates,
		Inbox: a.inbox, Outreach: a.outreach, Approvals: a.approvals,
		Contacts: &contacts.Store{DB: a.db},
		Privacy:  a.privacy,
		Search:   &search.Store{DB: a.db},
		Traces:   &turns.Traces{DB: a.db, Inbox: a.inbox},
		Reports:  reports.NewStore(a.db),
	}
}
