package approvals

import (
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/plain"
)

// The ids of the buttons with which a customer decides start with these.
const (
	confirmPrefix = "prosa-confirm:"
	cancelPrefix  = "prosa-cancel:"
)

var buttonTitles = map[string][2]string{"pt-BR": {"Confirmar", "Cancelar"}, "en": {"Confirm", "Cancel"}}

// Open saves a request with the turn that made it. One that is already open stays as it
// is, and one whose turn a person interrupted is put to nobody.
func Open(c *inbox.Change, turn id.Turn, request *agents.Request) {
	if request.Again {
		return
	} else if c.Work.Turn.Interrupted {
		lapse(c, request, "A person took over before it was put to anyone.")
		return
	}
	c.Exec(`INSERT INTO approvals (tenant_id, id, conversation_id, turn_id, request, expires_at) VALUES ($1, $2, $3, $4, $5::text::json, $6) ON CONFLICT DO NOTHING`,
		c.Tenant, request.ID, c.ID, turn, db.JSON{Value: request}, c.Now.Add(time.Duration(request.TimeoutMS)*time.Millisecond))
	c.HasRequests = true
	emit(c, request.ID, Pending)
}

// lapse tells the agent to stop waiting for a request, and why.
func lapse(c *inbox.Change, request *agents.Request, why string) {
	if request.Call == nil {
		c.Tell("", fmt.Sprintf("Your question %q will get no answer. %s", request.Text, why))
	} else {
		c.Tell("", fmt.Sprintf("Your call to %s was not made, and no longer waits for anyone. %s", request.Call.Tool, why))
	}
}

// Buttons asks the customer to confirm a call. Under the agent's words stand the values
// that it chose, so that what is confirmed is what will be done.
func Buttons(request *agents.Request, locale string) elements.Element {
	var values strings.Builder
	for name, value := range gjson.Parse(request.Asked.Arguments).ForEach {
		if value.Type != gjson.Null {
			values.WriteString("\n" + name.Str + ": " + plain.Clip(value.String(), 200))
		}
	}
	listed, titles := plain.Clip(values.String(), 600), buttonTitles[locale]
	return elements.Element{
		Type: elements.TypeButtons, Text: strings.TrimSpace(plain.Clip(request.Text, 1000-len(listed)) + "\n" + listed),
		Buttons: []elements.Button{{ID: confirmPrefix + request.ID.String(), Title: titles[0]}, {ID: cancelPrefix + request.ID.String(), Title: titles[1]}},
	}
}

// Waiting is a conversation's open approvals, as a turn finds them.
type Waiting struct {
	Requests []agents.Request
	// cancelled are those that the customer has just refused.
	cancelled []id.Approval
}

// Read queues the read of them.
func (w *Waiting) Read(q *db.Queue, ref inbox.Ref) {
	*w = Waiting{}
	q.Query(sqlSelect+`AND conversation_id = $2 AND state IN ('pending', 'approved') AND expires_at > now() ORDER BY id`, func(row pgx.Rows) error {
		a, err := scan(row)
		a.request.Approved = a.State == Approved
		w.Requests = append(w.Requests, a.request)
		return err
	}, ref.Tenant, ref.ID)
}

// Tap applies a button that the customer tapped and that has not been answered. Cancel beats Confirm.
func (w *Waiting) Tap(button string) {
	for i, request := range w.Requests {
		switch {
		case request.Approver != agents.Customer:
		case button == confirmPrefix+request.ID.String():
			w.Requests[i].Approved = true
		case button == cancelPrefix+request.ID.String():
			w.Requests, w.cancelled = append(w.Requests[:i], w.Requests[i+1:]...), append(w.cancelled, request.ID)
			return
		}
	}
}

// Close saves the customer's refusals as a turn ends, before it opens any request.
func (w *Waiting) Close(c *inbox.Change) {
	for _, approval := range w.cancelled {
		move(c, approval, Denied, agents.Customer, "")
	}
	if len(w.Requests) == 0 {
		c.HasRequests = false
	}
}

// Use uses an approval up, in the commit that announces its call.
type Use struct {
	ID    id.Approval
	found Approval
}

// Read is the Need that Apply has.
func (u *Use) Read(c *inbox.Change) { read(u.ID, &u.found)(c) }

// Apply reports whether the approval could still be used.
func (u *Use) Apply(c *inbox.Change) bool {
	switch a := u.found; {
	case a.State == Approved:
		move(c, u.ID, Used, "", "")
	case a.State == Pending && a.Approver == agents.Customer:
		move(c, u.ID, Used, agents.Customer, "")
	default:
		return false
	}
	return true
}
