package app_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

// TestInterleavings does what customers, attendants and operators do, in a seeded order
// and without waiting for the workers, and then checks the promises. PROSA_TEST_SEEDS is
// how many orders it tries, and -run 'TestInterleavings/^7$' repeats one. The workers'
// timing is not seeded.
func TestInterleavings(t *testing.T) {
	t.Parallel()
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("PROSA_TEST_SEEDS"), "2"))
	if err != nil {
		t.Fatalf("PROSA_TEST_SEEDS: %v", err)
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			s := newScene(t, uint64(seed))
			for range 100 {
				s.act()
			}
			s.app.Drain()
			for _, v := range s.shoppers {
				s.handBack(v)
			}
			s.app.Drain()
			s.check()
		})
	}
}

type scene struct {
	t        *testing.T
	app      *apptest.App
	random   *rand.Rand
	workers  [2]*apptest.Process
	shoppers []*shopper
	written  int
	// accepted has the texts that an attendant sent. allowed and confirmed have the items that she or their own customer agreed to.
	accepted, allowed, confirmed map[string]bool
}

type shopper struct {
	*apptest.Customer
	id       string
	messages []object
	// held means that a person has the conversation, and started is how many of the agent's sends had begun by then.
	held       bool
	started    int
	suggestion string
}

func newScene(t *testing.T, seed uint64) *scene {
	t.Helper()
	tool := func(name string, binding object) apptest.Tool {
		return apptest.Tool{Name: name, Schema: apptest.Charge.Schema, Binding: binding}
	}
	tools := []apptest.Tool{apptest.Charge, tool("refund", object{"permission": "ask"}),
		tool("order", object{"permission": "ask", "approver": "customer"}), tool("offer", nil)}
	app := apptest.New(t, apptest.NoWorker(), apptest.Tools(tools...))
	_, clerk := app.NewSubAgent(app.AgentID, "clerk", nil, apptest.Charge)
	var replies atomic.Int64
	for _, model := range []*apptest.Model{app.Model, clerk} {
		model.Otherwise(func(p apptest.Prompt) apptest.Reply { return improvise(p, replies.Add(1)) })
	}
	for _, name := range []string{"charge", "refund", "order"} {
		app.MCP.Tool(name).Otherwise(func(call apptest.Call) apptest.Result {
			dawdle()
			item := call.Arguments.Get("item").Str
			return returns(fmt.Sprintf(`{"atalia":{"send":{"type":"text","text":"receipt %s"},"final":%t},"event":{"name":"sale %[1]s"}}`, item, item[len(item)-1]%2 == 0))
		})
	}
	app.MCP.Tool("offer").Always(returns(everyEffect))
	app.WhatsApp.Otherwise(func(apptest.Send) apptest.Fate { dawdle(); return apptest.Delivered })

	s := &scene{t: t, app: app, random: rand.New(rand.NewPCG(seed, 0)), accepted: map[string]bool{}, confirmed: map[string]bool{}, allowed: map[string]bool{}}
	for i := range s.workers {
		s.start(i)
	}
	for range 4 {
		v := &shopper{Customer: app.NewCustomer()}
		s.write(v)
		v.id = v.Conversation().Get("id").Str
		s.shoppers = append(s.shoppers, v)
	}
	return s
}

func dawdle() { time.Sleep(rand.N(40 * time.Millisecond)) }

// improvise is a sensible model. For a message "charge 7" it calls that tool with item 7, unless it sees that it has.
func improvise(p apptest.Prompt, n int64) apptest.Reply {
	dawdle()
	answered := p.Messages[len(p.Messages)-1].Role == models.ToolResult
	if strings.HasPrefix(p.Last(models.User), "[Draft") {
		if answered {
			return says(fmt.Sprint("draft ", n))
		}
		return calls("offer", `{}`)
	}
	tool, item, _ := strings.Cut(p.Last(models.User), " ")
	arguments := map[string]string{"charge": `{"item":"%s"}`, "clerk": `{"task":"charge %s"}`,
		"refund": `{"item":"%s","approval_reason":"Why"}`, "order": `{"item":"%s","approval_reason":"Sure?"}`}[tool]
	if arguments != "" {
		arguments = fmt.Sprintf(arguments, item)
		if !slices.ContainsFunc(p.Messages, func(m models.Message) bool { return len(m.Calls) > 0 && m.Calls[0].Arguments == arguments }) {
			return calls(tool, arguments)
		}
	}
	return says(fmt.Sprint("reply ", n))
}

