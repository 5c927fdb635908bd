package models

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/egress"
)

const maxReplyBytes = 8 << 20

// exchange is one attempt. It stands between go-openai and the network, to keep
// what that library's errors would drop.
type exchange struct {
	client *Client
	query  string

	sent   bool
	status int
	header http.Header
	reply  []byte
}

// run bounds call, which sends through the exchange.
func (x *exchange) run(ctx context.Context, timeout time.Duration, call func(context.Context) *fault) *fault {
	if x.client.invalid != nil {
		return x.client.invalid
	}
	attempt, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	f := call(attempt)
	switch {
	case f == nil || !f.transport || attempt.Err() == nil:
	case ctx.Err() == nil:
		f.message = fmt.Sprintf("the model provider did not answer within %s", timeout)
	default:
		f.message, f.cause = "the model provider did not answer in the time left", ctx.Err()
	}
	return f
}

// api gives a library client that sends through the exchange.
func (x *exchange) api() *openai.Client {
	return openai.NewClientWithConfig(openai.ClientConfig{BaseURL: x.client.provider.BaseURL, HTTPClient: x})
}

// Do implements [openai.HTTPDoer].
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	if err := x.send(req); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: x.status, Header: x.header, Body: io.NopCloser(bytes.NewReader(x.reply))}, nil
}

var jsonType = []string{"application/json"}

func (x *exchange) post(ctx context.Context, path string, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, x.client.provider.BaseURL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header["Content-Type"], req.Header["Accept"] = jsonType, jsonType
	return x.send(req)
}

// send reads the whole reply, which frees the connection for the next request.
func (x *exchange) send(req *http.Request) error {
	maps.Copy(req.Header, x.client.header)
	req.URL.RawQuery = strings.Trim(x.client.query+"&"+x.query, "&")
	x.sent = true
	resp, err := x.client.http.Do(req)
	if err != nil {
		return unreachable(err)
	}
	defer resp.Body.Close()

	reply := bytes.NewBuffer(make([]byte, 0, min(max(resp.ContentLength, 0), 64<<10)+bytes.MinRead))
	if _, err := reply.ReadFrom(io.LimitReader(resp.Body, maxReplyBytes+1)); err != nil {
		return unreachable(err)
	}
	if reply.Len() > maxReplyBytes {
		return failure(Unavailable, fmt.Sprintf("the model provider's reply is larger than the limit of %d MB", maxReplyBytes>>20))
	}
	x.status, x.header, x.reply = resp.StatusCode, resp.Header, reply.Bytes()
	if x.status >= http.StatusMultipleChoices {
		return classify(x.status, x.header, gjson.ParseBytes(x.reply))
	}
	return nil
}

func unreachable(err error) *fault {
	if refused, ok := errors.AsType[*egress.RefusedError](err); ok {
		return &fault{kind: Unavailable, message: "the model provider was not called: " + refused.Error(), cause: refused}
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // the URL may hold a key
	}
	f := &fault{kind: Unavailable, message: "the model provider could not be reached: " + err.Error(), transport: true}
	if _, bad := errors.AsType[*tls.CertificateVerificationError](err); !bad && !errors.Is(err, http.ErrSchemeMismatch) {
		f.retries = unlimited
	}
	return f
}

// holdsError reports whether a reply with a good status is an error all the same.
func (x *exchange) holdsError() bool {
	return errorIn(gjson.ParseBytes(x.reply)).Type != gjson.Null
}

// fault explains an attempt that gave no answer. err is go-openai's, if any.
func (x *exchange) fault(err error) *fault {
	if f, ok := errors.AsType[*fault](err); ok {
		return f
	}
	switch {
	case !x.sent:
		return refusedLocally(err)
	case x.holdsError():
		return classify(x.status, x.header, gjson.ParseBytes(x.reply))
	case bytes.HasPrefix(bytes.TrimSpace(x.reply), []byte("<")):
		return failure(BadRequest, "the model provider answered with a web page; check its base URL")
	case err != nil:
		return passing("the model provider's reply could not be read: "+err.Error(), 2)
	default:
		return passing("the model provider's reply holds no answer; check its base URL and api", 2)
	}
}

// refusedLocally turns go-openai's own checks of a model's name into the
// faults that the provider would have sent.
func refusedLocally(err error) *fault {
	f := failure(BadRequest, err.Error())
	switch {
	case errors.Is(err, openai.ErrReasoningToolsRequireResponses):
		f.message, f.advice = "this model calls tools only through /v1/responses", useResponses
		f.text = "reasoning_effort /v1/responses"
	case errors.Is(err, openai.ErrReasoningEffortUnsupported):
		f.text = "reasoning_effort"
	case errors.Is(err, openai.ErrReasoningModelMaxTokensDeprecated):
		f.text = "max_tokens is not supported"
	}
	return f
}
