package assistants

import (
	"context"
	"encoding/json/jsontext"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/outreach"
)

const waits = " Waits for a person's consent unless your key is autonomous."

func guardedTools() []*tool {
	return []*tool{
		guarded[sending](tool{name: "send_message", title: "Send a message", operation: "send-message", reachesOut: true, resumable: true,
			about: "Queues a WhatsApp message to a customer, marked for the staff with your key's name, and gives its delivery state. " +
				"More than 24 hours after the customer last wrote (window_open is false), only a template can be sent." + waits}),
		guarded[assignment](tool{name: "assign_conversation", title: "Assign a conversation", operation: "assign-conversation", reachesOut: true,
			about: "Gives a conversation to a member of the staff, which takes it from the agent. It happens at once, unless the business's notice would go to the customer: then it waits for consent like a message."}),
		guarded[statusChange](tool{name: "set_status", title: "Change a conversation's status", operation: "update-conversation", reachesOut: true,
			about: "bot hands a conversation back to the agent, which may then write to the customer, and waits for consent like a message. " +
				"waiting, human and resolved stop the agent and happen at once, unless the business's notice would go to the customer."}),
		guarded[answer](tool{name: "answer_question", title: "Answer an agent's question", operation: "decide-approval", reachesOut: true, resumable: true,
			about: "Answers a question from list_questions. The agent reads the answer and then writes to the customer." + waits}),
		guarded[conversationErasure](tool{name: "erase_conversation", title: "Erase a conversation", operation: "delete-conversation", erases: true,
			about: "Erases a conversation with its messages and traces, for good. To close one, use set_status." + waits}),
		guarded[contactErasure](tool{name: "erase_contact", title: "Erase a contact", operation: "delete-contact", erases: true,
			about: "Erases a customer and all their conversations, for good." + waits}),
	}
}

// element is kept as it was written, for [elements.Parse].
type element struct{ jsontext.Value }

func (element) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true, Required: []string{"type"}, Properties: map[string]*huma.Schema{"type": {Type: huma.TypeString}}}
}

type sending struct {
	ConversationID id.Conversation `json:"conversation_id,omitzero" doc:"Give this or phone."`
	Phone          string          `json:"phone,omitzero" maxLength:"40" doc:"With + and the country code."`
	ChannelID      id.Channel      `json:"channel_id,omitzero" doc:"With phone, if the business has several numbers."`
	Text           string          `json:"text,omitzero" doc:"Sent as it is, in WhatsApp's formatting: *bold*, _italic_."`
	Elements       []element       `json:"elements,omitzero" maxItems:"20" doc:"Sent after the text, such as {\"type\":\"template\",\"name\":\"order_ready\",\"language\":\"pt_BR\",\"parameters\":[\"42\"]}, {\"type\":\"buttons\",\"text\":\"Confirm?\",\"buttons\":[{\"id\":\"yes\",\"title\":\"Yes\"}]}, {\"type\":\"link\",\"text\":\"Your order\",\"url\":\"https://...\",\"label\":\"Track\"} or {\"type\":\"media\",\"kind\":\"image\",\"url\":\"https://...\"}."`
	Justification
}

func (s sending) message(to outreach.Address) outreach.Message {
	return outreach.Message{Address: to, Text: s.Text, Elements: each(s.Elements, func(e element) jsontext.Value { return e.Value })}
}

func (s sending) plan(ctx context.Context, c call) (plan, error) {
	to, all, err := c.Outreach.Preview(ctx, c.Tenant, s.message(outreach.Address{ConversationID: s.ConversationID, Phone: s.Phone, ChannelID: s.ChannelID}))
	return planFor(to, true, Preview{Elements: all}), err
}

// run sends to the conversation that the person was shown, whichever the phone leads to by now.
func (s sending) run(ctx context.Context, c call, consent Consent) ([]id.Message, error) {
	from := outreach.Caller{Tenant: c.Tenant, Author: inbox.ByAPI, Name: c.Name, Key: "consent " + consent.ID.String()}
	receipt, err := c.Outreach.Send(ctx, from, s.message(outreach.Address{ConversationID: consent.ConversationID}))
	return each(receipt.Messages, func(m *inbox.Message) id.Message { return m.ID }), err
}

// planMove needs consent if entering the status would have the agent write or a notice go out.
func planMove(ctx context.Context, c call, conversation id.Conversation, to inbox.Status) (plan, error) {
	summary, err := c.Inbox.Get(ctx, c.ref(conversation))
	if err != nil {
		return plan{}, err
	}
	settings, err := c.Inbox.Settings(ctx, c.Tenant)
	if notice := settings.Notices.For(to); notice != "" && summary.Status != to && summary.WindowUntil.After(time.Now()) {
		return planFor(summary, true, Preview{Elements: []elements.Element{elements.Text(notice)}}), err
	}
	return planFor(summary, to == inbox.Bot, Preview{}), err
}