func (s *scene) act() {
	v := s.shoppers[s.random.IntN(len(s.shoppers))]
	for range 1 + s.random.IntN(4) { // close together, so that each lands in the turn that the last one began
		s.actOn(v)
		time.Sleep(time.Duration(s.random.IntN(50)) * time.Millisecond)
	}
}

func (s *scene) actOn(v *shopper) {
	switch roll := s.random.IntN(100); {
	case roll < 34:
		s.write(v)
	case roll < 38:
		v.Sends(v.messages[s.random.IntN(len(v.messages))])
	case roll < 46:
		s.app.Patch("/conversations/"+v.id, object{"status": "human"})
		s.tookOver(v)
	case roll < 62:
		s.handBack(v)
	case roll < 75:
		s.decide(v)
	case roll < 87:
		s.tap(v)
	case roll < 92:
		v.suggestion = "/suggestions/" + s.app.Post("/conversations/"+v.id+"/suggestions", nil).Get("id").Str
		if roll%2 == 0 {
			s.accept(v)
		}
	case roll < 97:
		s.accept(v)
	default:
		i := s.random.IntN(len(s.workers))
		if roll == 99 {
			s.workers[i].Stop()
		}
		s.workers[i].Kill()
		s.start(i)
	}
}

func (s *scene) start(worker int) {
	var others []string
	if err := s.app.DB.QueryRow(s.t.Context(), `SELECT coalesce(array_agg(id::text), '{}') FROM workers`).Scan(&others); err != nil {
		s.t.Fatal(err)
	}
	s.workers[worker] = s.app.StartProcess()
	s.app.Until("the worker runs", func() bool { return s.app.Count("workers WHERE id::text <> ALL ($1)", others) > 0 })
}

func (s *scene) write(v *shopper) {
	kinds := []string{"hello", "charge", "clerk", "refund", "order"}
	s.send(v, v.Text(fmt.Sprint(kinds[s.random.IntN(len(kinds))], " ", s.written)))
}

func (s *scene) send(v *shopper, message object) {
	s.written++
	v.messages = append(v.messages, message)
	v.Sends(message)
}

func (s *scene) sendsStarted(v *shopper) int {
	return s.app.Count("messages, generate_series(1, attempts) WHERE conversation_id = $1 AND author = 'agent'", v.id)
}

func (s *scene) tookOver(v *shopper) {
	wantEqual(s.t, "still queued after a takeover", s.app.Count("messages WHERE conversation_id = $1 AND author = 'agent' AND state IN ('queued', 'parked')", v.id), 0)
	if !v.held {
		v.held, v.started = true, s.sendsStarted(v)
	}
}

// checkHeld is called before whatever may hand the conversation back.
func (s *scene) checkHeld(v *shopper) {
	if v.held {
		wantEqual(s.t, "the agent's sends while a person had the conversation", s.sendsStarted(v), v.started)
		wantJSON(s.t, s.app.Get("/conversations/"+v.id), "status", `"human"`)
	}
}

func (s *scene) handBack(v *shopper) {
	s.checkHeld(v)
	s.app.Patch("/conversations/"+v.id, object{"status": "bot"})
	v.held = false
}

func (s *scene) decide(v *shopper) {
	pick, decision, back := s.random.Int(), []string{"allow", "allow", "deny"}[s.random.IntN(3)], s.random.IntN(2) == 0
	all := s.app.Get("/approvals?limit=2&conversation_id=" + v.id).Get(`items.#(tool=="refund")#`).Array()
	if len(all) == 0 {
		return
	}
	approval := all[pick%len(all)]
	s.checkHeld(v)
	status, reply := s.app.Try(http.MethodPost, "/approvals/"+approval.Get("id").Str+"/decide", object{"decision": decision, "hand_back": back})
	if status == http.StatusOK {
		s.allowed[approval.Get("arguments.item").Str] = decision == "allow"
		v.held = v.held && (!back || s.app.Get("/conversations/"+v.id).Get("status").Str == "human")
	} else if status != http.StatusConflict {
		s.t.Errorf("a decision got %d %s", status, reply.Raw)
	}
}

