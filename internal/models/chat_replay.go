package models

import (
	"bytes"
	"encoding/json"
	"fmt"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// chatReplay is the Replay data of Chat Completions.
type chatReplay struct {
	ReasoningContent string          `json:"reasoning_content,omitempty"` // DeepSeek
	ReasoningDetails json.RawMessage `json:"reasoning_details,omitempty"` // OpenRouter
	ExtraContent     json.RawMessage `json:"extra_content,omitempty"`     // Gemini
	// Calls has the extra_content of each call, by id: Gemini's thought signatures.
	Calls map[string]json.RawMessage `json:"calls,omitempty"`
}

// foreignSignature is the value that Gemini documents for calls that it did not make.
const foreignSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// keepChatReplay goes by what the reply holds, not by dialect, so that it works through gateways.
func (p *prompt) keepChatReplay(reply []byte, message openai.ChatCompletionMessage, calls []Call) *Replay {
	if habits[p.provider.Dialect].has(noReplay) {
		return nil
	}
	kept := chatReplay{ReasoningContent: message.ReasoningContent}
	if bytes.Contains(reply, []byte(`"extra_content"`)) || bytes.Contains(reply, []byte(`"reasoning_details"`)) {
		raw := gjson.GetBytes(reply, "choices.0.message")
		kept.ReasoningDetails, kept.ExtraContent = compound(raw.Get("reasoning_details")), compound(raw.Get("extra_content"))
		kept.Calls = map[string]json.RawMessage{}
		for i, call := range raw.Get("tool_calls").Array() {
			if extra := compound(call.Get("extra_content")); extra != nil && i < len(calls) {
				kept.Calls[calls[i].ID] = extra
			}
		}
	}
	if kept.ReasoningContent == "" && kept.ReasoningDetails == nil && kept.ExtraContent == nil && len(kept.Calls) == 0 {
		return nil
	}
	return p.newReplay(kept)
}

// compound gives an object or array that holds something, or nil.
func compound(value gjson.Result) json.RawMessage {
	if value.Type != gjson.JSON || len(value.Raw) <= len("[]") {
		return nil
	}
	return json.RawMessage(value.Raw)
}

// restoreChatReplay puts back what the provider wants with an assistant
// message, or a stand-in if someone else wrote it. It returns the reasoning_content.
func (p *prompt) restoreChatReplay(m Message, index int, edits *edits) string {
	var kept chatReplay
	if data := p.replay(m); data != nil {
		_ = json.Unmarshal(data, &kept) // the other wire format's data counts as none
	}
	edits.setInMessage(index, "reasoning_details", string(kept.ReasoningDetails))
	edits.setInMessage(index, "extra_content", string(kept.ExtraContent))
	for i, call := range m.Calls {
		extra := string(kept.Calls[call.ID])
		if extra == "" && i == 0 && p.provider.Dialect == Gemini {
			extra = foreignSignature
		}
		if extra != "" {
			edits.setInMessage(index, fmt.Sprintf("tool_calls.%d.extra_content", i), extra)
		}
	}
	if kept.ReasoningContent == "" && p.provider.Dialect == DeepSeek && p.ReasoningEffort != "none" {
		return " " // required on every assistant message while thinking is on
	}
	return kept.ReasoningContent
}
