// Package rules stands in for a language model in the demo. It speaks the Chat
// Completions wire format, and picks by keywords among the sample shop's tools
// and those of the knowledge base, the catalog and the agenda.
package rules

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// Model is the name under which the stand-in answers.
const Model = "rule-based-stand-in"

const maxRequestBytes = 8 << 20

// Handler serves /chat/completions and /models.
func Handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /chat/completions", complete)
	mux.HandleFunc("GET /models", func(w http.ResponseWriter, _ *http.Request) {
		reply(w, openai.ModelsList{Models: []openai.Model{{ID: Model, Object: "model"}}})
	})
	return mux
}

func reply(w http.ResponseWriter, body any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(body) // fails only if the caller has gone
}

func complete(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Messages []openai.ChatCompletionMessage
		Tools    []struct{ Function struct{ Name string } }
	}
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&request); err != nil {
		http.Error(w, "not a Chat Completions request: "+err.Error(), http.StatusBadRequest)
		return
	}
	s := read(request.Messages)
	for _, tool := range request.Tools {
		s.tools = append(s.tools, tool.Function.Name)
	}
	choice := openai.ChatCompletionChoice{FinishReason: openai.FinishReasonStop}
	choice.Message.Role = openai.ChatMessageRoleAssistant
	if next := decide(s); next.tool == "" {
		choice.Message.Content = next.text
	} else {
		arguments, _ := json.Marshal(next.arguments) // strings always encode
		choice.FinishReason = openai.FinishReasonToolCalls
		choice.Message.ToolCalls = []openai.ToolCall{{
			ID: "call_" + rand.Text(), Type: openai.ToolTypeFunction,
			Function: openai.FunctionCall{Name: next.tool, Arguments: string(arguments)},
		}}
	}
	reply(w, openai.ChatCompletionResponse{
		ID: "chatcmpl-" + rand.Text(), Object: "chat.completion", Created: time.Now().Unix(), Model: Model,
		Choices: []openai.ChatCompletionChoice{choice},
	})
}

// situation is all that the rules look at.
type situation struct {
	// said is the customer's last message, and result a tool's answer since then.
	said, result string
	// heard is all that the customer has said.
	heard string
	// called is the call that result answers.
	called move
	tools  []string
	today  time.Time
}

// clockNote finds the date in what Prosa tells every model, which is in the tenant's zone.
var clockNote = regexp.MustCompile(`Now: \w+, (\d{4}-\d\d-\d\d)`)

func read(messages []openai.ChatCompletionMessage) situation {
	s := situation{today: time.Now()}
	for _, m := range messages {
		switch m.Role {
		case openai.ChatMessageRoleUser:
			// Copilot's task follows the conversation, and is not the customer asking for an attendant.
			said, _, _ := strings.Cut(m.Content, "[Draft the attendant's")
			s.said, s.result = cmp.Or(strings.TrimSpace(said), s.said), ""
			s.heard += said + "\n"
		case openai.ChatMessageRoleAssistant:
			for _, made := range m.ToolCalls {
				s.called = call(made.Function.Name)
				gjson.Parse(made.Function.Arguments).ForEach(func(name, value gjson.Result) bool {
					s.called.arguments[name.String()] = value.String()
					return true
				})
			}
		case openai.ChatMessageRoleTool:
			s.result = m.Content
		case openai.ChatMessageRoleSystem:
			if match := clockNote.FindStringSubmatch(m.Content); match != nil {
				s.today, _ = time.Parse(time.DateOnly, match[1])
			}
		}
	}
	return s
}
