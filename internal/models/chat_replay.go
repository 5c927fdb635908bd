package models

import (
	"encoding/json"
	jsonv2 "encoding/json/v2"
)

// reasoning is what providers put beside an answer and want back with it.
type reasoning struct {
	Text    string          `json:"reasoning_content,omitzero"` // DeepSeek
	Details json.RawMessage `json:"reasoning_details,omitzero"` // OpenRouter
	Extra   json.RawMessage `json:"extra_content,omitzero"`     // Gemini
}

// chatReplay is the Replay data of Chat Completions.
type chatReplay struct {
	reasoning
	// Calls has the extra_content of each call, by id: Gemini's thought signatures.
	Calls map[string]json.RawMessage `json:"calls,omitzero"`
}

// foreignSignature is the value that Gemini documents for calls that it did not make.
const foreignSignature = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

// keepChatReplay goes by what the reply holds, not by dialect, so that it works through gateways.
func (p *prompt) keepChatReplay(message *chatAnswer, calls []Call) *Replay {
	if habits[p.provider.Dialect].has(noReplay) {
		return nil
	}
	kept := chatReplay{reasoning: reasoning{message.Text, compound(message.Details), compound(message.Extra)}}
	for i, call := range message.ToolCalls {
		if extra := compound(call.ExtraContent); extra != nil {
			if kept.Calls == nil {
				kept.Calls = map[string]json.RawMessage{}
			}
			kept.Calls[calls[i].ID] = extra
		}
	}
	if kept.Text == "" && kept.Details == nil && kept.Extra == nil && kept.Calls == nil {
		return nil
	}
	return p.newReplay(kept)
}

// compound gives an object or array that holds something, or nil.
func compound(value json.RawMessage) json.RawMessage {
	if len(value) <= len("[]") || value[0] != '{' && value[0] != '[' {
		return nil
	}
	return value
}

// restoreChatReplay puts back what the provider wants with an assistant
// message, or a stand-in if someone else wrote it.
func (p *prompt) restoreChatReplay(m Message, out *chatMessage) {
	if data := p.replay(m); data != nil {
		var kept chatReplay
		_ = jsonv2.Unmarshal(data, &kept, lenient) // the other wire format's data counts as none
		out.reasoning = kept.reasoning
		for i, call := range m.Calls {
			out.ToolCalls[i].ExtraContent = kept.Calls[call.ID]
		}
	}
	if len(m.Calls) > 0 && out.ToolCalls[0].ExtraContent == nil && p.provider.Dialect == Gemini {
		out.ToolCalls[0].ExtraContent = json.RawMessage(foreignSignature)
	}
	if out.Text == "" && p.provider.Dialect == DeepSeek && p.ReasoningEffort != "none" {
		out.Text = " " // required on every assistant message while thinking is on
	}
}
