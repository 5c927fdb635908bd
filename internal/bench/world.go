package bench

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// Each message has a serial number, which travels in a mark: from the customer's text to the
// tool's arguments, to its result, and to the reply. So a reply proves the whole path.
const (
	mark = "ref#"

	asked    = 'a'
	called   = 'c'
	found    = 'f'
	answered = 'r'
)

// lastMark gives the stage and serial of the last mark in a body.
func lastMark(body []byte) (stage byte, serial int64) {
	var last []byte
	for more := true; more; { // bytes.Index is vectorised, and LastIndex is not
		if _, body, more = bytes.Cut(body, []byte(mark)); more {
			last = body
		}
	}
	if len(last) == 0 {
		return 0, 0
	}
	digits, _, _ := bytes.Cut(last[1:], []byte("."))
	serial, _ = strconv.ParseInt(string(digits), 10, 64)
	return last[0], serial
}

// answer plays everything outside Prosa. A path is /role/number/..., by the tenant's WhatsApp number.
func (s *stack) answer(out []byte, path string, body []byte) []byte {
	role, rest, _ := strings.Cut(path[1:], "/")
	if role == "graph" {
		_, rest, _ = strings.Cut(rest, "/") // the version
	}
	rest, _, _ = strings.Cut(rest, "?")
	number, rest, _ := strings.Cut(rest, "/")
	known, _ := s.tenants.Load(number)
	t, _ := known.(*tenant)
	switch {
	case t == nil: // left in a kept database by an earlier run
		return append(out, "{}"...)
	case role == "model":
		return t.complete(out, body)
	case role == "mcp":
		return t.serveMCP(out, body)
	case role == "events":
		s.events.Add(1)
		return out
	case rest == "messages" && !bytes.Contains(body, []byte(`"status":"read"`)):
		return s.accept(out, t, body)
	case rest == "phone_numbers":
		return fmt.Appendf(out, `{"data":[{"id":%q,"display_phone_number":"+55 11 4000-0000","verified_name":"Loja"}]}`, number)
	}
	return append(out, `{"success":true,"status":"CONNECTED","data":[]}`...)
}

// complete is a model that looks an order up and then says what it found.
func (t *tenant) complete(out, request []byte) []byte {
	t.modelCalls.Add(1)
	time.Sleep(t.thinking)
	out = append(out, `{"id":"c","object":"chat.completion","model":"bench","usage":{"prompt_tokens":900,"completion_tokens":30,"total_tokens":930},"choices":[{"index":0,`...)
	switch stage, serial := lastMark(request); {
	case stage == asked && t.tools > 0:
		return fmt.Appendf(out, `"finish_reason":"tool_calls","message":{"role":"assistant","tool_calls":[{"id":"call_%d","type":"function",`+
			`"function":{"name":"find_order","arguments":"{\"order\":\"%s%c%[1]d.\"}"}}]}}]}`, serial, mark, called)
	case stage == found, stage == asked, stage == called && t.hung != nil:
		return fmt.Appendf(out, `"finish_reason":"stop","message":{"role":"assistant","content":"Seu pedido saiu para entrega e chega hoje, %s%c%d."}}]}`, mark, answered, serial)
	}
	return append(out, `"finish_reason":"stop","message":{"role":"assistant","content":"The tool's result is missing."}}]}`...)
}

func (t *tenant) serveMCP(out, request []byte) []byte {
	id := gjson.GetBytes(request, "id").Raw
	if id == "" {
		return out
	}
	out = fmt.Appendf(out, `{"jsonrpc":"2.0","id":%s,"result":`, id)
	switch gjson.GetBytes(request, "method").Str {
	case "initialize":
		out = append(out, `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"1"}}`...)
	case "tools/list":
		out = append(out, `{"tools":[{"name":"find_order","description":"Says where an order is.",`+
			`"inputSchema":{"type":"object","properties":{"order":{"type":"string"}},"required":["order"]}}`...)
		for n := 1; n < t.tools; n++ {
			out = fmt.Appendf(out, ","+otherTool, toolName(n))
		}
		out = append(out, "]}"...)
	case "tools/call":
		if t.hung != nil {
			<-t.hung
		}
		_, serial := lastMark(request)
		out = fmt.Appendf(out, `{"content":[{"type":"text","text":"{\"order\":\"%s%c%d.\",\"state\":\"on its way\",\"items\":[`, mark, found, serial)
		for range t.resultBytes / (len(resultItem) - strings.Count(resultItem, `\`)) {
			out = append(out, resultItem...)
		}
		out = append(out, `{}]}"}]}`...)
	default:
		out = append(out, "{}"...)
	}
	return append(out, '}')
}

func toolName(n int) string {
	if n == 0 {
		return "find_order"
	}
	return "search_records_" + strconv.Itoa(n)
}

const resultItem = `{\"sku\":\"CAF-0250\",\"name\":\"Café torrado em grãos, 250 g\",\"quantity\":2,\"price\":34.9},`

// otherTool has about a kilobyte.
const otherTool = `{"name":%q,"description":"Searches the business's records of one kind and gives a page of them, the newest first. ` +
	`Use it when the customer asks about something that they did before. Dates are those of the shop's time zone.",` +
	`"inputSchema":{"type":"object","required":["query"],"properties":{` +
	`"query":{"type":"string","description":"Words that the record must have, in any order.","maxLength":200},` +
	`"state":{"type":"string","description":"Leaves out the records in other states.","enum":["open","paid","shipped","returned","cancelled"]},` +
	`"period":{"type":"object","description":"The days to look in, both included.","properties":{"from":{"type":"string","format":"date"},"to":{"type":"string","format":"date"}}},` +
	`"labels":{"type":"array","description":"Labels of which the record must have at least one.","items":{"type":"string"}},` +
	`"limit":{"type":"integer","description":"How many records to give at most.","minimum":1,"maximum":100},` +
	`"cursor":{"type":"string","description":"From the page before, to get the next one."}}}}`