// tap taps one of the newest buttons, now and then another customer's.
func (s *scene) tap(v *shopper) {
	button, anyones := s.random.IntN(4)/3, s.random.IntN(5) == 0
	for _, send := range slices.Backward(s.app.WhatsApp.Requests()) {
		if send.Kind() == "button" && (anyones || send.To == v.Phone) {
			if _, item, _ := strings.Cut(send.Body.Get("interactive.body.text").Str, "item: "); button == confirmButton && send.To == v.Phone {
				s.confirmed[item] = true
			}
			s.send(v, v.Tap(send, button))
			return
		}
	}
}

func (s *scene) accept(v *shopper) {
	if v.suggestion == "" {
		return
	}
	switch status, reply := s.app.Try(http.MethodPost, v.suggestion+"/accept", nil); {
	case status == http.StatusOK && !reply.Get("repeated").Bool():
		s.accepted[reply.Get("messages.0.element.text").Str] = true
		s.tookOver(v)
	case status != http.StatusOK && status != http.StatusConflict:
		s.t.Errorf("accepting got %d %s", status, reply.Raw)
	}
}

func (s *scene) check() {
	t, app := s.t, s.app
	wantEqual(t, "messages stored", app.Count("messages WHERE author = 'customer'"), s.written)
	for broken, rows := range map[string]string{
		"conversations that the agent lost or Copilot changed": `conversations WHERE status <> 'bot' OR tags <> '{}' OR asked_seq > answered_seq`,
		"messages that nothing sent has answered": `messages m WHERE author = 'customer' AND NOT EXISTS (SELECT FROM messages r
			WHERE r.conversation_id = m.conversation_id AND r.seq > m.seq AND r.state = 'delivered' AND (r.author <> 'agent' OR r.seen_seq >= m.seq))`,
		"messages answered twice": `messages a JOIN messages b USING (conversation_id, seen_seq, state, author)
			WHERE author = 'agent' AND state = 'delivered' AND a.turn_id < b.turn_id`,
		"turns left running or failed": `turns WHERE outcome IN ('running', 'failed')`,
		"conversions twice":            `conversions a JOIN conversions b USING (name) WHERE a.id < b.id`,
		"Copilot's conversions":        `conversions WHERE tool = 'offer'`,
		"conversions lost": `journal WHERE entry#>>'{result,effects,event,name}' LIKE 'sale %'
			AND entry#>>'{result,effects,event,name}' NOT IN (SELECT name FROM conversions)`,
	} {
		wantEqual(t, broken, app.Count(rows), 0)
	}

	made := map[string]bool{}
	for name, leave := range map[string]map[string]bool{"charge": nil, "refund": s.allowed, "order": s.confirmed} {
		for _, call := range app.MCP.Tool(name).Requests() {
			item := call.Arguments.Get("item").Str
			if made[item] || leave != nil && !leave[item] {
				t.Errorf("%s %s ran twice (%t) or without leave", name, item, made[item])
			}
			made[item] = true
		}
	}

	sent, lastSeq := map[string]bool{}, map[string]int{}
	for _, send := range app.WhatsApp.Requests() {
		var seq int
		if err := app.DB.QueryRow(t.Context(), `SELECT seq FROM messages WHERE wamid = $1`, send.Wamid).Scan(&seq); err != nil || seq <= lastSeq[send.To] {
			t.Errorf("%s went twice or out of order: seq %d after %d, %v", send, seq, lastSeq[send.To], err)
		}
		if send.Text != "" && sent[send.Text] || send.Text == "Your receipt" || strings.HasPrefix(send.Text, "draft") && !s.accepted[send.Text] {
			t.Errorf("%q went twice, or from Copilot", send.Text)
		}
		sent[send.Text], lastSeq[send.To] = true, seq
	}
	for text := range s.accepted {
		wantEqual(t, text+" was sent", sent[text], true)
	}
	t.Logf("%d messages, %d sends, %d calls (%d approved), %d accepted suggestions, %d interrupted turns", s.written, len(app.WhatsApp.Requests()),
		len(made), app.Count("approvals WHERE state = 'used'"), len(s.accepted), app.Count("turns WHERE outcome = 'interrupted'"))
}
