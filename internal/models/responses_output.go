package models

import (
	"strings"

	openai "github.com/sashabaranov/go-openai"
)

// output is what the items of a response amount to.
type output struct {
	text, refusal string
	calls         []Call
	// stateful: there is more to send back than text and calls.
	stateful bool
	// needsStore: some reasoning is only a reference to a response that was not stored.
	needsStore bool
}

// readOutput works on the library's untyped items: its typed one loses encrypted_content.
func readOutput(items []any) (out output) {
	var texts []string
	for _, item := range items {
		switch field[string](item, "type") {
		case "function_call":
			out.calls = append(out.calls, Call{
				ID: field[string](item, "call_id"), Name: field[string](item, "name"), Arguments: field[string](item, "arguments"),
			})
		case "reasoning":
			out.stateful = true
			out.needsStore = out.needsStore || field[string](item, "encrypted_content") == "" && len(field[[]any](item, "content")) == 0
		case "message":
			phase := field[string](item, "phase")
			out.stateful = out.stateful || phase != ""
			if phase == "final_answer" {
				texts = nil // what came before was commentary
			}
			var text strings.Builder
			for _, part := range field[[]any](item, "content") {
				text.WriteString(field[string](part, "text"))
				out.refusal += field[string](part, "refusal")
			}
			texts = append(texts, text.String())
		}
	}
	out.text = strings.TrimSpace(strings.Join(texts, "\n\n"))
	return out
}

// field gives an object's member, or zero if there is none of that type.
func field[T any](object any, name string) T {
	members, _ := object.(map[string]any)
	value, _ := members[name].(T)
	return value
}

func responsesUsage(counted *openai.ResponseUsage) Usage {
	if counted == nil {
		return Usage{}
	}
	usage := Usage{Input: counted.InputTokens, Output: counted.OutputTokens}
	if details := counted.InputTokensDetails; details != nil {
		usage.Cached = details.CachedTokens
	}
	if details := counted.OutputTokensDetails; details != nil {
		usage.Reasoning = details.ReasoningTokens
	}
	return usage
}
