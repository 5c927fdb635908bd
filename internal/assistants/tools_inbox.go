package assistants

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/search"
)

func inboxTools() []*tool {
	return []*tool{
		reading(tool{name: "list_conversations", title: "List conversations", operation: "list-conversations",
			about: "Lists conversations with their contact, status and last message. The latest activity comes first, but in the waiting queue the longest wait."}, listConversations),
		reading(tool{name: "read_conversation", title: "Read a conversation", operation: "list-messages",
			about: "Gives a conversation and its messages, the newest first, each with its delivery state. Private notes have the state note. An agent's message has a turn_id for get_trace."}, readConversation),
		reading(tool{name: "search", title: "Search the inbox", operation: "search-inbox",
			about: "Finds conversations by part of the contact's name or phone, and messages and notes that have all the words. Ignores case and accents, and takes no operators."}, searchInbox),
		reading(tool{name: "get_message", title: "Get a delivery state", operation: "get-message",
			about: "Gives one message and its state. A send is queued, parked (held by a rate limit or an outage), unconfirmed, sent, delivered or read, or else failed or cancelled."}, getMessage),
		reading(tool{name: "list_contacts", title: "List contacts", operation: "list-contacts",
			about: "Lists customers with their phone, custom fields and opt-out, the newest first."}, listContacts),
		reading(tool{name: "list_questions", title: "List agents' questions", operation: "list-approvals",
			about: "Lists what agents are waiting for, the newest first. Answer one of the kind question with answer_question. One of the kind call is decided by a person, never by you."}, listQuestions),
	}
}

func listConversations(ctx context.Context, c call, in struct {
	Queue      string     `json:"queue,omitzero" enum:"waiting,human,bot,snoozed,resolved,all" doc:"waiting needs a person, human is with the staff, and bot is with the agent. all unless given."`
	Tag        string     `json:"tag,omitzero" maxLength:"100"`
	ContactID  id.Contact `json:"contact_id,omitzero"`
	AssigneeID id.User    `json:"assignee_id,omitzero"`
	ChannelID  id.Channel `json:"channel_id,omitzero"`
	Paging
}) (any, error) {
	filter := inbox.Filter{Tag: in.Tag, ContactID: in.ContactID, AssigneeID: in.AssigneeID, ChannelID: in.ChannelID}
	list, err := c.Inbox.List(ctx, c.Tenant, id.User{}, cmp.Or(in.Queue, "all"), filter, in.page())
	return pageOf(list, viewConversation), err
}

func readConversation(ctx context.Context, c call, in struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Around         int32           `json:"around,omitzero" minimum:"1" doc:"A seq, such as a search gives. Reads on both sides of that message."`
	Paging
}) (any, error) {
	summary, err := c.Inbox.Get(ctx, c.ref(in.ConversationID))
	if err != nil {
		return nil, err
	}
	thread, err := c.Inbox.Messages(ctx, c.ref(in.ConversationID), inbox.Stretch{Page: in.page(), Around: in.Around})
	return struct {
		Conversation conversationView  `json:"conversation"`
		Messages     page[messageView] `json:"messages"`
	}{viewConversation(summary), pageOf(thread.List, viewMessage)}, err
}

type hitView struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Contact        quoted          `json:"contact,omitzero"`
	Seq            int             `json:"seq"`
	At             time.Time       `json:"at"`
	Author         inbox.Author    `json:"author"`
	Snippet        quoted          `json:"snippet"`
}

func searchInbox(ctx context.Context, c call, in struct {
	Query          string          `json:"query" minLength:"1" maxLength:"200"`
	ConversationID id.Conversation `json:"conversation_id,omitzero" doc:"Looks only among this conversation's messages."`
	Paging
}) (any, error) {
	found, err := c.Search.Search(ctx, c.Tenant, search.Query{Page: in.page(), Text: in.Query, ConversationID: in.ConversationID})
	return struct {
		Conversations []conversationView `json:"conversations"`
		Messages      page[hitView]      `json:"messages"`
		Indexing      bool               `json:"some_not_indexed_yet,omitzero"`
	}{each(found.Conversations, viewConversation), pageOf(found.List, func(hit search.Hit) hitView {
		snippet := strings.Join(each(hit.Snippet, func(f search.Fragment) string { return f.Text }), "")
		return hitView{hit.ConversationID, quote(hit.Contact.Name), hit.Seq, moment(hit.CreatedAt), hit.Author, quote(snippet)}
	}), found.Indexing}, err
}

type oneMessage struct {
	MessageID id.Message `json:"message_id"`
}

func getMessage(ctx context.Context, c call, in oneMessage) (any, error) {
	found, err := c.Inbox.Message(ctx, c.Tenant, in.MessageID)
	if err != nil {
		return nil, err
	}
	return viewMessage(&found.Message), nil
}

func listContacts(ctx context.Context, c call, in struct {
	Query string `json:"query,omitzero" maxLength:"200" doc:"Part of a name or a phone."`
	Paging
}) (any, error) {
	list, err := c.Contacts.List(ctx, c.Tenant, in.Query, in.page())
	return pageOf(list, func(contact contacts.Contact) contactView {
		view := contactView{ID: contact.ID, Name: quote(contact.Name), Phone: contact.Phone, OptedOut: contact.OptedOut}
		if len(contact.Fields) > 0 {
			view.Fields.Value = contact.Fields
		}
		return view
	}), err
}

type questionView struct {
	ID             id.Approval         `json:"id"`
	Kind           string              `json:"kind"`
	ConversationID id.Conversation     `json:"conversation_id"`
	Text           quoted              `json:"text"`
	Options        untrusted[[]string] `json:"options,omitzero"`
	Tool           string              `json:"tool,omitzero"`
	ExpiresAt      time.Time           `json:"expires_at"`
}

func listQuestions(ctx context.Context, c call, in Paging) (any, error) {
	list, err := c.Approvals.List(ctx, c.Tenant, id.Conversation{}, in.page())
	return pageOf(list, func(a approvals.Approval) questionView {
		return questionView{a.ID, a.Kind, a.ConversationID, quote(a.Text), untrusted[[]string]{a.Options}, a.Tool, moment(a.ExpiresAt)}
	}), err
}
