package effects

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

// The reasons in [Reading.Ignored], besides [Options.Ignore].
const (
	ignoredError = "result keys do not count under isError"
	ignoredEcho  = "result keys that echo the call's arguments are only data"
	ignoredEvent = "event does not count under success: false"
)

// Read separates a tool's result into data for the model and effects. A result
// with no keys costs one pass over its bytes.
func Read(result Result, options Options) Reading {
	reading := Reading{Failed: result.IsError}
	echoes := newEchoes(options.Arguments)
	var keys []key
	blocks := result.blocks()
	for i, text := range blocks {
		block := scan(text)
		reading.Failed = reading.Failed || block.failed
		blocks[i] = block.text
		if len(block.members) == 0 {
			continue
		}
		if options.Ignore != "" {
			reading.Ignored = options.Ignore
			continue
		}
		own, echoed := echoes.separate(block.members)
		if echoed {
			reading.Ignored = ignoredEcho
		}
		blocks[i] = block.without(own)
		keys = append(keys, keysOf(own)...)
	}
	reading.Data = strings.Join(blocks, "\n")
	if len(keys) == 0 {
		return reading
	}
	reading.Data = maskPixCodes(reading.Data, keys)
	if result.IsError {
		reading.Ignored = ignoredError
		return reading
	}
	if reading.Failed && slices.ContainsFunc(keys, key.isEvent) {
		keys = slices.DeleteFunc(keys, key.isEvent)
		reading.Ignored = cmp.Or(reading.Ignored, ignoredEvent)
	}
	reading.Effects, reading.Problems = readKeys(keys, options)
	return reading
}

// Parse reads the keys from a body that a tenant's system posted to the API, in
// the shape of a tool's result. Nothing there is mere data, so a malformed
// event and a body with no keys are problems. Only the Pix and Statuses options apply.
func Parse(body json.RawMessage, options Options) (Effects, []elements.Problem) {
	object := gjson.ParseBytes(body)
	if !object.IsObject() || !elements.ValidJSON(body) {
		return Effects{}, []elements.Problem{{Message: "the body must be a JSON object"}}
	}
	var keys []key
	for name, value := range object.ForEach {
		keys = append(keys, keysIn(name.Str, value)...)
	}
	if len(keys) == 0 {
		return Effects{}, []elements.Problem{{Message: "the body has no atalia or event key"}}
	}
	if object.Get("success").Type == gjson.False {
		keys = slices.DeleteFunc(keys, key.isEvent)
	}
	return readKeys(keys, options)
}

// blocks returns the texts to read, in a slice that the caller may change.
func (r Result) blocks() []string {
	structured := bytes.TrimSpace(r.Structured)
	if len(structured) == 0 || string(structured) == "null" {
		return slices.Clone(r.Text)
	}
	var blocks []string
	if r.IsError { // the explanation of a failure is often only in the prose
		blocks = slices.DeleteFunc(slices.Clone(r.Text), startsObject)
	}
	return append(blocks, string(structured))
}

// maskPixCodes hides a charge's code where the tool repeats it among its data:
// a model that retyped it would bypass the checksum and the allow lists.
func maskPixCodes(data string, keys []key) string {
	const shortestCode = 40
	i := slices.IndexFunc(keys, func(k key) bool { return k.name == keySend })
	if i < 0 || !strings.Contains(data, "000201") {
		return data
	}
	send := keys[i].value
	if !send.IsArray() {
		send = gjson.Parse("[" + send.Raw + "]")
	}
	count := 0
	for _, element := range send.ForEach {
		if count++; count > maxElements {
			break
		}
		if code := element.Get("code"); len(code.Str) >= shortestCode && strings.Contains(code.Str, "000201") {
			data = strings.ReplaceAll(data, strings.Trim(code.Raw, `" `), "[Pix code]")
		}
	}
	return data
}
