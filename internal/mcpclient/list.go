package mcpclient

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
)

// Limits on a tool list, over all of its pages.
const (
	maxTools     = 10_000
	maxPages     = 1_000
	maxListBytes = 64 << 20
)

// ToolList is everything that a server offers.
type ToolList struct {
	Server  ServerInfo    `json:"server"`
	Tools   []Tool        `json:"tools"`
	Skipped []SkippedTool `json:"skipped,omitzero"`
}

// SkippedTool is a listed tool that cannot be called.
type SkippedTool struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Tool is a tool's definition. Its schemas are as the server wrote them,
// except that a missing or empty input schema becomes {"type":"object"}.
type Tool struct {
	Name         string          `json:"name"`
	Title        string          `json:"title,omitzero"`
	Description  string          `json:"description,omitzero"`
	InputSchema  json.RawMessage `json:"input_schema"`
	OutputSchema json.RawMessage `json:"output_schema,omitzero"`
	Annotations  Annotations     `json:"annotations"`
	// Task means that the tool refuses plain calls, and is run as a task.
	Task bool `json:"task,omitzero"`
}

// Annotations are the server's own claims about a tool. One that claims
// nothing is destructive; a read-only one never is.
type Annotations struct {
	ReadOnly    bool `json:"read_only"`
	Idempotent  bool `json:"idempotent"`
	Destructive bool `json:"destructive"`
}

// ListTools fetches every page of the server's tools. A bad tool is skipped
// and does not affect the others.
func (c *Client) ListTools(ctx context.Context) (list ToolList, err error) {
	err = c.operate(ctx, StepList, func(ctx context.Context) (err *Error) {
		list, err = c.listTools(ctx)
		return err
	})
	return list, err
}

func (c *Client) listTools(ctx context.Context) (ToolList, *Error) {
	list := ToolList{Tools: []Tool{}}
	names, cursors, size := map[string]bool{}, map[text]bool{}, 0
	req := &request{method: "tools/list"}
	for range maxPages {
		result, s, err := c.do(ctx, req)
		if err != nil {
			return ToolList{}, err
		}
		var page struct {
			Tools      *[]json.RawMessage `json:"tools"`
			NextCursor *text              `json:"nextCursor"`
		}
		if err := decodeResult(result, &page); err != nil {
			return ToolList{}, err
		}
		// Reading this as "no tools" would make a sync drop them all.
		if page.Tools == nil {
			return ToolList{}, badReply(`the result has no "tools" list: %s`, c.excerpt(result))
		}
		size += len(result)
		if len(list.Tools)+len(list.Skipped)+len(*page.Tools) > maxTools || size > maxListBytes {
			return ToolList{}, badReply("the list is over the limit of %d tools or %d MiB", maxTools, maxListBytes>>20)
		}
		list.Server = s.info
		for _, raw := range *page.Tools {
			tool, problem := parseTool(raw, s.info.Era == EraModern && c.cfg.Command == nil)
			if problem == "" && names[tool.Name] {
				problem = "an earlier tool has the same name"
			}
			if problem != "" {
				list.Skipped = append(list.Skipped, SkippedTool{tool.Name, problem})
				continue
			}
			names[tool.Name] = true
			list.Tools = append(list.Tools, tool)
		}
		next := page.NextCursor
		if next == nil || cursors[*next] || *next == "" && s.info.Era == EraLegacy {
			return list, nil
		}
		cursors[*next] = true
		req.params = appendString([]byte(`"cursor":`), string(*next))
	}
	return ToolList{}, badReply("the list is over the limit of %d pages", maxPages)
}

// parseTool also returns why the tool cannot be called, if it cannot.
func parseTool(raw []byte, withHeaders bool) (_ Tool, problem string) {
	var wire struct {
		Name         text            `json:"name"`
		Title        text            `json:"title"`
		Description  text            `json:"description"`
		InputSchema  json.RawMessage `json:"inputSchema,case:ignore"` // input_schema is a common slip
		OutputSchema json.RawMessage `json:"outputSchema"`
		Annotations  struct {
			Title       text `json:"title"`
			ReadOnly    text `json:"readOnlyHint"`
			Idempotent  text `json:"idempotentHint"`
			Destructive text `json:"destructiveHint"`
		} `json:"annotations"`
		Execution struct {
			TaskSupport text `json:"taskSupport"`
		} `json:"execution"`
	}
	err := decodeResult(raw, &wire)
	hints := wire.Annotations
	tool := Tool{
		Name:        string(wire.Name),
		Title:       string(cmp.Or(wire.Title, hints.Title)),
		Description: string(wire.Description),
		InputSchema: wire.InputSchema,
		Task:        wire.Execution.TaskSupport == "required",
		Annotations: Annotations{
			ReadOnly:    hints.ReadOnly.isTrue(),
			Idempotent:  hints.Idempotent.isTrue(),
			Destructive: !hints.ReadOnly.isTrue() && (hints.Destructive == "" || hints.Destructive.isTrue()),
		},
	}
	if isObject(wire.OutputSchema) {
		tool.OutputSchema = wire.OutputSchema
	}
	if isEmpty(tool.InputSchema) {
		tool.InputSchema = json.RawMessage(`{"type":"object"}`)
	}
	switch {
	case err != nil:
		return tool, err.Message
	case tool.Name == "":
		return tool, "it has no name"
	case !isObject(tool.InputSchema):
		return tool, "its inputSchema is not a JSON object"
	}
	if withHeaders {
		if _, err := headerMarks(tool.InputSchema); err != nil {
			return tool, fmt.Sprintf("invalid x-mcp-header: %v", err)
		}
	}
	return tool, ""
}

func isObject(v []byte) bool { return len(v) > 0 && v[0] == '{' }

// isEmpty reports whether v is absent, null, or PHP's empty object.
func isEmpty(v []byte) bool { return !present(v) || string(v) == "[]" }
