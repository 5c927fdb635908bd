package websearch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxResults    = 5
	maxReplyBytes = 2 << 20
	searchTimeout = 20 * time.Second
)

type engine struct {
	name    string
	request func(ctx context.Context, urls URLs, key, query string, inBrazil bool) (*http.Request, error)
	// These are paths in a reply. Every good one has answered, even with no results.
	answered, results, snippet string
}

var engines = map[string]engine{
	"tavily": {name: "Tavily", request: askTavily, answered: "results", results: "results", snippet: "content"},
	"brave":  {name: "Brave", request: askBrave, answered: "query", results: "web.results", snippet: "description"},
}

func askTavily(ctx context.Context, urls URLs, key, query string, inBrazil bool) (*http.Request, error) {
	fields := map[string]any{"query": query, "max_results": maxResults, "search_depth": "basic"}
	if inBrazil {
		fields["country"] = "brazil"
	}
	body, _ := json.Marshal(fields) // texts and a number always encode
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, urls.Tavily+"/search", bytes.NewReader(body))
	if err == nil {
		request.Header = http.Header{"Authorization": {"Bearer " + key}, "Content-Type": {"application/json"}}
	}
	return request, err
}

func askBrave(ctx context.Context, urls URLs, key, query string, inBrazil bool) (*http.Request, error) {
	fields := url.Values{"q": {query}, "count": {strconv.Itoa(maxResults)}, "text_decorations": {"false"}}
	if inBrazil {
		fields.Set("country", "BR")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, urls.Brave+"/res/v1/web/search?"+fields.Encode(), nil)
	if err == nil {
		request.Header = http.Header{"X-Subscription-Token": {key}, "Accept": {"application/json"}}
	}
	return request, err
}

type result struct {
	Title   string `json:"title"`
	URL     string `json:"url"`
	Snippet string `json:"snippet"`
}

// search fails only with a [fault.Error], which never holds the key.
func (s *Service) search(ctx context.Context, account Input, query string, inBrazil bool) ([]result, error) {
	ctx, cancel := context.WithTimeout(ctx, searchTimeout)
	defer cancel()
	engine := engines[account.Engine]
	status, reply, err := s.fetch(engine.request(ctx, s.URLs, account.APIKey, query, inBrazil))
	switch {
	case err != nil:
		return nil, fault.Conflict("%s could not be reached: %v", engine.name, fault.WithoutURL(err))
	case status != http.StatusOK:
		cause := cmp.Or(reply.Get("detail.error").Str, reply.Get("error.detail").Str, http.StatusText(status))
		return nil, fault.Conflict("%s answered %d: %s", engine.name, status, plain.Clip(strings.ReplaceAll(cause, account.APIKey, "[redacted]"), 300))
	case !reply.Get(engine.answered).Exists():
		return nil, fault.Conflict("%s's answer could not be read", engine.name)
	}
	var results []result
	for _, found := range reply.Get(engine.results).Array() {
		text := func(path string, limit int) string {
			return plain.Clip(html.UnescapeString(found.Get(path).Str), limit)
		}
		if address := found.Get("url").Str; len(results) < maxResults && len(address) <= maxURL {
			results = append(results, result{text("title", 200), address, text(engine.snippet, 800)})
		}
	}
	return results, nil
}

func (s *Service) fetch(request *http.Request, err error) (status int, reply gjson.Result, _ error) {
	if err != nil {
		return 0, reply, err
	}
	response, err := s.Guard.Client().Do(request)
	if err != nil {
		return 0, reply, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	return response.StatusCode, gjson.ParseBytes(body), err
}
