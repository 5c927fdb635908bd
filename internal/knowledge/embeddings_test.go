package knowledge_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

// embedder is a stand-in provider. Its embeddings have a dimension for each of a few subjects.
type embedder struct {
	provider string
	// allowed is how many more requests it answers, and texts how many it has embedded.
	allowed, texts atomic.Int64
}

var subjects = [][]string{{"dog", "puppy"}, {"pool", "swim"}, {"filler"}}

func newEmbedder(t *testing.T, app *apptest.App) *embedder {
	e := new(embedder)
	e.allowed.Store(1000)
	url := site(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Model string
			Input []string
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.Model == "chat" || e.allowed.Add(-1) < 0 {
			http.Error(w, `{"error":{"message":"not now, the-key"}}`, http.StatusServiceUnavailable)
			return
		}
		var data []object
		for i, text := range slices.Backward(request.Input) {
			vector := make([]float32, 600)
			for d, words := range subjects {
				if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) }) {
					vector[100*d] = 0.5
				}
			}
			data = append(data, object{"index": i, "embedding": vector})
		}
		e.texts.Add(int64(len(data)))
		_ = json.NewEncoder(w).Encode(object{"data": data})
	})
	e.provider = app.Post("/model-providers", object{"name": "Embedder", "base_url": url, "api_key": "the-key"}).Get("id").Str
	return e
}

func (e *embedder) settings(model string) object {
	return object{"embeddings": object{"provider_id": e.provider, "model": model}}
}

func configure(t *testing.T, app *apptest.App, settings object) {
	t.Helper()
	if status, reply := app.Try(http.MethodPut, "/knowledge/settings", settings); status != http.StatusOK {
		t.Fatalf("%d %s", status, reply.Raw)
	}
}

// guide has more passages than a search compares in full.
func guide() string {
	var text strings.Builder
	for i := range 298 {
		fmt.Fprintf(&text, "# Part %d\nfiller\n", i)
	}
	return text.String() + "# Pets\nA dog may stay.\n# Leisure\nThe pool is warm."
}

func TestEmbeddingsFindWhatWordsCannot(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	e, source := newEmbedder(t, app), upload(app, "guide.md", guide())
	await(app, source, "ready")
	has(t, search(app.Client, "my puppy"), "[items,embeddings]", "[[],false]")

	refused(t, app.Client, http.MethodPut, "/knowledge/settings", e.settings("chat"), 422, "not now, [redacted]")
	refused(t, app.NewTenant().Client, http.MethodPut, "/knowledge/settings", e.settings("small"), 422, "no such model provider")
	configure(t, app, e.settings("small"))
	await(app, source, "ready")
	has(t, search(app.Client, "my puppy"), "[items.#.heading,embeddings]", `[["Pets"],true]`)
	has(t, search(app.Client, "a warm swim with my puppy"), "items.#.heading", `["Leisure","Pets"]`)

	e.allowed.Store(0)
	has(t, search(app.Client, "a warm swim with my puppy"), "[items.#.heading,embeddings,embedding_error]",
		`[["Leisure"],false,"the model provider answered 503: not now, [redacted]"]`)

	e.allowed.Store(1000)
	e.texts.Store(0)
	configure(t, app, e.settings("large"))
	await(app, source, "ready")
	if got := e.texts.Load(); got != 301 {
		t.Errorf("another model embedded %d texts", got)
	}
	configure(t, app, object{})
	if left := app.Count("knowledge_vectors") + app.Count("knowledge_sketches"); left != 0 {
		t.Errorf("%d rows are left", left)
	}
}

func TestEmbeddingGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	e := newEmbedder(t, app)
	configure(t, app, e.settings("small"))
	e.allowed.Store(3)
	source := upload(app, "guide.md", guide())
	app.Until("embedding is held up", func() bool { return app.Get(source).Get("embedding_error").Exists() })
	if held := app.Get(source); held.Get("state").Str != "embedding" || int(held.Get("progress").Num*100+0.5) != 32 {
		t.Errorf("got %s", held.Raw)
	}
	has(t, search(app.Client, "dogs"), "items.#.heading", `["Pets"]`)

	e.allowed.Store(1000)
	has(t, await(app, source, "ready"), "embedding_error", "")
	if got := e.texts.Load(); got != 301 {
		t.Errorf("%d texts were embedded", got)
	}
	app.Delete("/model-providers/" + e.provider)
	has(t, search(app.Client, "dogs"), "[items.#.heading,embeddings]", `[["Pets"],false]`)
}
