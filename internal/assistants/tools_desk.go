package assistants

import (
	"context"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// deskTools change things that no customer sees, and so ask nobody.
func deskTools() []*tool {
	return []*tool{
		define(tool{name: "tag_conversation", title: "Tag a conversation", operation: "update-conversation", idempotent: true,
			about: "Adds and removes tags, and leaves the others. The customer sees nothing."}, tagConversation),
		define(tool{name: "write_note", title: "Write a private note", operation: "create-note",
			about: "Adds a note for the staff, signed with your key's name. Neither the customer nor the agent sees it."}, writeNote),
		define(tool{name: "cancel_message", title: "Cancel a queued message", operation: "cancel-message", idempotent: true, erases: true,
			about: "Keeps a queued or parked message from going out. Fails once its send has begun."}, cancelMessage),
	}
}

func tagConversation(ctx context.Context, c call, in struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Add            []string        `json:"add,omitzero" maxItems:"100"`
	Remove         []string        `json:"remove,omitzero" maxItems:"100"`
}) (any, error) {
	if err := c.Inbox.Update(ctx, c.ref(in.ConversationID), c.actor(), inbox.Update{AddTags: in.Add, RemoveTags: in.Remove}); err != nil {
		return nil, err
	}
	c.record(ctx, "update-conversation", "conversation", in.ConversationID)
	summary, err := c.Inbox.Get(ctx, c.ref(in.ConversationID))
	return map[string][]string{"tags": summary.Tags}, err
}

func writeNote(ctx context.Context, c call, in struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Text           string          `json:"text" maxLength:"10000"`
}) (any, error) {
	note, err := c.Inbox.Note(ctx, c.ref(in.ConversationID), c.actor(), in.Text)
	if err != nil {
		return nil, err
	}
	c.record(ctx, "create-note", "conversation", in.ConversationID)
	return viewDelivery(note), nil
}

func cancelMessage(ctx context.Context, c call, in oneMessage) (any, error) {
	cancelled, err := c.Outreach.Cancel(ctx, c.Tenant, in.MessageID)
	if err != nil {
		return nil, err
	}
	c.record(ctx, "cancel-message", "message", in.MessageID)
	return viewDelivery(&cancelled.Message), nil
}

// viewDelivery is a message whose text the assistant knows.
func viewDelivery(m *inbox.Message) messageView {
	view := viewMessage(m)
	view.Text = quoted{}
	return view
}
