package mcpclient

import (
	"bufio"
	"bytes"
	"encoding/json/jsontext"
	"fmt"
	"io"
	"net/http"
	"slices"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

func FuzzEventStream(f *testing.F) {
	f.Add([]byte(": hi\r\nid: 1\revent: message\ndata: {\"a\":\r\ndata: 1}\n\nretry: 5\ndata\n\ndata: cut"))
	f.Fuzz(func(t *testing.T, stream []byte) {
		read := func(from io.Reader) (events []string) {
			reader := eventReader{r: bufio.NewReader(from)}
			for {
				name, data, err := reader.next()
				if events = append(events, fmt.Sprintf("%q %q %q %v", name, data, reader.lastID, reader.retry)); err != nil {
					return events
				}
			}
		}
		whole, trickled := read(bytes.NewReader(stream)), read(iotest.OneByteReader(bytes.NewReader(stream)))
		if !slices.Equal(whole, trickled) {
			t.Fatalf("read at once: %s; a byte at a time: %s", whole, trickled)
		}
	})
}

func FuzzJSONRPC(f *testing.F) {
	f.Add([]byte(`Warning: {x} {"id":"1","result":{"isError":true,"structuredContent":{"a":"the-secret-key"},"content":["a",{"type":"image","data":"AAAA"},{"type":"resource","resource":{"text":"b"}}]}}`))
	f.Add([]byte(`[{"id":1,"error":{"code":-32602,"message":"no","data":{"a":1}}}]`))
	f.Add([]byte(`{"id":[1],"method":"ping"}`))
	hidden := newSecrets(Config{Header: http.Header{"Authorization": {"Bearer the-secret-key"}}})
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := parseMessage(data)
		switch {
		case err != nil:
		case m.isRequest():
			if answer := m.response(); !jsontext.Value(answer).IsValid(lenient) {
				t.Fatalf("our answer is not JSON: %s", answer)
			}
		case m.failed():
			if m.failure().Error() == "" {
				t.Fatal("a failure has no words")
			}
		case m.isReply():
			wire, failure := parseResult(m.Result)
			if failure != nil {
				return
			}
			got := wire.result(m.Result, hidden)
			all := []byte(fmt.Sprint(got.Text, string(got.Structured)))
			if len(got.Text) != len(got.Types) || got.Structured != nil && !got.Structured.IsValid(lenient) ||
				!utf8.Valid(all) || got.IsError && bytes.Contains(all, []byte("the-secret-key")) {
				t.Fatalf("got %+v, %s", got, all)
			}
		}
	})
}

func FuzzTool(f *testing.F) {
	f.Add([]byte(`{"name":"a","annotations":{"readOnlyHint":"true"},"inputSchema":{"type":"object","properties":{"b":{"type":"string","x-mcp-header":"B"}}}}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		if !jsontext.Value(raw).IsValid() {
			return
		}
		tool, problem := parseTool(raw, true)
		if problem == "" && (tool.Name == "" || len(tool.InputSchema) > 0 && !tool.InputSchema.IsValid()) {
			t.Fatalf("%+v is offered as callable", tool)
		}
	})
}
