package agents

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/models"
)

// A request holds 128 tools. An agent with more lists the first ones, and reaches
// the rest through two more: one to look them up, one to call them. The list then
// never changes within a conversation, which keeps the provider's cache warm.
const (
	maxOffered = 128
	findTools  = "find_tools"
	callTool   = "call_tool"
	maxFound   = 5
)

func (a *Agent) spill() {
	if len(a.Offered) <= maxOffered {
		return
	}
	a.overflow = a.Offered[maxOffered-2:]
	names := make([]string, len(a.overflow))
	for i, tool := range a.overflow {
		names[i] = tool.Name
	}
	a.Instructions += "\n- You have more tools than are listed. Read about one with " + findTools + ", then use it with " + callTool +
		". They are: " + strings.Join(names, ", ") + "."
	a.Offered = append(a.Offered[:maxOffered-2:maxOffered-2],
		models.Tool{Name: findTools, Description: "Gives the description and parameters of tools that are not listed.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string","description":"A tool's name, or words for what it should do."}},"required":["query"],"additionalProperties":false}`)},
		models.Tool{Name: callTool, Description: "Calls a tool that " + findTools + " described.",
			Parameters: json.RawMessage(`{"type":"object","properties":{"name":{"type":"string"},"arguments":{"type":"string","description":"The tool's arguments as a JSON object."}},"required":["name","arguments"],"additionalProperties":false}`)})
}

// findTools describes the unlisted tools that best match the query.
func (a *Agent) findTools(arguments string) string {
	var asked struct{ Query string }
	if json.Unmarshal([]byte(arguments), &asked) != nil {
		return `The arguments must be {"query": "..."}.`
	}
	words := strings.Fields(strings.ToLower(asked.Query))
	scores := map[string]int{}
	var found []models.Tool
	for _, tool := range a.overflow {
		name, description := strings.ToLower(tool.Name), strings.ToLower(tool.Description)
		for _, word := range words {
			switch {
			case name == word:
				scores[tool.Name] += 100
			case strings.Contains(name, word):
				scores[tool.Name] += 3
			case strings.Contains(description, word):
				scores[tool.Name]++
			}
		}
		if scores[tool.Name] > 0 {
			found = append(found, tool)
		}
	}
	if len(found) == 0 {
		return "No unlisted tool matches. Try other words, or one of the names in your instructions."
	}
	slices.SortStableFunc(found, func(a, b models.Tool) int { return scores[b.Name] - scores[a.Name] })
	described, _ := json.Marshal(found[:min(len(found), maxFound)]) // the schemas are valid JSON
	return string(described)
}

// unwrapCall reads the arguments of callTool.
func unwrapCall(arguments string) (models.Call, error) {
	var wrapped struct {
		Name      string
		Arguments json.RawMessage
	}
	if json.Unmarshal([]byte(arguments), &wrapped) != nil {
		return models.Call{}, errors.New(`the arguments must be {"name": "...", "arguments": "..."}`)
	}
	call := models.Call{Name: wrapped.Name}
	if json.Unmarshal(wrapped.Arguments, &call.Arguments) != nil { // an object, from a provider that ignores strict mode
		call.Arguments = string(wrapped.Arguments)
	}
	return call, nil
}
