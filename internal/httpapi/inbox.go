package httpapi

import (
	"context"
	"net/http"

	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/quickreplies"
	"github.com/prosahq/prosa/internal/search"
)

// registerInbox adds what surrounds conversations: counts, search, tags, settings, contacts and quick replies.
func (a *api) registerInbox() {
	r := a.resource(forAttendants, "/inbox", "inbox", "Inbox", "What concerns all of a tenant's conversations.")
	handle(r, route{method: http.MethodGet, path: "/counts", name: "count-queues", summary: "Count queues", about: "Each count stops at 1000."},
		func(ctx context.Context, tenant id.Tenant, filter *inbox.Filter) (inbox.Counts, error) {
			return a.Inbox.Counts(ctx, tenant, callerOf(ctx).User, *filter)
		})
	handle(r, route{method: http.MethodGet, path: "/search", name: "search-inbox", summary: "Search",
		about: "Finds conversations by their contact's name or phone, and messages and notes by their words, whatever the case or the accents."},
		func(ctx context.Context, tenant id.Tenant, query *search.Query) (search.Results, error) {
			return a.Search.Search(ctx, tenant, *query)
		})
	handle(r, r.standard(http.MethodGet, "/tags", "List", "tags", []string{"Those in use, the commonest first."}),
		func(ctx context.Context, tenant id.Tenant, in *textQuery) (db.List[inbox.Tag], error) {
			return a.Inbox.Tags(ctx, tenant, in.Text, in.Page)
		})
	handle(r, r.standard(http.MethodGet, "/settings", "Get", "inbox settings", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (inbox.Settings, error) {
			return a.Inbox.Settings(ctx, tenant)
		})
	handle(r.with(forAdmins), r.standard(http.MethodPatch, "/settings", "Update", "inbox settings",
		[]string{"A notice is sent when a conversation enters its status, whoever moves it, unless the 24-hour window is closed."}),
		func(ctx context.Context, tenant id.Tenant, in *withBody[inbox.SettingsPatch]) (inbox.Settings, error) {
			return a.Inbox.UpdateSettings(ctx, tenant, in.Body)
		})

	r = a.resource(forAttendants, "/contacts", "contact", "Contacts", "Customers. One is made when they first write, or are first written to.")
	handle(r, r.standard(http.MethodGet, "", "List", "contacts", []string{"The newest comes first. `q` looks in names and phones."}),
		func(ctx context.Context, tenant id.Tenant, in *textQuery) (db.List[contacts.Contact], error) {
			return a.Contacts.List(ctx, tenant, in.Text, in.Page)
		})
	read(r, a.Contacts.Get)
	update(r, a.Contacts.Update)
	remove(r.with(forFullAdmins), a.Privacy.EraseContact, "Erases all that is held about them, for good. Their visits and conversions stay as anonymous figures.")
	handle(r, r.standard(http.MethodGet, "/{id}/conversations", "List", "contact conversations", nil),
		func(ctx context.Context, tenant id.Tenant, in *withIDAndPage[id.Contact]) (db.List[inbox.Summary], error) {
			if _, err := a.Contacts.Get(ctx, tenant, in.ID); err != nil {
				return db.List[inbox.Summary]{}, err
			}
			return a.Inbox.List(ctx, tenant, id.User{}, "", inbox.Filter{ContactID: in.ID}, in.Page)
		})

	r = a.resource(forAttendants, "/quick-replies", "quick reply", "Quick replies", "Texts that the team calls up by a shortcut.")
	create(r, a.QuickReplies.Create)
	handle(r, r.standard(http.MethodGet, "", "List", "quick replies", []string{"In the order of their shortcuts."}),
		func(ctx context.Context, tenant id.Tenant, page *db.Page) (db.List[quickreplies.QuickReply], error) {
			return a.QuickReplies.List(ctx, tenant, *page)
		})
	read(r, a.QuickReplies.Get)
	update(r, a.QuickReplies.Update)
	remove(r, a.QuickReplies.Delete)
}
