package models

import (
	"context"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"strings"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

type chatReply struct {
	Choices []struct {
		Message      chatAnswer `json:"message"`
		FinishReason string     `json:"finish_reason"`
	} `json:"choices"`
	Usage openai.Usage `json:"usage"`
}

type chatAnswer struct {
	// Content is a string or a list of parts.
	Content   json.RawMessage `json:"content"`
	Refusal   string          `json:"refusal"`
	ToolCalls []struct {
		ID       string `json:"id"`
		Function struct {
			Name string `json:"name"`
			// Arguments is a string of JSON, or from some providers the JSON itself.
			Arguments json.RawMessage `json:"arguments"`
		} `json:"function"`
		ExtraContent json.RawMessage `json:"extra_content"`
	} `json:"tool_calls"`
	reasoning
}

// askChat makes one attempt on Chat Completions. Usage is set beside a fault too.
func (p *prompt) askChat(ctx context.Context, x *exchange) (Response, *fault) {
	var reply chatReply
	body, err := p.chatBody()
	if err == nil {
		err = x.post(ctx, "/chat/completions", body)
	}
	if err == nil {
		err = jsonv2.Unmarshal(x.reply, &reply, lenient)
	}
	step := Response{Usage: chatUsage(reply.Usage)}
	if err != nil || len(reply.Choices) == 0 {
		return step, x.fault(err)
	}
	message := &reply.Choices[0].Message
	switch reason := reply.Choices[0].FinishReason; {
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

	step.Text = chatText(gjson.ParseBytes(message.Content))
	for _, call := range message.ToolCalls {
		arguments := strings.ToValidUTF8(gjson.ParseBytes(call.Function.Arguments).String(), "\uFFFD")
		step.Calls = append(step.Calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: arguments})
	}
	p.settle(step.Calls)
	step.Replay = p.keepChatReplay(message, step.Calls)
	return step, nil
}

// chatText leaves out the thinking that open models write before their answer,
// which a customer must not read.
func chatText(content gjson.Result) string {
	text := content.Str
	if content.IsArray() {
		var joined strings.Builder
		for _, part := range content.Array() {
			if part.Get("type").Str == string(openai.ChatMessagePartTypeText) {
				joined.WriteString(part.Get("text").Str)
			}
		}
		text = joined.String()
	}
	if text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")); strings.HasPrefix(text, "<think>") {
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
