package mcpclient

import (
	"cmp"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/plain"
)

// Result is what a tool answered.
type Result struct {
	// Text holds each content block as text for a model: an embedded document
	// as its text, and images, audio, links and binary files as a short description.
	Text []string `json:"text,omitzero"`
	// Types holds the type of the block that each Text came from.
	Types []string `json:"types,omitzero"`
	// Structured is structuredContent as written, or nil. A result with neither
	// it nor content, as when a hand-written server returns its data bare, is
	// put here whole.
	Structured jsontext.Value `json:"structured,omitzero"`
	// IsError marks a failure that the tool reports. The secrets of the Config
	// are then masked in the result.
	IsError bool `json:"is_error,omitzero"`
}

// IsText reports whether Text[i] came from a text block, and so is the tool's
// own words rather than a document it relays or a description of ours.
func (r Result) IsText(i int) bool { return r.Types[i] == "text" }

type wireResult struct {
	Content       content        `json:"content"`
	Structured    jsontext.Value `json:"structuredContent"`
	IsError       text           `json:"isError"`
	ResultType    text           `json:"resultType"`
	RequestState  *text          `json:"requestState"`
	InputRequests jsontext.Value `json:"inputRequests"`
}

func parseResult(raw []byte) (*wireResult, *Error) {
	var wire wireResult
	if isObject(raw) {
		if err := json.Unmarshal(raw, &wire, lenient); err != nil {
			return nil, malformed(err)
		}
	}
	return &wire, nil
}

func (w *wireResult) asksForInput() bool {
	return w.RequestState == nil || !isEmpty(w.InputRequests) && string(w.InputRequests) != "{}"
}

func (w *wireResult) result(raw []byte, hidden *secrets) Result {
	r := Result{IsError: w.IsError.isTrue()}
	for i := range w.Content {
		b := &w.Content[i]
		r.Text, r.Types = append(r.Text, b.describe()), append(r.Types, string(b.Type))
	}
	switch {
	case !isEmpty(w.Structured), len(w.Content) == 0 && present(w.Structured):
		r.Structured = w.Structured
	case w.Content == nil && w.ResultType == "" && !isEmpty(raw) && string(raw) != "{}":
		r.Structured = raw
	}
	if r.IsError {
		for i := range r.Text {
			r.Text[i] = hidden.mask(r.Text[i])
		}
		if r.Structured != nil {
			masked := jsontext.Value(hidden.mask(string(r.Structured)))
			if !masked.IsValid(lenient) {
				masked = appendString(nil, string(masked))
			}
			r.Structured = masked
		}
	}
	return r
}

// content is a list of blocks. A lone block counts as a list of one, and a bare
// string as a text block.
type content []block

func (c *content) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch dec.PeekKind() {
	case 'n':
		return dec.SkipValue()
	case '[':
		return json.UnmarshalDecode(dec, (*[]block)(c))
	}
	*c = make(content, 1)
	return json.UnmarshalDecode(dec, &(*c)[0])
}

type block struct {
	Type     text      `json:"type"`
	Text     text      `json:"text"`
	Data     text      `json:"data"`
	MIMEType text      `json:"mimeType"`
	URI      text      `json:"uri"`
	Name     text      `json:"name"`
	About    text      `json:"description"`
	Resource *resource `json:"resource"`
}

type resource struct {
	URI      text `json:"uri"`
	MIMEType text `json:"mimeType"`
	Text     text `json:"text"`
	Blob     text `json:"blob"`
}

func (b *block) UnmarshalJSONFrom(dec *jsontext.Decoder) (err error) {
	type fields block
	if dec.PeekKind() == '{' {
		err = json.UnmarshalDecode(dec, (*fields)(b))
	} else {
		err = b.Text.UnmarshalJSONFrom(dec)
	}
	if b.Type == "" && b.Text != "" {
		b.Type = "text"
	}
	return err
}

func (b *block) describe() string {
	switch r := b.Resource; {
	case b.Type == "text":
		return string(b.Text)
	case b.Type == "image", b.Type == "audio":
		return label(b.Type, b.MIMEType, decodedSize(b.Data))
	case b.Type == "resource_link":
		return label("link", b.Name, b.URI, b.MIMEType, b.About)
	case b.Type == "resource" && r != nil && r.Blob != "":
		return label("file", r.URI, r.MIMEType, decodedSize(r.Blob))
	case b.Type == "resource" && r != nil:
		return label("resource", r.URI, r.MIMEType) + "\n" + string(r.Text)
	}
	return label("unsupported content", cmp.Or(b.Type, "no type"))
}

func label(kind text, details ...text) string {
	var parts []string
	for _, d := range slices.DeleteFunc(details, func(d text) bool { return d == "" }) {
		parts = append(parts, plain.Clip(string(d), 2000))
	}
	return fmt.Sprintf("[%s: %s]", kind, strings.Join(parts, ", "))
}

func decodedSize(data text) text {
	return text(fmt.Sprintf("%d bytes", base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(string(data), "=")))))
}
