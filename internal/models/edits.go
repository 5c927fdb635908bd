package models

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"slices"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// edits are the parts of a Chat Completions request that go-openai has no field for.
type edits struct {
	// fields are top-level members, each with a comma after it. They are
	// spliced in without parsing the body.
	fields   []byte
	messages map[int][]edit
	// tools takes the place of placeholderTools.
	tools []byte
}

// placeholderTools lets the library's checks of a model see that there are tools.
var placeholderTools = []openai.Tool{{Type: openai.ToolTypeFunction}}

// placeholderJSON cannot occur inside a string, where its quotes would be escaped.
const placeholderJSON = `"tools":[{"type":"function"}]`

type edit struct{ path, json string }

func (e *edits) addField(name, json string) {
	e.fields = fmt.Appendf(e.fields, `"%s":%s,`, name, json)
}

// setInMessage does nothing when json is empty.
func (e *edits) setInMessage(index int, path, json string) {
	if json == "" {
		return
	}
	if e.messages == nil {
		e.messages = map[int][]edit{}
	}
	e.messages[index] = append(e.messages[index], edit{path, json})
}

func (e *edits) apply(req *http.Request) error {
	if e.fields == nil && e.messages == nil && e.tools == nil {
		return nil
	}
	// The fields go in front, where their last comma takes the place of the opening brace.
	body := make([]byte, len(e.fields)+int(req.ContentLength), len(e.fields)+int(req.ContentLength)+len(e.tools))
	if _, err := io.ReadFull(req.Body, body[len(e.fields):]); err != nil {
		return fmt.Errorf("read request: %w", err)
	}
	body[0] = '{'
	copy(body[1:], e.fields)
	if e.messages != nil {
		var err error
		if body, err = e.editMessages(body); err != nil {
			return fmt.Errorf("edit request: %w", err)
		}
	}
	if at := bytes.LastIndex(body, []byte(placeholderJSON)); e.tools != nil {
		body = slices.Replace(body, at, at+len(placeholderJSON), e.tools...)
	}
	req.ContentLength = int64(len(body))
	req.Body = io.NopCloser(bytes.NewReader(body))
	req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	return nil
}

// editMessages edits each message apart, so the cost is one pass however many there are.
func (e *edits) editMessages(body []byte) ([]byte, error) {
	list := append(make([]byte, 0, len(body)), '[')
	for i, message := range gjson.GetBytes(body, "messages").Array() {
		raw := message.Raw
		for _, edit := range e.messages[i] {
			var err error
			if raw, err = sjson.SetRaw(raw, edit.path, edit.json); err != nil {
				return nil, err
			}
		}
		if i > 0 {
			list = append(list, ',')
		}
		list = append(list, raw...)
	}
	return sjson.SetRawBytes(body, "messages", append(list, ']'))
}

func quote(text string) string { return string(gjson.AppendJSONString(nil, text)) }
