package models

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// askChat makes one attempt on Chat Completions. Usage is set beside a fault too.
func (p *prompt) askChat(ctx context.Context, api *openai.Client, x *exchange) (Response, *fault) {
	reply, err := api.CreateChatCompletion(ctx, p.chatRequest(&x.edits))
	if err != nil && x.status == http.StatusOK {
		if repaired, ok := quoteArguments(x.reply); ok {
			reply = openai.ChatCompletionResponse{}
			err = json.Unmarshal(repaired, &reply)
		}
	}
	step := Response{Usage: chatUsage(reply.Usage)}
	if err != nil || len(reply.Choices) == 0 {
		return step, x.fault(err)
	}
	message := reply.Choices[0].Message
	switch reason := string(reply.Choices[0].FinishReason); {
	case message.Refusal != "":
		return step, declined(message.Refusal)
	case reason == "length":
		return step, truncated()
	case strings.HasPrefix(reason, "content_filter") || reason == "refusal": // Gemini adds the filter's name
		return step, filtered()
	case reason == "error" && x.holdsError():
		return step, x.fault(nil)
	case reason == "error" || reason == "insufficient_system_resource" || strings.Contains(reason, "MALFORMED_FUNCTION_CALL"):
		return step, passing("the model stopped before it finished: "+reason, 2)
	}

	step.Text = chatText(message)
	for _, call := range message.ToolCalls {
		step.Calls = append(step.Calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
	}
	p.settle(step.Calls)
	step.Replay = p.keepChatReplay(x.reply, message, step.Calls)
	return step, nil
}

func (p *prompt) chatRequest(edits *edits) openai.ChatCompletionRequest {
	req := openai.ChatCompletionRequest{
		Model:           p.Model,
		Messages:        make([]openai.ChatCompletionMessage, 0, len(p.Messages)),
		ToolChoice:      p.toolChoice(),
		ReasoningEffort: p.ReasoningEffort,
	}
	for _, message := range p.Messages {
		if !message.silent() {
			req.Messages = append(req.Messages, p.chatMessage(message, len(req.Messages), edits))
		}
	}
	if len(p.tools) > 0 {
		req.Tools, edits.tools = placeholderTools, p.chatTools()
	}
	if p.quirks.has(maxTokens) != p.quirks.has(otherLimit) {
		req.MaxTokens = p.MaxOutputTokens //nolint:staticcheck // deprecated by OpenAI, but the only name that some providers know
	} else {
		req.MaxCompletionTokens = p.MaxOutputTokens
	}
	if p.Temperature != nil { // the library's field cannot say zero
		edits.addField("temperature", strconv.FormatFloat(*p.Temperature, 'f', -1, 64))
	}
	if !p.quirks.has(noStore) {
		edits.addField("store", "false")
	}
	if p.CacheKey != "" {
		edits.addField("prompt_cache_key", quote(p.CacheKey))
	}
	if p.provider.Dialect == DeepSeek && p.ReasoningEffort == "none" {
		req.ReasoningEffort = ""
		edits.addField("thinking", `{"type":"disabled"}`)
	}
	return req
}

// chatTools writes the tools past the library, which would parse and copy each
// schema twice in every request. They are most of a request that has many.
func (p *prompt) chatTools() []byte {
	size := 16
	for _, tool := range p.tools {
		size += 128 + len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	b := append(make([]byte, 0, size), `"tools":[`...)
	for _, tool := range p.tools {
		function := p.function(tool)
		b = gjson.AppendJSONString(append(b, `{"type":"function","function":{"name":`...), function.Name)
		if function.Description != "" {
			b = gjson.AppendJSONString(append(b, `,"description":`...), function.Description)
		}
		if function.Strict {
			b = append(b, `,"strict":true`...)
		}
		parameters, _ := function.Parameters.(json.RawMessage)
		b = append(append(append(b, `,"parameters":`...), parameters...), `}},`...)
	}
	return append(b[:len(b)-1], ']')
}

func (p *prompt) chatMessage(m Message, index int, edits *edits) openai.ChatCompletionMessage {
	out := openai.ChatCompletionMessage{Role: string(m.Role), Content: m.content()}
	switch {
	case m.Role == ToolResult:
		out.ToolCallID = p.callID(m.CallID)
	case m.Role == Assistant:
		if blank(m.Text) {
			out.Content = ""
		}
		for _, call := range m.Calls {
			out.ToolCalls = append(out.ToolCalls, openai.ToolCall{
				ID: p.callID(call.ID), Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: call.arguments()},
			})
		}
		out.ReasoningContent = p.restoreChatReplay(m, index, edits)
	case m.Role == User && len(m.Files) > 0:
		parts := p.parts(m)
		var plain bool
		if out.Content, plain = plainText(parts); !plain {
			out.MultiContent = p.chatParts(parts, index, edits)
		}
	}
	return out
}

func (p *prompt) chatParts(parts []part, index int, edits *edits) []openai.ChatMessagePart {
	out := make([]openai.ChatMessagePart, len(parts))
	for i, part := range parts {
		switch {
		case part.text != "":
			out[i] = openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: part.text}
		case part.image != "" || p.provider.Dialect == Gemini: // Gemini takes a PDF as it takes an image
			out[i] = openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: part.image + part.pdf}}
		default:
			out[i].Type = "file"
			edits.setInMessage(index, fmt.Sprintf("content.%d.file", i), `{"filename":`+quote(part.name)+`,"file_data":"`+part.pdf+`"}`)
		}
	}
	return out
}

// chatText leaves out the thinking that open models write before their answer,
// which a customer must not read.
func chatText(message openai.ChatCompletionMessage) string {
	var joined strings.Builder
	for _, part := range message.MultiContent {
		if part.Type == openai.ChatMessagePartTypeText {
			joined.WriteString(part.Text)
		}
	}
	text := strings.TrimSpace(message.Content + joined.String())
	if strings.HasPrefix(text, "<think>") {
		_, text, _ = strings.Cut(text, "</think>")
	}
	return strings.TrimSpace(text)
}

func chatUsage(counted openai.Usage) Usage {
	usage := Usage{Input: counted.PromptTokens, Output: counted.CompletionTokens}
	if details := counted.PromptTokensDetails; details != nil {
		usage.Cached = details.CachedTokens
	}
	if details := counted.CompletionTokensDetails; details != nil {
		usage.Reasoning = details.ReasoningTokens
	}
	// Gemini bills thinking as output, but shows it only in the total.
	if hidden := counted.TotalTokens - usage.Input - usage.Output; hidden > 0 {
		usage.Output += hidden
		usage.Reasoning = max(usage.Reasoning, hidden)
	}
	return usage
}

// quoteArguments repairs a reply whose arguments are JSON values rather than
// strings of JSON, and reports whether there were any.
func quoteArguments(reply []byte) ([]byte, bool) {
	const path = "choices.0.message.tool_calls"
	var calls []string
	found := false
	for _, call := range gjson.GetBytes(reply, path).Array() {
		if arguments := call.Get("function.arguments"); arguments.Type == gjson.JSON {
			call.Raw, _ = sjson.Set(call.Raw, "function.arguments", arguments.Raw) // the path exists
			found = true
		}
		calls = append(calls, call.Raw)
	}
	if !found {
		return nil, false
	}
	repaired, err := sjson.SetRawBytes(reply, path, []byte("["+strings.Join(calls, ",")+"]"))
	return repaired, err == nil
}
