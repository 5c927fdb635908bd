package mcpclient

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestListKeepsGoodToolsAndSkipsBadOnes(t *testing.T) {
	t.Parallel()
	list, err := newPeer(t, map[string]handler{"tools/list": answer(`{"tools":[
		{"name":"a","inputSchema":{"z":1,"a":2},"outputSchema":null,"annotations":{"title":"A","readOnlyHint":true}},
		{"name":"b","description":null,"inputSchema":[],"annotations":[]},
		{"name":"c","input_schema":{"x-mcp-header":""},"annotations":{"idempotentHint":1,"destructiveHint":false}},
		{"name":"a"}, {"description":"?"}, 7, {"name":"d","inputSchema":"text"}, {"name":"e","execution":{"taskSupport":"required"}}
	]}`)}).connect(t, Config{}).ListTools(t.Context())
	wantEqual(t, "error", err, nil)
	got, _ := json.Marshal(list.Tools)
	wantEqual(t, "tools", string(got), `[`+
		`{"name":"a","title":"A","input_schema":{"z":1,"a":2},"annotations":{"read_only":true,"idempotent":false,"destructive":false}},`+
		`{"name":"b","input_schema":{"type":"object"},"annotations":{"read_only":false,"idempotent":false,"destructive":true}},`+
		`{"name":"c","input_schema":{"x-mcp-header":""},"annotations":{"read_only":false,"idempotent":true,"destructive":false}},`+
		`{"name":"e","input_schema":{"type":"object"},"annotations":{"read_only":false,"idempotent":false,"destructive":true},"task":true}]`)
	wantEqual(t, "skipped", len(list.Skipped), 4)
}

func TestListPages(t *testing.T) {
	t.Parallel()
	page := func(name, cursor string) handler {
		return answer(`{"tools":[{"name":"` + name + `"}],"nextCursor":` + cursor + `}`)
	}
	for name, tt := range map[string]struct {
		era   Era
		pages handler
		want  int
	}{
		"until null":      {EraLegacy, inTurn(page("a", `"2"`), page("b", "3"), page("c", "null")), 3},
		"repeated cursor": {EraLegacy, inTurn(page("a", `"2"`), page("b", `"2"`)), 2},
		"empty, legacy":   {EraLegacy, inTurn(page("a", `""`), page("b", "null")), 1},
		"empty, modern":   {EraModern, inTurn(page("a", `""`), page("b", "null")), 2},
	} {
		list, err := newPeer(t, map[string]handler{"server/discover": discovered, "tools/list": tt.pages}).connect(t, Config{Era: tt.era}).ListTools(t.Context())
		wantEqual(t, name, fmt.Sprint(len(list.Tools), err), fmt.Sprint(tt.want, nil))
	}
}

func TestListRefusals(t *testing.T) {
	t.Parallel()
	for phrase, h := range map[string]handler{
		`no "tools"`:  answer(`{"functions":[]}`),
		`"/tools"`:    answer(`{"tools":{"a":{}}}`),
		"10000 tools": answer(`{"tools":[` + strings.Repeat("{},", maxTools) + `{}]}`),
		"1000 pages":  answer(`{"tools":[],"nextCursor":"$ID"}`),
	} {
		_, err := newPeer(t, map[string]handler{"tools/list": h}).connect(t, Config{}).ListTools(t.Context())
		wantError(t, err, StepList, false, phrase)
	}
}

func TestHeaderMarks(t *testing.T) {
	t.Parallel()
	const mark = `{"type":"string","x-mcp-header":"A"}`
	for properties, valid := range map[string]bool{
		`"a":{"properties":{"b":` + mark + `}}`:                 true,
		`"x-mcp-header":{"default":{"x-mcp-header":1}}`:         true,
		`"a":{"type":["integer","null"],"x-mcp-header":"A"}`:    true,
		`"a":{"type":"number","x-mcp-header":"A"}`:              false,
		`"a":{"type":{},"x-mcp-header":"A"}`:                    false,
		`"a":{"type":"string","x-mcp-header":"A B"}`:            false,
		`"a":` + mark + `,"b":` + strings.ToLower(mark):         false,
		`"a":{"items":` + mark + `}`:                            false,
		`"a":{"anyOf":[{"properties":{"b":` + mark + `}}]}`:     false,
		`"a":{"$defs":{"b":{"properties":{"c":` + mark + `}}}}`: false,
	} {
		_, problem := parseTool([]byte(`{"name":"t","inputSchema":{"properties":{`+properties+`}}}`), true)
		wantEqual(t, properties, problem == "", valid)
	}
}

func TestHeaderMismatchReloadsTheTool(t *testing.T) {
	t.Parallel()
	p := newPeer(t, map[string]handler{
		"server/discover": discovered,
		"tools/list": answer(`{"tools":[{"name":"charge","inputSchema":{"properties":{
			"city":{"type":"string","x-mcp-header":"City"},"n":{"type":"integer","x-mcp-header":"N"},"no":{"type":"string","x-mcp-header":"No"}}}}]}`),
		"tools/call": inTurn(refuse(http.StatusBadRequest, codeHeaderMismatch, "mismatch"), paid),
	})
	wantText(t, p.connect(t, Config{Era: EraModern}), Call{Tool: charge.Tool, Arguments: json.RawMessage(`{"city":"São Paulo","n":4.0,"no":null}`)}, "paid")
	h := p.requests("tools/call")[1].Header
	wantEqual(t, "headers", fmt.Sprint(h["Mcp-Method"], h["Mcp-Name"], h["Mcp-Param-City"], h["Mcp-Param-N"], h["Mcp-Param-No"]),
		"[tools/call] [charge] [=?base64?U8OjbyBQYXVsbw==?=] [4] []")
}