// mover sends no notice that was not in the preview, though the conversation may have changed since.
func (c call) mover(consent Consent) inbox.Actor {
	by := c.actor()
	by.Quiet = len(consent.Preview.Elements) == 0
	return by
}

type assignment struct {
	ConversationID id.Conversation `json:"conversation_id"`
	UserID         id.User         `json:"user_id" doc:"From list_members."`
	Justification
}

func (a assignment) plan(ctx context.Context, c call) (plan, error) {
	p, err := planMove(ctx, c, a.ConversationID, inbox.Human)
	if err == nil {
		p.preview.Assignee, err = c.Accounts.MemberName(ctx, c.Tenant, a.UserID)
	}
	return p, err
}

func (a assignment) run(ctx context.Context, c call, consent Consent) ([]id.Message, error) {
	return nil, c.Inbox.Assign(ctx, c.ref(a.ConversationID), c.mover(consent), a.UserID, "")
}

type statusChange struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Status         string          `json:"status" minLength:"1" maxLength:"100" doc:"bot, waiting, human, resolved, or one of the business's own statuses."`
	Justification
}

func (s statusChange) plan(ctx context.Context, c call) (plan, error) {
	kind, _, err := c.Tenants.Status(ctx, c.Tenant, s.Status)
	if err != nil {
		return plan{}, err
	}
	p, err := planMove(ctx, c, s.ConversationID, inbox.Status(kind))
	p.preview.Status = inbox.Status(kind)
	return p, err
}

func (s statusChange) run(ctx context.Context, c call, consent Consent) ([]id.Message, error) {
	kind, name, err := c.Tenants.Status(ctx, c.Tenant, s.Status)
	if err != nil {
		return nil, err
	}
	if inbox.Status(kind) != consent.Preview.Status {
		return nil, fault.Conflict("the status has been redefined since it was asked for")
	}
	return nil, c.Inbox.Update(ctx, c.ref(s.ConversationID), c.mover(consent), inbox.Update{Status: inbox.Status(kind), StatusName: name})
}

type answer struct {
	QuestionID id.Approval `json:"question_id"`
	Answer     string      `json:"answer" minLength:"1" maxLength:"4000"`
	HandBack   bool        `json:"hand_back,omitzero" doc:"Also gives the conversation back to the agent. Needed while it is waiting or human."`
	Justification
}

func (a answer) plan(ctx context.Context, c call) (plan, error) {
	question, err := c.Approvals.Get(ctx, c.Tenant, a.QuestionID)
	switch {
	case err != nil:
		return plan{}, err
	case question.Kind != "question":
		return plan{}, &fault.Error{Kind: fault.KindForbidden, Message: "this is an agent's call, which only a person can decide"}
	case question.State != approvals.Pending:
		return plan{}, fault.Conflict("the question is already %s", question.State)
	}
	summary, err := c.Inbox.Get(ctx, c.ref(question.ConversationID))
	return planFor(summary, true, Preview{Question: question.Text}), err
}

func (a answer) run(ctx context.Context, c call, _ Consent) ([]id.Message, error) {
	_, err := c.Approvals.Decide(ctx, c.Tenant, a.QuestionID, c.Name, approvals.Decision{Decision: "answer", Answer: a.Answer, HandBack: a.HandBack})
	return nil, err
}

type conversationErasure struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Justification
}

func (e conversationErasure) plan(ctx context.Context, c call) (plan, error) {
	summary, err := c.Inbox.Get(ctx, c.ref(e.ConversationID))
	return plan{contact: summary.Contact.ID, needsConsent: true}, err
}

func (e conversationErasure) run(ctx context.Context, c call, _ Consent) ([]id.Message, error) {
	return nil, c.Privacy.EraseConversation(ctx, c.Tenant, e.ConversationID)
}

type contactErasure struct {
	ContactID id.Contact `json:"contact_id"`
	Justification
}

func (e contactErasure) plan(ctx context.Context, c call) (plan, error) {
	_, err := c.Contacts.Get(ctx, c.Tenant, e.ContactID)
	return plan{contact: e.ContactID, needsConsent: true}, err
}

func (e contactErasure) run(ctx context.Context, c call, _ Consent) ([]id.Message, error) {
	return nil, c.Privacy.EraseContact(ctx, c.Tenant, e.ContactID)
}
