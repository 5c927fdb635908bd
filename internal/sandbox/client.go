package sandbox

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/prosahq/prosa/internal/db"
)

type object = map[string]any

// client calls the public API, as any tenant's script would.
type client struct {
	origin, key string
	// A person has a session's cookies and a tenant in place of a key.
	cookies http.CookieJar
	tenant  string
}

// refusal is an answer of the API that is not a success.
type refusal struct {
	call   string
	Status int
	Detail string
	Errors []struct{ Location, Message string }
}

func (r *refusal) Error() string {
	text := fmt.Sprintf("%s answered %d: %s", r.call, r.Status, r.Detail)
	for _, cause := range r.Errors {
		if !strings.Contains(r.Detail, cause.Message) {
			text += "; " + cause.Location + ": " + cause.Message
		}
	}
	return text
}

// call sends body, if there is one, and decodes the answer into reply, if there is one.
func (c client) call(ctx context.Context, method, path string, body object, reply any) error {
	var payload bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&payload).Encode(body); err != nil {
			return err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.origin+"/api/v1"+path, &payload)
	if err != nil {
		return err
	}
	if c.cookies == nil {
		request.Header.Set("Authorization", "Bearer "+c.key)
	} else {
		request.Header.Set("Prosa-Tenant", c.tenant)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Jar: c.cookies}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		refused := &refusal{call: method + " " + path, Status: response.StatusCode}
		_ = json.NewDecoder(response.Body).Decode(refused) // the status alone is enough
		return refused
	}
	if reply == nil {
		return nil
	}
	return json.NewDecoder(response.Body).Decode(reply)
}

// list gives the first page of a list.
func list[T any](ctx context.Context, c client, path string) ([]T, error) {
	var page db.List[T]
	err := c.call(ctx, http.MethodGet, path, nil, &page)
	return page.Items, err
}
