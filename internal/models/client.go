package models

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

// Client calls one provider. It is safe for concurrent use.
type Client struct {
	// Completed, if set before the Client is used, is told how each call to Complete
	// ended, unless the Client's own settings refused it.
	Completed func(context.Context, error)
	// Lessons start empty. Set them before the Client is used, to share them with the provider's other clients.
	Lessons Lessons

	http     *http.Client
	provider Provider // with its defaults filled in
	query    string   // of the base URL, such as Azure's api-version
	header   http.Header
	secrets  []string
	habits   quirks
	invalid  *fault // set when the provider's settings cannot work
	timeout  time.Duration
	spent    func(ctx context.Context, model string, used Usage)
}

const (
	attemptTimeout = time.Minute
	maxCorrections = 24
	maxLessons     = 256
)

// Lessons is what each of a provider's models has refused.
type Lessons struct {
	cache *lru.Cache[lessonKey, adjustments]
}

// NewLessons returns Lessons with nothing in them.
func NewLessons() Lessons {
	cache, _ := lru.New[lessonKey, adjustments](maxLessons) // fails only on a size below 1
	return Lessons{cache}
}

// New does no I/O. Settings that cannot work fail each call as a BadRequest.
// Which addresses and redirects are allowed is up to httpClient.
func New(httpClient *http.Client, provider Provider) *Client {
	c := &Client{http: httpClient, timeout: attemptTimeout, Lessons: NewLessons()}

	base, err := url.Parse(strings.TrimSpace(provider.BaseURL))
	if err != nil || base.Host == "" || base.Scheme != "https" && base.Scheme != "http" {
		c.invalid = failure(BadRequest, "the provider's base URL is not an http or https URL")
		return c
	}
	provider.APIKey = strings.TrimSpace(provider.APIKey)
	provider.API = cmp.Or(provider.API, DefaultAPI(provider.BaseURL))
	provider.Dialect = cmp.Or(provider.Dialect, dialectOf(base))
	if provider.Dialect == Azure && strings.Trim(base.Path, "/") == "" {
		base.Path = "/openai/v1" // the portal shows only the resource's address
	}
	c.header, c.secrets = provider.header(), provider.secrets(base)
	c.query, base.RawQuery, base.Fragment = base.RawQuery, "", ""
	provider.BaseURL = strings.TrimRight(base.String(), "/")
	c.provider = provider
	c.habits = provider.habits()
	c.invalid = provider.check(c.header)
	return c
}

func (c *Client) complete(ctx context.Context, req Request) (Response, error) {
	key := lessonKey{req.Model, req.ReasoningEffort, len(req.Tools) > 0}
	adjusted, _ := c.Lessons.cache.Get(key)
	corrections := 0
	retries := backoff{window: req.RetryFor}
	var total Response
	for {
		p := c.prompt(req, adjusted)
		x := exchange{client: c}
		var step Response
		wanted := ctx.Err() == nil
		f := x.run(ctx, c.timeoutFor(p.ReasoningEffort), func(ctx context.Context) (f *fault) {
			if c.provider.API == Responses {
				step, f = p.askResponses(ctx, &x)
			} else {
				step, f = p.askChat(ctx, &x)
			}
			return f
		})
		if f == nil && step.Usage == (Usage{}) { // or a budget would never be spent
			step.Usage = Usage{Input: req.Tokens(), Output: Message{Text: step.Text, Calls: step.Calls}.tokens()}
		}
		total.Usage = total.Usage.Add(step.Usage.plausible())
		if x.sent && wanted {
			total.Attempts++
		}
		if f == nil && req.ForbidTools && len(step.Calls) > 0 {
			if step.Calls = nil; step.Text == "" {
				f = failure(Refused, "the model kept calling tools when it was asked to answer")
			}
		}
		if f == nil {
			// Only success proves that an adjustment was the right one.
			if corrections > 0 {
				c.Lessons.cache.Add(key, adjusted.lasting())
			}
			step.Usage, step.Attempts, step.Adjustments = total.Usage, total.Attempts, adjusted.describe(req)
			return step, nil
		}
		if corrections < maxCorrections && adjusted.learn(f, p) {
			corrections++
		} else if !retries.wait(ctx, f) {
			return total, c.report(ctx, f, total.Usage)
		}
	}
}

// timeoutFor leaves a model that was told to think hard the time to do so.
func (c *Client) timeoutFor(effort string) time.Duration {
	if effort == "high" || effort == "xhigh" || effort == "max" {
		return 3 * c.timeout
	}
	return c.timeout
}

// Models lists the names of the provider's models in order. Someone is waiting
// to hear whether the provider works, so nothing is retried.
func (c *Client) Models(ctx context.Context) ([]string, error) {
	var names []string
	x := exchange{client: c}
	if c.provider.Dialect == Anthropic {
		x.query = "limit=1000" // its pages hold 20
	}
	f := x.run(ctx, c.timeout, func(ctx context.Context) *fault {
		list, err := x.api().ListModels(ctx)
		if err != nil || list.Models == nil && x.holdsError() {
			return x.fault(err)
		}
		for _, model := range list.Models {
			names = append(names, strings.TrimPrefix(model.ID, "models/")) // Gemini's prefix
		}
		return nil
	})
	if f != nil {
		return nil, c.report(ctx, f, Usage{})
	}
	slices.Sort(names)
	return names, nil
}

const maxMessageBytes = 600

// report is the one way out for a fault, so that no secret leaves with it.
func (c *Client) report(ctx context.Context, f *fault, usage Usage) error {
	if ctx.Err() == context.Canceled {
		return fmt.Errorf("call the model provider: %w", context.Canceled)
	}
	message := f.message
	for _, secret := range c.secrets {
		message = strings.ReplaceAll(message, secret, "[redacted]")
	}
	if len(message) > maxMessageBytes {
		message = message[:maxMessageBytes] + "…"
	}
	message = strings.ToValidUTF8(strings.ReplaceAll(message, "\x00", ""), "") // PostgreSQL stores neither
	return &Error{Kind: f.kind, Status: f.status, Message: message + f.advice, Usage: usage, cause: f.cause}
}
