package apptest

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/models"
)

func readMessage(item gjson.Result) models.Message {
	text := item.Get("content").Str
	for _, part := range item.Get("content.#.text").Array() {
		text += part.Str
	}
	return models.Message{Role: models.Role(strings.Replace(item.Get("role").Str, "developer", "system", 1)), Text: text, CallID: item.Get("tool_call_id").Str}
}

func readCall(id, function gjson.Result) models.Call {
	return models.Call{ID: id.Str, Name: function.Get("name").Str, Arguments: function.Get("arguments").Str}
}

func newCallID() string { return fmt.Sprint("call_", serial.Add(1)) }

func readChat(body gjson.Result) Prompt {
	prompt := Prompt{Tools: body.Get("tools.#.function")}
	for _, item := range body.Get("messages").Array() {
		message := readMessage(item)
		for _, call := range item.Get("tool_calls").Array() {
			message.Calls = append(message.Calls, readCall(call.Get("id"), call.Get("function")))
		}
		prompt.Messages = append(prompt.Messages, message)
	}
	return prompt
}

func writeChat(reply Reply) JSON {
	var calls []JSON
	finish := "stop"
	for _, call := range reply.Calls {
		calls = append(calls, JSON{"id": newCallID(), "type": "function", "function": JSON{"name": call.Name, "arguments": call.Arguments}})
		finish = "tool_calls"
	}
	return JSON{
		"choices": []JSON{{"finish_reason": finish, "message": JSON{"role": "assistant", "content": reply.Text, "refusal": reply.Refusal, "tool_calls": calls}}},
		"usage":   JSON{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens, "prompt_tokens_details": JSON{"cached_tokens": CachedTokens}},
	}
}

func readResponses(body gjson.Result) Prompt {
	var messages []models.Message
	for _, item := range body.Get("input").Array() {
		switch item.Get("type").Str {
		case "function_call":
			if len(messages) == 0 || messages[len(messages)-1].Role != models.Assistant {
				messages = append(messages, models.Message{Role: models.Assistant})
			}
			last := &messages[len(messages)-1]
			last.Calls = append(last.Calls, readCall(item.Get("call_id"), item))
		case "function_call_output":
			messages = append(messages, models.Message{Role: models.ToolResult, CallID: item.Get("call_id").Str, Text: item.Get("output").Str})
		default:
			messages = append(messages, readMessage(item))
		}
	}
	return Prompt{Messages: messages, Tools: body.Get("tools")}
}

func writeResponses(reply Reply) JSON {
	part := JSON{"type": "output_text", "text": reply.Text}
	if reply.Refusal != "" {
		part = JSON{"type": "refusal", "refusal": reply.Refusal}
	}
	output := []JSON{{"type": "message", "role": "assistant", "content": []JSON{part}}}
	for _, call := range reply.Calls {
		output = append(output, JSON{"type": "function_call", "call_id": newCallID(), "name": call.Name, "arguments": call.Arguments})
	}
	return JSON{
		"status": "completed", "output": output,
		"usage": JSON{"input_tokens": InputTokens, "output_tokens": OutputTokens, "input_tokens_details": JSON{"cached_tokens": CachedTokens}},
	}
}
