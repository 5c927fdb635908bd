package apptest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/tidwall/gjson"
)

// JSON is an object to send.
type JSON = map[string]any

// encode writes a value as JSON. A []byte goes as it is, even if it is not JSON.
func encode(value any) []byte {
	if raw, ok := value.([]byte); ok || value == nil {
		return raw
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Client calls the HTTP API with one key. Paths follow /api/v1.
type Client struct {
	app *App
	Key string
}

// Try makes a call that may be refused.
func (c Client) Try(method, path string, body any) (status int, reply gjson.Result) {
	c.app.t.Helper()
	status, text, err := c.app.request(method, c.app.URL+"/api/v1"+path, encode(body), "Authorization", "Bearer "+c.Key)
	must(c.app.t, err)
	return status, gjson.Parse(text)
}

func (c Client) succeed(method, path string, body any) gjson.Result {
	c.app.t.Helper()
	status, reply := c.Try(method, path, body)
	if status >= http.StatusMultipleChoices {
		c.app.t.Fatalf("%s %s: %d %s", method, path, status, reply.Raw)
	}
	return reply
}

// Get makes a call that must succeed, as do Post, Put, Patch and Delete.
func (c Client) Get(path string) gjson.Result {
	c.app.t.Helper()
	return c.succeed(http.MethodGet, path, nil)
}

func (c Client) Post(path string, body any) gjson.Result {
	c.app.t.Helper()
	return c.succeed(http.MethodPost, path, body)
}

func (c Client) Put(path string, body any) gjson.Result {
	c.app.t.Helper()
	return c.succeed(http.MethodPut, path, body)
}

func (c Client) Patch(path string, body any) gjson.Result {
	c.app.t.Helper()
	return c.succeed(http.MethodPatch, path, body)
}

func (c Client) Delete(path string) {
	c.app.t.Helper()
	c.succeed(http.MethodDelete, path, nil)
}

func (a *App) request(method, url string, body []byte, header, value string) (status int, text string, err error) {
	request, err := http.NewRequestWithContext(a.t.Context(), method, url, bytes.NewReader(body))
	if err != nil {
		return 0, "", err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(header, value)
	response, err := a.http.Do(request)
	if err != nil {
		return 0, "", err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return response.StatusCode, string(reply), err
}
