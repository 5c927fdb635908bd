package inbox

import (
	"cmp"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Author says who wrote a message.
type Author string

// The authors of messages.
const (
	ByCustomer Author = "customer"
	ByAgent    Author = "agent"
	// ByOwner is someone typing in the WhatsApp Business phone app.
	ByOwner Author = "owner"
	// ByAttendant is a person in the inbox.
	ByAttendant Author = "attendant"
	// ByAPI is the tenant's own system.
	ByAPI Author = "api"
	// BySystem is a cue for the agent, which the customer does not see.
	BySystem Author = "system"
	// ByNotice is the tenant's notice of a change of status.
	ByNotice Author = "notice"
)

// State is how far a message has come.
type State string

// The states of a message that WhatsApp gave us.
const (
	Received State = "received"
	Deleted  State = "deleted"
)

// Note is the state of a private note, which neither the customer nor the model sees.
const Note State = "note"

// The states of a message that we send.
const (
	Queued State = "queued"
	// Parked waits on a rate limit, an outage or a token.
	Parked State = "parked"
	// Unconfirmed may or may not have reached Meta.
	Unconfirmed State = "unconfirmed"
	Sent        State = "sent"
	Delivered   State = "delivered"
	Read        State = "read"
	Failed      State = "failed"
	Cancelled   State = "cancelled"
	// Draft is a tool's element that a takeover kept from going out.
	Draft State = "draft"
)

// Unsent reports whether the outbox still has to deal with a message in this state.
func (s State) Unsent() bool { return s == Queued || s == Parked || s == Unconfirmed }

// Abandoned reports whether a message in this state will not reach the customer.
func (s State) Abandoned() bool { return s == Failed || s == Cancelled || s == Draft }

// Message is one bubble of a conversation.
type Message struct {
	ID  id.Message `json:"id"`
	Seq int        `json:"seq" doc:"Its place in the conversation, from 1."`
	// Part is above zero for the texts that stand in for the refused element with the same Seq.
	Part    int               `json:"part,omitzero" doc:"Above 0 for a text that stands in for the refused element with the same seq."`
	Author  Author            `json:"author" enum:"customer,agent,owner,attendant,api,system,notice"`
	Sender  string            `json:"sender,omitzero" doc:"The name of the agent, person or system that wrote it."`
	Content *whatsapp.Content `json:"content,omitzero" doc:"What WhatsApp delivered."`
	Element *elements.Element `json:"element,omitzero" doc:"What Prosa sends."`
	Quote   string            `json:"quote,omitzero" doc:"The start of the message that this one quotes."`
	Turn    id.Turn           `json:"turn_id,omitzero" doc:"The turn whose trace explains it."`
	Tool    string            `json:"tool,omitzero" doc:"The tool that asked for it."`
	// Seen is the newest message that the agent had read when it wrote this one.
	Seen int `json:"-"`
	// Follows means that it must arrive after the message before it.
	Follows bool `json:"-"`
	// Repeats counts the times that it was sent again for want of a confirmation.
	Repeats int `json:"-"`
	Delivery
	Reaction  string    `json:"reaction,omitzero"`
	Edited    bool      `json:"edited,omitzero"`
	CreatedAt time.Time `json:"created_at"`

	// saved is Delivery as the database has it: zero for a new message.
	saved   Delivery
	amended bool
}

// Delivery is the part of a stored message that a Change may alter.
type Delivery struct {
	State     State     `json:"state" enum:"received,deleted,note,queued,parked,unconfirmed,sent,delivered,read,failed,cancelled,draft"`
	Wamid     string    `json:"wamid,omitzero" doc:"WhatsApp's id for it."`
	Attempts  int       `json:"attempts,omitzero"`
	RetryAt   time.Time `json:"retry_at,omitzero"`
	ErrorCode int       `json:"error_code,omitzero" doc:"Meta's code."`
	Error     string    `json:"error,omitzero"`
	Pricing   string    `json:"pricing,omitzero" doc:"The category under which Meta charges for it, or \"free\"."`
}

// Text is the message in plain words.
func (m *Message) Text() string {
	if m.Content != nil {
		return m.Content.Describe()
	}
	return m.Element.Summary()
}

// Amend has the message's Content, Reaction and Edited saved too.
func (m *Message) Amend() { m.amended = true }

// Withdraw keeps a message from being sent. A tool's element stays as a draft.
func (m *Message) Withdraw() {
	m.State, m.RetryAt = Cancelled, time.Time{}
	if m.Tool != "" {
		m.State = Draft
	}
}

// Append adds a message at the end of the conversation.
func (c *Change) Append(m *Message) {
	c.LastSeq++
	m.Seq, c.LastMessageAt = c.LastSeq, c.Now
	c.Insert(m)
}

// AddNote adds a private note.
func (c *Change) AddNote(author Author, sender, text string) *Message {
	note := &Message{Author: author, Sender: sender, Content: &whatsapp.Content{Kind: whatsapp.KindText, Text: text}, State: Note}
	c.Append(note)
	return note
}

// Insert adds a message at its own Seq and Part.
func (c *Change) Insert(m *Message) {
	m.ID, m.CreatedAt = id.New[id.Message](), c.Now
	c.track(m)
}

// Message finds one of c.Messages, or gives nil.
func (c *Change) Message(message id.Message) *Message {
	for _, m := range c.Messages {
		if m.ID == message {
			return m
		}
	}
	return nil
}

func (c *Change) track(m *Message) {
	at, found := slices.BinarySearchFunc(c.Messages, m, compareMessages)
	if !found {
		c.Messages = slices.Insert(c.Messages, at, m)
	}
}

func compareMessages(a, b *Message) int { return cmp.Or(a.Seq-b.Seq, a.Part-b.Part) }

// Outbox reads our messages from Work.UnsentSeq on.
func Outbox(c *Change) { c.Ask(sqlOutbox, c.scanMessage, c.ID, c.Tenant) }

const sqlOutbox db.Bulk = `
SELECT s.n, ` + messageColumns + `
FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS s (id, tenant_id, n),
LATERAL (SELECT unsent_seq FROM work WHERE conversation_id = s.id AND tenant_id = s.tenant_id AND unsent_seq > 0 OFFSET 0) w,
LATERAL (SELECT * FROM messages WHERE conversation_id = s.id AND seq >= w.unsent_seq AND element IS NOT NULL OFFSET 0) m`

// At reads the messages with the given Seq.
func At(seq int) Need {
	return func(c *Change) { c.Ask(sqlMessagesBetween, c.scanMessage, c.ID, c.Tenant, seq, seq) }
}

// ReadWhere is for a Need. It reads the conversation's messages m that meet a constant
// condition, in which $1 is the conversation, $2 the tenant, and args start at $3.
func (c *Change) ReadWhere(condition string, args ...any) {
	c.Query(`SELECT NULL, `+messageColumns+` FROM messages m WHERE m.conversation_id = $1 AND m.tenant_id = $2 AND `+condition,
		c.scanMessage, append([]any{c.ID, c.Tenant}, args...)...)
}

const sqlMessagesBetween db.Bulk = `
SELECT s.n, ` + messageColumns + `
FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::int[]) WITH ORDINALITY AS s (id, tenant_id, first, last, n)
JOIN messages m ON m.conversation_id = s.id AND m.tenant_id = s.tenant_id AND m.seq BETWEEN s.first AND s.last`

// ReadMessages queues a read of the messages from Seq first to last into *into,
// in order, for a step that locks nothing.
func ReadMessages(q *db.Queue, ref Ref, first, last int, into *[]*Message) {
	var read Change
	*into = nil
	q.Ask(sqlMessagesBetween, func(row pgx.Rows) error {
		err := read.scanMessage(row)
		*into = read.Messages
		return err
	}, ref.ID, ref.Tenant, first, last)
}

const sqlSaidBetween db.Bulk = `
SELECT s.n, m.id, m.seq, m.part, m.author, m.content, m.element, m.quote, m.tool, m.seen_seq, m.state, m.wamid
FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::int[]) WITH ORDINALITY AS s (id, tenant_id, first, last, n)
JOIN messages m ON m.conversation_id = s.id AND m.tenant_id = s.tenant_id AND m.seq BETWEEN s.first AND s.last`

// ReadSaid is ReadMessages with only the half of the fields that a model's history is made of.
func ReadSaid(q *db.Queue, ref Ref, first, last int, into *[]*Message) {
	var read Change
	*into = nil
	q.Ask(sqlSaidBetween, func(row pgx.Rows) error {
		m := new(Message)
		err := row.Scan(nil, &m.ID, &m.Seq, &m.Part, (*string)(&m.Author), db.JSON{Value: &m.Content}, db.JSON{Value: &m.Element},
			&m.Quote, &m.Tool, &m.Seen, (*string)(&m.State), &m.Wamid)
		read.track(m)
		*into = read.Messages
		return err
	}, ref.ID, ref.Tenant, first, last)
}

// messageColumns follow one column that scanMessage skips.
const messageColumns = `m.id, m.seq, m.part, m.author, m.sender, m.content, m.element, m.quote, m.turn_id, m.tool, m.seen_seq, m.follows,
       m.state, m.wamid, m.attempts, m.retry_at, m.error_code, m.error, m.pricing, m.reaction, m.edited, m.repeats, m.created_at`

func scanMessage(row pgx.CollectableRow) (*Message, error) { return scanMessageAfter(nil, row) }

func scanMessageAfter(first any, row pgx.CollectableRow) (*Message, error) {
	m := new(Message)
	err := row.Scan(first, &m.ID, &m.Seq, &m.Part, (*string)(&m.Author), &m.Sender, db.JSON{Value: &m.Content}, db.JSON{Value: &m.Element},
		&m.Quote, &m.Turn, &m.Tool, &m.Seen, &m.Follows,
		(*string)(&m.State), &m.Wamid, &m.Attempts, db.Time(&m.RetryAt), &m.ErrorCode, &m.Error, &m.Pricing, &m.Reaction, &m.Edited, &m.Repeats, &m.CreatedAt)
	m.saved = m.Delivery
	return m, err
}

func (c *Change) scanMessage(row pgx.Rows) error {
	m, err := scanMessage(row)
	c.track(m)
	return err
}

const sqlInsertMessage db.Bulk = `
INSERT INTO messages (conversation_id, tenant_id, id, seq, part, author, content, element, quote, turn_id, tool, seen_seq, follows,
                      state, wamid, attempts, retry_at, error_code, error, pricing, sender)
SELECT * FROM unnest($1::uuid[], $2::uuid[], $3::uuid[], $4::int[], $5::int[], $6::text[], $7::text[]::json[], $8::text[]::json[],
                     $9::text[], $10::uuid[], $11::text[], $12::int[], $13::bool[],
                     $14::text[], $15::text[], $16::int[], $17::timestamptz[], $18::int[], $19::text[], $20::text[], $21::text[])`

const sqlSaveDelivery db.Bulk = `
UPDATE messages m
SET state = s.state, wamid = s.wamid, attempts = s.attempts, retry_at = s.retry_at,
    error_code = s.error_code, error = s.error, pricing = s.pricing
FROM unnest($1::uuid[], $2::text[], $3::text[], $4::int[], $5::timestamptz[], $6::int[], $7::text[], $8::text[])
  AS s (id, state, wamid, attempts, retry_at, error_code, error, pricing)
WHERE m.id = s.id`

const sqlAmend = `
WITH amended AS (UPDATE messages SET content = $2::text::json, reaction = $3, edited = $4 WHERE id = $1 RETURNING conversation_id, tenant_id, seq)
INSERT INTO search_amendments (conversation_id, tenant_id, seq) SELECT * FROM amended`

func (c *Change) saveMessage(m *Message) {
	if m.amended { // after the insert, if it is new
		defer c.Exec(sqlAmend, m.ID, db.JSON{Value: m.Content}, m.Reaction, m.Edited)
	}
	if m.Delivery == m.saved {
		return
	}
	delivery := []any{string(m.State), db.Text(m.Wamid), m.Attempts, db.Time(&m.RetryAt), m.ErrorCode, db.Text(m.Error), m.Pricing}
	if m.saved.State != "" {
		c.Add(sqlSaveDelivery, append([]any{m.ID}, delivery...)...)
		return
	}
	c.Add(sqlInsertMessage, append([]any{c.ID, c.Tenant, m.ID, m.Seq, m.Part, string(m.Author), db.JSON{Value: m.Content}, db.JSON{Value: m.Element},
		db.Text(m.Quote), m.Turn, db.Text(m.Tool), m.Seen, m.Follows}, append(delivery, m.Sender)...)...)
}
