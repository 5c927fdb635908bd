package models

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// prompt is a request as one provider and model will take it, in either wire format.
type prompt struct {
	Request
	provider *Provider
	quirks   quirks
	tools    []offer
	// holds has noImages, noPDFs and noReplay for each of those that the encoded request carries.
	holds quirks
}

type offer struct {
	Tool
	strict bool
}

const maxCacheKey = 64

func (c *Client) prompt(req Request, adjusted adjustments) *prompt {
	p := &prompt{Request: req, provider: &c.provider, quirks: c.habits | adjusted.quirks | adjusted.once}
	p.ReasoningEffort = p.quirks.effort(req.ReasoningEffort)
	if p.quirks.has(noTemperature) {
		p.Temperature = nil
	} else if p.Temperature != nil && c.provider.Dialect == Anthropic {
		p.Temperature = new(min(*p.Temperature, 1))
	}
	if p.quirks.has(noCacheKey) {
		p.CacheKey = ""
	} else if len(p.CacheKey) > maxCacheKey {
		p.CacheKey = digest(p.CacheKey)
	}
	if p.quirks.has(oneSystem) {
		p.Messages = withOneSystem(p.Messages)
	}
	if req.ForbidTools && p.quirks.has(noToolChoice) {
		return p
	}
	p.tools = make([]offer, 0, len(req.Tools))
	for _, tool := range req.Tools {
		if refused, loose := adjusted.refused(tool); !refused.leftOut {
			p.tools = append(p.tools, offer{tool, !loose && !p.quirks.has(noStrict)})
		}
	}
	return p
}

var noParameters = json.RawMessage(`{"type":"object","properties":{},"required":[],"additionalProperties":false}`)

func (p *prompt) function(tool offer) openai.FunctionDefinition {
	parameters := tool.Parameters
	if len(parameters) == 0 {
		parameters = noParameters
	}
	if p.provider.Dialect == Gemini {
		parameters = narrowSchema(parameters)
	}
	return openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Strict: tool.strict, Parameters: parameters}
}

// toolChoice is nil without tools, where it would be refused.
func (p *prompt) toolChoice() any {
	if p.ForbidTools && len(p.tools) > 0 {
		return "none"
	}
	return nil
}

// withOneSystem joins the system messages at the start, which keeps them apart
// from the customer's words. The providers that need this also want the rest to
// begin and end on the user's side.
func withOneSystem(messages []Message) []Message {
	var system []string
	rest := make([]Message, 0, len(messages)+2)
	for _, message := range messages {
		if message.Role == System {
			system = append(system, message.Text)
		} else {
			rest = append(rest, message)
		}
	}
	if len(rest) == 0 || rest[0].Role == Assistant {
		rest = slices.Insert(rest, 0, Message{Role: User, Text: "(The conversation begins.)"})
	}
	if rest[len(rest)-1].Role == Assistant {
		rest = append(rest, Message{Role: User, Text: "(No new message.)"})
	}
	if system == nil {
		return rest
	}
	return slices.Insert(rest, 0, Message{Role: System, Text: strings.Join(system, "\n\n")})
}

// silent reports a message with nothing to send, which several providers refuse.
func (m Message) silent() bool {
	return (m.Role == System || m.Role == Assistant) && len(m.Calls) == 0 && blank(m.Text)
}

// content is never empty, which several providers refuse.
func (m Message) content() string {
	if blank(m.Text) {
		return "(empty)"
	}
	return m.Text
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

// replay gives the message's replay data if it is this provider's and model's.
func (p *prompt) replay(m Message) json.RawMessage {
	if m.Replay == nil || m.Replay.Provider != p.provider.ID || m.Replay.Model != p.Model || p.quirks.has(noReplay) {
		return nil
	}
	p.holds |= noReplay
	return m.Replay.Data
}

func (p *prompt) newReplay(data any) *Replay {
	encoded, _ := json.Marshal(data) // data was decoded from JSON
	return &Replay{Provider: p.provider.ID, Model: p.Model, Data: encoded}
}

// arguments gives a past call's arguments as an object. Providers that parse
// history would refuse a broken call on every later turn.
func (c Call) arguments() string {
	if strings.HasPrefix(strings.TrimSpace(c.Arguments), "{") && json.Valid([]byte(c.Arguments)) {
		return c.Arguments
	}
	return "{}"
}

// callID fits another provider's id to those that limit its length or
// alphabet. The rest get it unchanged, since some keep state in their ids.
func (p *prompt) callID(id string) string {
	switch dialect := p.provider.Dialect; {
	case dialect != OpenAI && dialect != Azure && dialect != Anthropic:
	case len(id) > 40 || strings.ContainsFunc(id, outsideID):
		return "call_" + digest(id)
	}
	return id
}

func outsideID(r rune) bool {
	return r != '_' && r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// settle gives a new id to each call whose own is empty or taken, as Gemini's
// and Ollama's can be, and "{}" to each that has no arguments.
func (p *prompt) settle(calls []Call) {
	if len(calls) == 0 {
		return
	}
	taken := map[string]bool{"": true}
	for _, message := range p.Messages {
		for _, call := range message.Calls {
			taken[call.ID] = true
		}
	}
	for i := range calls {
		if taken[calls[i].ID] {
			calls[i].ID = "call_" + rand.Text()
		}
		taken[calls[i].ID] = true
		if blank(calls[i].Arguments) {
			calls[i].Arguments = "{}"
		}
	}
}
