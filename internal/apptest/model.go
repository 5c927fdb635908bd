package apptest

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/models"
)

// The tokens that every answer of a Model claims.
const (
	InputTokens  = 100
	CachedTokens = 40
	OutputTokens = 10
)

// Model is a provider that speaks Chat Completions and Responses. With nothing
// lined up, it says "Re: " and the customer's last message.
type Model struct {
	Script[Prompt, Reply]
	// URL is its base_url.
	URL string
}

// Prompt is a request to the model, in either wire format.
type Prompt struct {
	Messages []models.Message
	// Tools is an array of {name, description, parameters, strict}.
	Tools  gjson.Result
	Body   gjson.Result
	Header http.Header
}

// Texts gives the messages of one role, the oldest first.
func (p Prompt) Texts(role models.Role) (texts []string) {
	for _, m := range p.Messages {
		if m.Role == role && m.Text != "" {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// Last gives the newest message of one role, if there is any.
func (p Prompt) Last(role models.Role) string {
	texts := append([]string{""}, p.Texts(role)...)
	return texts[len(texts)-1]
}

func (p Prompt) String() string { return fmt.Sprint(p.Texts(models.User)) }

// Reply is the model's answer. The zero value says nothing.
type Reply struct {
	Text, Refusal string
	Calls         []models.Call
	// Raw, unless empty, is the whole body.
	Raw        string
	Status     int
	RetryAfter string
}

// Says answers with text.
func Says(text string) Reply { return Reply{Text: text} }

// Calls answers with a tool call. arguments is JSON.
func Calls(tool, arguments string) Reply { return Reply{}.And(tool, arguments) }

// And adds a call, to be made in parallel.
func (r Reply) And(tool, arguments string) Reply {
	r.Calls = append(r.Calls[:len(r.Calls):len(r.Calls)], models.Call{Name: tool, Arguments: arguments})
	return r
}

// Fails answers with an HTTP error.
func Fails(status int, message string) Reply {
	return Reply{Status: status, Raw: string(encode(JSON{"error": JSON{"message": message}}))}
}

// NewModel starts a provider.
func (a *App) NewModel() *Model {
	m := &Model{t: a.t}
	m.Otherwise(func(p Prompt) Reply { return Says("Re: " + p.Last(models.User)) })
	m.URL = standIn(a.t, m.serve) + "/v1"
	return m
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request, body gjson.Result) {
	read, write := readChat, writeChat
	if strings.HasSuffix(r.URL.Path, "/responses") {
		read, write = readResponses, writeResponses
	}
	prompt := read(body)
	prompt.Body, prompt.Header = body, r.Header
	if problem := unpaired(prompt.Messages); problem != "" {
		m.t.Errorf("a provider would refuse this history: %s", problem)
	}
	reply := m.take(r.Context(), prompt)
	if reply.RetryAfter != "" {
		w.Header().Set("Retry-After", reply.RetryAfter)
	}
	w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
	_, _ = w.Write([]byte(cmp.Or(reply.Raw, string(encode(write(reply))))))
}

// unpaired holds every request to the rule that providers share: each call is
// answered, in order, before anything else is said.
func unpaired(messages []models.Message) (problem string) {
	var open []models.Call
	for _, m := range messages {
		switch {
		case m.Role != models.ToolResult && len(open) > 0:
			return "no result for call " + open[0].ID
		case m.Role != models.ToolResult:
			open = m.Calls
		case len(open) == 0 || open[0].ID != m.CallID:
			return "no call for result " + m.CallID
		default:
			open = open[1:]
		}
	}
	if len(open) > 0 {
		return "no result for call " + open[0].ID
	}
	return ""
}
