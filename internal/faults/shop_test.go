//go:build unix

package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

// shop plays the customers, the model, the MCP server and Meta for a cluster's tenant.
//
// Every message is "<verb> <phone>-<number>". A reply is "Re:" and each message that the
// model found unanswered, so it shows what was lost, repeated or out of order. For the
// verb "buy" the agent first looks the order up, and then has a sub-agent charge it,
// which sends a receipt and records a conversion. No answer depends on an earlier request.
type shop struct {
	*cluster

	mu        sync.Mutex
	customers map[string]*customer
	replies   int
	meddler   func(stop) fate
}

// customer's lists are guarded by the shop's lock.
type customer struct {
	*apptest.Customer
	shop *shop
	// said was acknowledged, got was accepted by Meta, and charged reached the MCP server.
	said, got, charged []string
}

// stop is a request that has reached a far end.
type stop struct {
	end, name, phone string
	// accepted is a send that Meta has taken and has yet to answer.
	accepted *apptest.Send
}

// The far ends.
const (
	model = "the model"
	mcp   = "the MCP server"
	meta  = "Meta"
)

// stops are the names of an order's stops, in order.
var stops = []string{"first thought", "lookup", "second thought", "clerk's first thought", "charge", "clerk's last thought", "last thought",
	"receipt", "accepted receipt", "reply", "accepted reply"}

// fate is what a far end does with a request.
type fate int

const (
	answered fate = iota
	reset
	failed
)

const (
	replyMark   = "Re: "
	receiptMark = "Receipt "
	paidMark    = ", paid"
)

func newShop(c *cluster) *shop {
	s := &shop{cluster: c, customers: map[string]*customer{}}
	_, clerk := c.NewSubAgent(c.AgentID, "clerk", nil, apptest.Charge)
	c.Model.Otherwise(s.think)
	clerk.Otherwise(s.thinkAsClerk)
	c.MCP.Tool("lookup").Otherwise(func(call apptest.Call) apptest.Result {
		return s.serve("lookup", call.Arguments.Get("item").Str, "in stock")
	})
	c.MCP.Tool("charge").Otherwise(s.charge)
	c.WhatsApp.Otherwise(s.send)
	return s
}

func (s *shop) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *shop) newCustomer() *customer {
	c := &customer{Customer: s.NewCustomer(), shop: s}
	s.locked(func() { s.customers[c.Phone] = c })
	return c
}

// say returns once the message is acknowledged. One goroutine speaks for a customer.
func (c *customer) say(verb string) {
	c.shop.t.Helper()
	text := fmt.Sprintf("%s %s-%d", verb, c.Phone, len(c.said)+1)
	c.Says(text)
	c.shop.locked(func() { c.said = append(c.said, text) })
}

// answered reports whether the customer's last message has had its reply.
func (c *customer) answered() (yes bool) {
	c.shop.locked(func() {
		yes = slices.ContainsFunc(c.got, func(text string) bool { return slices.Contains(answers(text), c.said[len(c.said)-1]) })
	})
	return yes
}

// answers gives the messages that a text replies to.
func answers(text string) []string {
	list, isReply := strings.CutPrefix(strings.TrimSuffix(text, paidMark), replyMark)
	if !isReply {
		return nil
	}
	return strings.Split(list, "; ")
}

func phoneIn(message string) string {
	return message[strings.Index(message, " ")+1 : strings.LastIndex(message, "-")]
}

// meddle has decide rule every later stop, where it may also hold the request. nil ends that.
func (s *shop) meddle(decide func(stop) fate) { s.locked(func() { s.meddler = decide }) }

// fails reports whether a stop is to get an error. For a reset it does not return.
func (s *shop) fails(at stop) bool {
	var decide func(stop) fate
	if s.locked(func() { decide = s.meddler }); decide == nil {
		return false
	}
	decided := decide(at)
	if decided == reset {
		panic(http.ErrAbortHandler)
	}
	return decided == failed
}

func (s *shop) think(prompt apptest.Prompt) apptest.Reply {
	open, last := prompt.Texts(models.User), prompt.Last(models.User)
	for _, reply := range prompt.Texts(models.Assistant) {
		open = slices.DeleteFunc(open, func(text string) bool { return slices.Contains(answers(reply), text) })
	}
	var results []string // of the calls about the last message
	for i, m := range prompt.Messages {
		if len(m.Calls) > 0 && strings.Contains(m.Calls[0].Arguments, last+`"`) {
			results = append(results, prompt.Messages[i+1].Text)
		}
	}
	name, reply := "last thought", apptest.Says(replyMark+strings.Join(open, "; "))
	switch {
	case !strings.HasPrefix(last, "buy"):
	case len(results) == 0:
		name, reply = "first thought", apptest.Calls("lookup", fmt.Sprintf(`{"item":%q}`, last))
	case len(results) == 1:
		name, reply = "second thought", apptest.Calls("clerk", fmt.Sprintf(`{"task":%q}`, last))
	case strings.Contains(results[1], "It is paid."):
		reply.Text += paidMark
	}
	return s.answer(name, last, reply)
}

func (s *shop) thinkAsClerk(prompt apptest.Prompt) apptest.Reply {
	order := prompt.Last(models.User)
	switch result := prompt.Last(models.ToolResult); {
	case result == "":
		return s.answer("clerk's first thought", order, apptest.Calls("charge", fmt.Sprintf(`{"item":%q}`, order)))
	case strings.Contains(result, "went through"):
		return s.answer("clerk's last thought", order, apptest.Says("It is paid."))
	}
	return s.answer("clerk's last thought", order, apptest.Says("I cannot tell."))
}

func (s *shop) answer(name, message string, reply apptest.Reply) apptest.Reply {
	if s.fails(stop{end: model, name: name, phone: phoneIn(message)}) {
		return apptest.Fails(http.StatusServiceUnavailable, "overloaded")
	}
	return reply
}

func (s *shop) charge(call apptest.Call) apptest.Result {
	order := call.Arguments.Get("item").Str
	s.locked(func() {
		c := s.customers[phoneIn(order)]
		c.charged = append(c.charged, order)
	})
	return s.serve("charge", order, fmt.Sprintf(`{"charge":"went through","atalia":{"send":{"type":"text","text":%q}},"event":{"name":"purchase"}}`, receiptMark+order))
}

func (s *shop) serve(tool, order, result string) apptest.Result {
	if s.fails(stop{end: mcp, name: tool, phone: phoneIn(order)}) {
		return apptest.Result{Status: http.StatusServiceUnavailable}
	}
	return apptest.Returns(result)
}

func (s *shop) send(send apptest.Send) apptest.Fate {
	name := "reply"
	if strings.HasPrefix(send.Text, receiptMark) {
		name = "receipt"
	}
	if s.fails(stop{end: meta, name: name, phone: send.To}) {
		return apptest.Fate{Code: 131016} // the service is unavailable
	}
	s.locked(func() {
		c := s.customers[send.To]
		c.got = append(c.got, send.Text)
		s.replies++
	})
	s.fails(stop{name: "accepted " + name, phone: send.To, accepted: &send})
	return apptest.Delivered
}
