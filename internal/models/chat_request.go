package models

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

var lenient = jsonv2.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// chatRequest has the fields that providers other than OpenAI need, which go-openai's lacks.
type chatRequest struct {
	Model               string          `json:"model"`
	Temperature         *float64        `json:"temperature,omitzero"`
	ReasoningEffort     string          `json:"reasoning_effort,omitzero"`
	Thinking            json.RawMessage `json:"thinking,omitzero"`
	MaxTokens           int             `json:"max_tokens,omitzero"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitzero"`
	Store               *bool           `json:"store,omitzero"`
	CacheKey            string          `json:"prompt_cache_key,omitzero"`
	ToolChoice          any             `json:"tool_choice,omitzero"`
	Messages            []chatMessage   `json:"messages"`
}

type chatMessage struct {
	Role Role `json:"role"`
	// Content is text or []chatPart.
	Content    any        `json:"content,omitzero"`
	ToolCallID string     `json:"tool_call_id,omitzero"`
	ToolCalls  []chatCall `json:"tool_calls,omitzero"`
	reasoning
}

type chatCall struct {
	ID           string              `json:"id"`
	Type         openai.ToolType     `json:"type"`
	Function     openai.FunctionCall `json:"function"`
	ExtraContent json.RawMessage     `json:"extra_content,omitzero"`
}

type chatPart struct {
	Type     openai.ChatMessagePartType  `json:"type"`
	Text     string                      `json:"text,omitzero"`
	ImageURL *openai.ChatMessageImageURL `json:"image_url,omitzero"`
	File     *chatFile                   `json:"file,omitzero"`
}

type chatFile struct {
	Name string `json:"filename"`
	Data string `json:"file_data"`
}

// chatBody writes the request, unless go-openai knows that the model would refuse it.
func (p *prompt) chatBody() ([]byte, error) {
	req := chatRequest{Model: p.Model, Temperature: p.Temperature, ReasoningEffort: p.ReasoningEffort, CacheKey: p.CacheKey, ToolChoice: p.toolChoice()}
	if p.quirks.has(maxTokens) != p.quirks.has(otherLimit) {
		req.MaxTokens = p.MaxOutputTokens
	} else {
		req.MaxCompletionTokens = p.MaxOutputTokens
	}
	if !p.quirks.has(noStore) {
		req.Store = new(false)
	}
	if p.provider.Dialect == DeepSeek && p.ReasoningEffort == "none" {
		req.ReasoningEffort, req.Thinking = "", json.RawMessage(`{"type":"disabled"}`)
	}
	outline := openai.ChatCompletionRequest{Model: req.Model, MaxTokens: req.MaxTokens, ReasoningEffort: req.ReasoningEffort, //nolint:staticcheck // the only name that some providers know
		Tools: make([]openai.Tool, min(len(p.tools), 1))}
	if err := openai.NewReasoningValidator().Validate(outline); err != nil {
		return nil, err
	}

	size := 256
	req.Messages = make([]chatMessage, 0, len(p.Messages))
	for i := range p.Messages {
		if m := &p.Messages[i]; !m.silent() {
			req.Messages = append(req.Messages, p.chatMessage(m))
			size += 64 + len(m.Text) + len(m.Text)/8 + 192*len(m.Calls)
		}
	}
	for _, tool := range p.tools {
		size += 128 + len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	body := bytes.NewBuffer(make([]byte, 0, size))
	if err := jsonv2.MarshalWrite(body, &req, lenient); err != nil || len(p.tools) == 0 {
		return body.Bytes(), err
	}
	return append(p.appendTools(body.Bytes()[:body.Len()-1]), '}'), nil
}

// appendTools writes past the encoder, which would parse each schema in every
// request. They are most of a request that has many.
func (p *prompt) appendTools(b []byte) []byte {
	b = append(b, `,"tools":[`...)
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

func (p *prompt) chatMessage(m *Message) chatMessage {
	out := chatMessage{Role: m.Role, Content: &m.Text}
	if blank(m.Text) {
		out.Content = m.content()
	}
	switch {
	case m.Role == ToolResult:
		out.ToolCallID = p.callID(m.CallID)
	case m.Role == Assistant:
		if blank(m.Text) {
			out.Content = nil
		}
		for _, call := range m.Calls {
			out.ToolCalls = append(out.ToolCalls, chatCall{
				ID: p.callID(call.ID), Type: openai.ToolTypeFunction,
				Function: openai.FunctionCall{Name: call.Name, Arguments: call.arguments()},
			})
		}
		p.restoreChatReplay(*m, &out)
	case m.Role == User && len(m.Files) > 0:
		parts := p.parts(*m)
		if text, plain := plainText(parts); plain {
			out.Content = text
		} else {
			out.Content = p.chatParts(parts)
		}
	}
	return out
}

func (p *prompt) chatParts(parts []part) []chatPart {
	out := make([]chatPart, len(parts))
	for i, part := range parts {
		switch {
		case part.text != "":
			out[i] = chatPart{Type: openai.ChatMessagePartTypeText, Text: part.text}
		case part.image != "" || p.provider.Dialect == Gemini: // Gemini takes a PDF as it takes an image
			out[i] = chatPart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: part.image + part.pdf}}
		default:
			out[i] = chatPart{Type: "file", File: &chatFile{part.name, part.pdf}}
		}
	}
	return out
}
