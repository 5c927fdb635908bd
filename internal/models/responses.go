package models

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// minOutputTokens is the lowest limit that Responses takes.
const minOutputTokens = 16

// askResponses makes one attempt on Responses. Usage is set beside a fault too.
func (p *prompt) askResponses(ctx context.Context, x *exchange) (Response, *fault) {
	reply, err := x.api().CreateResponse(ctx, p.responsesRequest())
	step := Response{Usage: responsesUsage(reply.Usage)}
	if err != nil || reply.Error != nil {
		return step, x.fault(err)
	}
	out := readOutput(reply.Output)
	switch incomplete := reply.Status == openai.ResponseStatusIncomplete; {
	case out.refusal != "":
		return step, declined(out.refusal)
	case incomplete && reply.IncompleteDetails != nil && reply.IncompleteDetails.Reason == "content_filter":
		return step, filtered()
	case incomplete:
		return step, truncated()
	case reply.Status != "" && reply.Status != openai.ResponseStatusCompleted:
		return step, passing("the model's response ended as "+string(reply.Status), 2)
	case reply.Output == nil:
		return step, x.fault(nil)
	}
	step.Text, step.Calls = out.text, out.calls
	p.settle(step.Calls)
	if out.stateful && !out.needsStore {
		step.Replay = p.newReplay(reply.Output)
	}
	return step, nil
}

func (p *prompt) responsesRequest() openai.CreateResponseRequest {
	req := openai.CreateResponseRequest{
		Model:          p.Model,
		Input:          p.responsesInput(),
		Tools:          make([]openai.ResponseTool, len(p.tools)),
		ToolChoice:     p.toolChoice(),
		PromptCacheKey: p.CacheKey,
		Store:          new(false),
	}
	for i, tool := range p.tools {
		req.Tools[i] = openai.NewResponseFunctionTool(p.function(tool))
		req.Tools[i].Parameters["strict"] = tool.strict // left out, it means "strict if possible"
	}
	if !p.quirks.has(noInclude) {
		req.Include = []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent}
	}
	if p.MaxOutputTokens > 0 {
		req.MaxOutputTokens = max(p.MaxOutputTokens, minOutputTokens)
	}
	if p.Temperature != nil {
		req.Temperature = new(float32(*p.Temperature))
	}
	if p.ReasoningEffort != "" {
		req.Reasoning = &openai.ResponseReasoning{Effort: p.ReasoningEffort}
	}
	return req
}

type functionCall struct {
	Type      string `json:"type"`
	CallID    string `json:"call_id"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
}

func (p *prompt) responsesInput() []any {
	input := make([]any, 0, len(p.Messages))
	for i, m := range p.Messages {
		switch {
		case m.silent():
		case m.Role == ToolResult:
			input = append(input, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: p.callID(m.CallID), Output: m.content()})
		case m.Role == Assistant:
			input = append(input, p.assistantItems(m)...)
		case m.Role == System:
			input = append(input, p.systemItem(m, i == 0))
		default:
			input = append(input, openai.ResponseInputMessage{Role: string(m.Role), Content: p.userContent(m)})
		}
	}
	return input
}

// systemItem marks the end of the instructions, so that conversations share their cache entry.
func (p *prompt) systemItem(m Message, first bool) openai.ResponseInputMessage {
	item := openai.ResponseInputMessage{Role: openai.ChatMessageRoleSystem, Content: m.Text}
	if p.provider.Dialect == OpenAI || p.provider.Dialect == Azure {
		item.Role = openai.ChatMessageRoleDeveloper
	}
	if first && !p.quirks.has(noCacheBreakpoint) && cachesByBreakpoint(p.Model) {
		item.Content = []openai.ResponseInputText{{
			Type: "input_text", Text: m.Text, PromptCacheBreakpoint: &openai.ResponsePromptCacheBreakpoint{Mode: "explicit"},
		}}
	}
	return item
}

// cachesByBreakpoint reports whether a model is gpt-5.6 or later.
func cachesByBreakpoint(model string) bool {
	number, _, _ := strings.Cut(strings.TrimPrefix(model, "gpt-"), "-")
	version, err := strconv.ParseFloat(number, 64)
	return err == nil && version >= 5.6
}

func (p *prompt) userContent(m Message) any {
	if len(m.Files) == 0 {
		return m.content()
	}
	parts := p.parts(m)
	if text, plain := plainText(parts); plain {
		return text
	}
	content := make([]any, len(parts))
	for i, part := range parts {
		switch {
		case part.text != "":
			content[i] = openai.ResponseInputText{Type: "input_text", Text: part.text}
		case part.image != "":
			content[i] = openai.ResponseInputImage{Type: "input_image", ImageURL: part.image, Detail: "auto"}
		default:
			content[i] = openai.ResponseInputFile{Type: "input_file", Filename: part.name, FileData: part.pdf}
		}
	}
	return content
}

// assistantItems gives the model's own output back whole, as long as the
// message still says the same. Otherwise the model would see text that was
// never sent, or a call that no result answers.
func (p *prompt) assistantItems(m Message) []any {
	var kept []any
	if data := p.replay(m); data != nil && json.Unmarshal(data, &kept) == nil {
		out := readOutput(kept)
		if out.text == m.Text && slices.EqualFunc(out.calls, m.Calls, func(a, b Call) bool { return a.ID == p.callID(b.ID) }) {
			return kept
		}
	}
	var items []any
	if !blank(m.Text) {
		items = append(items, openai.ResponseInputMessage{Role: openai.ChatMessageRoleAssistant, Content: m.Text})
	}
	for _, call := range m.Calls {
		items = append(items, functionCall{"function_call", p.callID(call.ID), call.Name, call.arguments()})
	}
	return items
}
