package whatsapp

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

const (
	// Version is the Graph API version that [Client] speaks.
	Version = "v26.0"

	maxResponseBytes = 8 << 20
	// maxPages allows 10,000 templates or numbers. Meta allows a WABA 6,000 templates.
	maxPages     = 100
	maxRedirects = 5
	// Meta's media host refuses some libraries' default user agents.
	userAgent = "Prosa"
)

// Number is a business phone number and the token that reaches it.
type Number struct {
	// ID is Meta's phone_number_id, not the number that people dial.
	ID     string
	WABAID string
	Token  string
}

// String leaves out the token.
func (n Number) String() string { return "number " + n.ID + " of WABA " + n.WABAID }

// LogValue leaves out the token.
func (n Number) LogValue() slog.Value { return slog.StringValue(n.String()) }

// Client calls the Graph API for any number of numbers. It is safe for
// concurrent use and never retries. Every error from it is an [*Error].
type Client struct {
	http *http.Client
	base string
}

// NewClient returns a client of the Graph API at graphURL, such as
// "https://graph.facebook.com". Time limits come from httpClient and from each
// call's context.
func NewClient(httpClient *http.Client, graphURL string) *Client {
	own := *httpClient
	c := &Client{http: &own, base: strings.TrimRight(graphURL, "/") + "/" + Version + "/"}
	own.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if via[0].Method != http.MethodGet || len(via) > maxRedirects || !c.trusts(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	return c
}

// trusts reports whether a token may be sent to target.
func (c *Client) trusts(target *url.URL) bool {
	if strings.HasPrefix(c.base, target.Scheme+"://"+target.Host+"/") {
		return true
	}
	for _, domain := range []string{".facebook.com", ".fbsbx.com", ".fbcdn.net", ".whatsapp.net"} {
		if target.Scheme == "https" && strings.HasSuffix(target.Host, domain) {
			return true
		}
	}
	return false
}

// get reads id+rest. Ids come from outside, so they are kept apart to be escaped.
func (c *Client) get(ctx context.Context, n Number, id, rest string) (gjson.Result, error) {
	return c.call(ctx, n, http.MethodGet, c.base+url.PathEscape(id)+rest, nil)
}

func (c *Client) post(ctx context.Context, n Number, id, rest string, payload any) (gjson.Result, error) {
	var body []byte
	if payload != nil {
		var err error
		if body, err = json.Marshal(payload, jsontext.AllowInvalidUTF8(true)); err != nil {
			return gjson.Result{}, permanent("the request cannot be written as JSON: %v", err)
		}
	}
	return c.call(ctx, n, http.MethodPost, c.base+url.PathEscape(id)+rest, body)
}

// list reads every page of one of a WABA's edges. It follows cursors rather
// than the links that come with them, which could lead the token elsewhere.
func (c *Client) list(ctx context.Context, n Number, edge string, query url.Values) ([]gjson.Result, error) {
	var all []gjson.Result
	query.Set("limit", "100")
	for range maxPages {
		page, err := c.get(ctx, n, n.WABAID, "/"+edge+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		data := page.Get("data")
		if !data.IsArray() {
			return nil, unanswered(http.MethodGet, "Meta's list of "+edge+" has no data")
		}
		all = append(all, data.Array()...)
		if field(page, "paging.next") == "" {
			return all, nil
		}
		query.Set("after", field(page, "paging.cursors.after"))
	}
	return nil, permanent("Meta's list of %s is over the limit of %d pages", edge, maxPages)
}

func (c *Client) call(ctx context.Context, n Number, method, target string, body []byte) (gjson.Result, error) {
	response, err := c.open(ctx, n, method, target, body)
	if err != nil {
		return gjson.Result{}, err
	}
	defer response.Body.Close()
	answer := readJSON(response.Body)
	if !answer.IsObject() {
		return answer, unanswered(method, "Meta's answer is unreadable")
	}
	if answer.Get("error").IsObject() {
		return answer, refusal(method, response, answer, n)
	}
	return answer, nil
}

// open makes one request and returns the response if its status is a success.
func (c *Client) open(ctx context.Context, n Number, method, target string, body []byte) (*http.Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, unsent(err.Error())
	}
	// Until the transport has a connection, nothing can have reached Meta.
	var dialing, connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn: func(string) { dialing.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})
	request, err := http.NewRequestWithContext(ctx, method, target, bytes.NewReader(body))
	if err != nil {
		return nil, permanent("the Graph API's address is invalid: %v", errors.Unwrap(err))
	}
	if n.Token == "" || strings.ContainsFunc(n.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, &Error{Action: PauseNumber, Alert: true, Message: "the access token is empty or has spaces or other stray characters; copy it again"}
	}
	request.GetBody = nil // net/http replays only a body that it can rewind
	request.Header = http.Header{"Authorization": {"Bearer " + n.Token}, "User-Agent": {userAgent}}
	if body != nil {
		request.Header["Content-Type"] = []string{"application/json"}
	}
	response, err := c.http.Do(request)
	if err != nil {
		// The wrapper quotes the URL, and a media URL is signed.
		cause := redact(errors.Unwrap(err).Error(), n)
		if dialing.Load() && !connected.Load() {
			return nil, unsent("could not connect to Meta: " + cause)
		}
		return nil, unanswered(method, "Meta did not answer: "+cause)
	}
	if response.StatusCode/100 != 2 {
		defer response.Body.Close()
		return nil, refusal(method, response, readJSON(response.Body), n)
	}
	return response, nil
}

// readJSON returns the zero Result for a body that is cut short, too large or not JSON.
func readJSON(body io.Reader) gjson.Result {
	data, err := io.ReadAll(io.LimitReader(body, maxResponseBytes))
	if err != nil || !elements.ValidJSON(data) {
		return gjson.Result{}
	}
	return gjson.ParseBytes(data)
}

func refusal(method string, response *http.Response, answer gjson.Result, n Number) *Error {
	status := response.StatusCode
	bare := fmt.Sprintf("HTTP %d without a Graph API error", status)
	var e *Error
	switch {
	case answer.Get("error.code").Exists():
		e = graphError(answer.Get("error"), status)
		// Meta quotes a malformed token back.
		e.Message = redact(e.Message, n)
	case status == http.StatusTooManyRequests:
		e = &Error{Action: SlowNumber, RetryAfter: time.Second, Message: bare}
	case status == http.StatusRequestTimeout:
		e = unsent(bare)
	case status/100 == 3 || status/100 == 4:
		e = &Error{Action: Permanent, Message: bare}
	default: // a gateway may have passed the request on before it gave up
		e = unanswered(method, bare)
	}
	e.HTTPStatus = status
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 32); err == nil {
		e.RetryAfter = max(e.RetryAfter, min(time.Duration(seconds)*time.Second, time.Hour))
	}
	return e
}

func redact(text string, n Number) string { return strings.ReplaceAll(text, n.Token, "[token]") }

func permanent(format string, args ...any) *Error {
	return &Error{Action: Permanent, Message: fmt.Sprintf(format, args...)}
}

func unsent(message string) *Error {
	return &Error{Action: Retry, RetryAfter: time.Second, Message: message}
}

// unanswered is for a request that may have been carried out. A read is safe to repeat all the same.
func unanswered(method, message string) *Error {
	if method == http.MethodGet {
		return unsent(message)
	}
	return &Error{Action: Unknown, Message: message}
}
