package apptest

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"
)

// Customer writes to a tenant's number, and has one conversation there. Change its
// fields before it first writes.
type Customer struct {
	tenant              *Tenant
	Name, Phone, UserID string
}

// NewCustomer returns someone with a phone of their own.
func (t *Tenant) NewCustomer() *Customer {
	return &Customer{tenant: t, Name: "Marina", Phone: fmt.Sprint(5531_98000_0000 + serial.Add(1))}
}

// Text is a new text message. Its "id" is its wamid.
func (c *Customer) Text(text string) JSON {
	return c.Message("text", JSON{"body": text})
}

// Message is a new message of any of Meta's types.
func (c *Customer) Message(kind string, content any) JSON {
	return JSON{"id": fmt.Sprint("wamid.in-", serial.Add(1)), "from": c.Phone, "from_user_id": c.UserID,
		"timestamp": fmt.Sprint(time.Now().Unix()), "type": kind, kind: content}
}

// Change is the change of a webhook that carries the customer's messages.
func (c *Customer) Change(messages ...any) JSON {
	return c.tenant.Change(JSON{"messages": messages, "contacts": []JSON{{"wa_id": c.Phone, "user_id": c.UserID, "profile": JSON{"name": c.Name}}}})
}

// Sends delivers messages in one webhook.
func (c *Customer) Sends(messages ...any) {
	c.tenant.app.t.Helper()
	c.tenant.Deliver(c.tenant.Webhook(c.Change(messages...)))
}

// Says delivers a text, and returns once it is acknowledged.
func (c *Customer) Says(text string) {
	c.tenant.app.t.Helper()
	c.Sends(c.Text(text))
}

// Asks is Says and then Drain.
func (c *Customer) Asks(text string) {
	c.tenant.app.t.Helper()
	c.Says(text)
	c.tenant.app.Drain()
}

// Conversation reads the customer's conversation from the API.
func (c *Customer) Conversation() gjson.Result {
	c.tenant.app.t.Helper()
	found := c.tenant.Get("/conversations?limit=200").Get(fmt.Sprintf("items.#(contact.phone==%q)", c.Phone))
	if !found.Exists() {
		c.tenant.app.t.Fatalf("the customer %s has no conversation", c.Phone)
	}
	return found
}

// Path is the conversation's, for a Client.
func (c *Customer) Path() string {
	c.tenant.app.t.Helper()
	return "/conversations/" + c.Conversation().Get("id").Str
}

// SetStatus is a person changing the conversation's status.
func (c *Customer) SetStatus(status string) {
	c.tenant.app.t.Helper()
	c.tenant.Patch(c.Path(), JSON{"status": status})
}

// WantStatus checks the conversation's status, and why it waits.
func (c *Customer) WantStatus(status, reason string) {
	c.tenant.app.t.Helper()
	if got := c.Conversation(); got.Get("status").Str != status || got.Get("reason").Str != reason {
		c.tenant.app.t.Errorf("want status %q and reason %q, got %s", status, reason, got.Raw)
	}
}

// Messages gives an array of the conversation's newest 200 messages, the oldest first.
func (c *Customer) Messages() gjson.Result {
	c.tenant.app.t.Helper()
	return c.tenant.Get(c.Path() + "/messages?limit=200").Get("items|@reverse")
}

// Trace gives the trace of the conversation's newest turn.
func (c *Customer) Trace() gjson.Result {
	c.tenant.app.t.Helper()
	return c.tenant.Get("/turns/" + c.tenant.Get(c.Path()+"/turns").Get("items.0.id").Str)
}
