package mcpclient

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	methodInitialize = "initialize"
	methodDiscover   = "server/discover"
	methodCall       = "tools/call"

	codeParse              = -32700
	codeInvalidRequest     = -32600
	codeUnknownMethod      = -32601
	codeInvalidParams      = -32602
	codeInternal           = -32603
	codeHeaderMismatch     = -32020
	codeMissingCapability  = -32021
	codeUnsupportedVersion = -32022

	clientInfo = `{"name":"prosa","version":"1"}`
	modernMeta = `"io.modelcontextprotocol/protocolVersion":"` + modernVersion +
		`","io.modelcontextprotocol/clientCapabilities":{},"io.modelcontextprotocol/clientInfo":` + clientInfo
)

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// A request is independent of the session that will carry it. params and meta
// are JSON members without the braces.
type request struct {
	method       string
	params, meta []byte
	call         *Call
}

// An outgoing message is ready for the wire, on one line. Only a request has an id.
type outgoing struct {
	id      int64
	method  string
	body    []byte
	call    *Call
	era     Era
	version string
}

func (r *request) encode(id int64, server ServerInfo) *outgoing {
	b := make([]byte, 0, 96+len(r.params)+len(r.meta)+len(modernMeta))
	b = strconv.AppendInt(append(b, `{"jsonrpc":"2.0","id":`...), id, 10)
	b = append(append(b, `,"method":"`...), r.method...)
	b = append(append(b, `","params":{`...), r.params...)
	if modern := server.Era == EraModern; modern || len(r.meta) > 0 {
		b = append(append(separate(b), `"_meta":{`...), r.meta...)
		if modern {
			b = append(separate(b), modernMeta...)
		}
		b = append(b, '}')
	}
	return &outgoing{id: id, method: r.method, body: append(b, "}}"...), call: r.call, era: server.Era, version: server.ProtocolVersion}
}

// separate prepares b for another member.
func separate(b []byte) []byte {
	if len(b) == 0 || b[len(b)-1] == '{' {
		return b
	}
	return append(b, ',')
}

// appendString appends s as JSON, with U+FFFD for any invalid UTF-8.
func appendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s)
	return b
}

func notification(method, params string, server ServerInfo) *outgoing {
	if params != "" {
		params = `,"params":` + params
	}
	body := []byte(`{"jsonrpc":"2.0","method":"` + method + `"` + params + `}`)
	return &outgoing{method: method, body: body, era: server.Era, version: server.ProtocolVersion}
}

// A message is anything that a server sends.
type message struct {
	ID     jsontext.Value `json:"id"`
	Method text           `json:"method"`
	Result jsontext.Value `json:"result"`
	Error  jsontext.Value `json:"error"`
}

var errNotJSON = errors.New("no JSON object")

// parseMessage reads the first JSON object in data, passing over what
// hand-written servers put around it: a BOM, a PHP warning, a batch's brackets.
// It does not point into data.
func parseMessage(data []byte) (*message, error) {
	if !utf8.Valid(data) {
		data = bytes.ToValidUTF8(data, []byte("\uFFFD"))
	}
	for {
		start := bytes.IndexByte(data, '{')
		if start < 0 {
			return nil, errNotJSON
		}
		if rest := bytes.TrimLeft(data[start+1:], " \t\r\n"); len(rest) == 0 || rest[0] != '"' {
			data = rest
			continue
		}
		data = data[start:]
		break
	}
	var m message
	if json.Unmarshal(data, &m, lenient) == nil {
		return &m, nil
	}
	// Slower, but stops at the end of the object.
	m = message{}
	if err := json.UnmarshalDecode(jsontext.NewDecoder(bytes.NewBuffer(data), lenient), &m); err != nil {
		return nil, err
	}
	return &m, nil
}

func present(v []byte) bool { return len(v) > 0 && string(v) != "null" }

func (m *message) failed() bool { return present(m.Error) && string(m.Error) != "false" }

func (m *message) isReply() bool { return len(m.Result) > 0 || m.failed() }

func (m *message) isRequest() bool { return m.Method != "" && present(m.ID) && !m.isReply() }

// replyID is the id as we sent it, even if it came back as a string; 0 if it is not one of ours.
func (m *message) replyID() int64 {
	id, _ := strconv.ParseInt(string(bytes.Trim(m.ID, `"`)), 10, 64)
	return id
}

// answers reports whether m, found in the response to request id, is its reply.
func (m *message) answers(id int64) bool {
	return m.isReply() && (!present(m.ID) || m.replyID() == id)
}

// response answers a server's request, which may otherwise wait forever.
func (m *message) response() []byte {
	outcome := `"error":{"code":-32601,"message":"this client only calls tools"}`
	if m.Method == "ping" {
		outcome = `"result":{}`
	}
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,%s}`, m.ID, outcome)
}

func (m *message) failure() *Error {
	var e struct {
		Code    text           `json:"code"`
		Message text           `json:"message"`
		Data    jsontext.Value `json:"data"`
	}
	if json.Unmarshal(m.Error, &e, lenient) != nil {
		_ = json.Unmarshal(m.Error, &e.Message, lenient) // text takes any value
	}
	err := &Error{Message: cmp.Or(string(e.Message), string(m.Error))}
	if err.Code, _ = strconv.Atoi(string(e.Code)); err.Code != 0 {
		err.Message += fmt.Sprintf(" (JSON-RPC error %d)", err.Code)
	}
	switch err.Code {
	case codeParse, codeInvalidRequest, codeUnknownMethod, codeHeaderMismatch, codeMissingCapability:
	case codeInvalidParams:
		// The TypeScript SDK also uses this code for a result that it finds invalid.
		err.Sent = containsAny(err.Message, "output validation", "output schema", "structured content", "tools/call result")
	case codeUnsupportedVersion:
		var data struct {
			Supported []text `json:"supported"`
		}
		if json.Unmarshal(e.Data, &data, lenient) == nil && data.Supported != nil {
			err.supported = data.Supported
			err.Message += fmt.Sprintf("; the server speaks %q", data.Supported)
		}
	default:
		err.Sent = true // the tool itself may have thrown, half-way through
	}
	return err
}

// phpObjects reads [] as an empty object, which is how PHP writes one.
var phpObjects = json.JoinOptions(lenient, json.WithUnmarshalers(json.UnmarshalFromFunc(
	func(dec *jsontext.Decoder, v any) error {
		if dec.PeekKind() == '[' && reflect.TypeOf(v).Elem().Kind() == reflect.Struct {
			return dec.SkipValue()
		}
		return errors.ErrUnsupported
	})))

func decodeResult(result []byte, into any) *Error {
	if err := json.Unmarshal(result, into, phpObjects); err != nil {
		return malformed(err)
	}
	return nil
}

func malformed(err error) *Error {
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return badReply("the result has the wrong type of value at %q", cmp.Or(wrong.JSONPointer, "/"))
	}
	return badReply("the result is malformed: %v", err)
}

// text is a string that also takes any other JSON value, as written.
type text string

func (t *text) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		token, err := dec.ReadToken()
		*t = text(token.String())
		return err
	}
	v, err := dec.ReadValue()
	if present(v) {
		*t = text(v)
	}
	return err
}

// isTrue reads a boolean in the ways that loosely typed languages write one.
func (t text) isTrue() bool { return t == "1" || strings.EqualFold(string(t), "true") }
