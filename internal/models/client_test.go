package models

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

func TestDefaultsFromTheAddress(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]Dialect{
		"https://api.openai.com/v1":                               OpenAI,
		"https://EU.api.openai.com/v1":                            OpenAI,
		"https://api.openai.com.example/v1":                       Generic,
		"https://shop.openai.azure.com":                           Azure,
		"https://generativelanguage.googleapis.com/v1beta/openai": Gemini,
		"https://api.anthropic.com/v1":                            Anthropic,
		"https://api.deepseek.com":                                DeepSeek,
		"https://api.groq.com/openai/v1":                          Groq,
		"https://openrouter.ai/api/v1":                            OpenRouter,
		"http://gpu:11434/v1":                                     Ollama,
	} {
		base, _ := url.Parse(address)
		if got := dialectOf(base); got != want || (DefaultAPI(address) == Responses) != (want == OpenAI) {
			t.Errorf("%s: %s over %s, want %s", address, got, DefaultAPI(address), want)
		}
	}
}

func TestSettingsThatCannotWork(t *testing.T) {
	t.Parallel()
	const address = "http://provider.invalid"
	nowhere := &http.Client{Transport: farEnd(func(*http.Request) (*http.Response, error) {
		t.Error("a request was sent")
		return nil, io.EOF
	})}
	for text, provider := range map[string]Provider{
		"base URL":             {BaseURL: "provider.invalid/v1"},
		`unknown api "soap"`:   {BaseURL: address, API: "soap"},
		`unknown dialect "x"`:  {BaseURL: address, Dialect: "x"},
		"Authorization header": {BaseURL: address, APIKey: "two\nlines"},
	} {
		_, err := New(nowhere, provider).Complete(t.Context(), question())
		_ = wantError(t, err, BadRequest, text)
	}
}

func TestForbiddenCallsAreNotReturned(t *testing.T) {
	t.Parallel()
	req := question()
	req.ForbidTools = true
	_, err := scripted(answers(200, usualReply(Chat, false))).Complete(t.Context(), req)
	_ = wantError(t, err, Refused, "kept calling tools")

	withText := strings.Replace(usualReply(Chat, false), `"content":null`, `"content":"Soon."`, 1)
	if resp, err := scripted(answers(200, withText)).Complete(t.Context(), req); err != nil || resp.Text != "Soon." || resp.Calls != nil {
		t.Errorf("response = %+v, %v", resp, err)
	}
}

func TestRefusedToolIsRememberedUntilItsSchemaChanges(t *testing.T) {
	t.Parallel()
	client := serve(t, Provider{}, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if tool := gjson.GetBytes(body, "tools.1.function"); tool.Get("strict").Bool() && tool.Get("parameters.properties.day").Exists() {
			send(w, 400, `{"error":{"param":"tools[1].function.parameters"}}`)
			return
		}
		send(w, 200, usualReply(Chat, true))
	})
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			if _, err := client.Complete(t.Context(), question()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if resp, _ := client.Complete(t.Context(), question()); resp.Attempts != 1 || len(resp.Adjustments) != 1 {
		t.Errorf("same schema: %+v", resp)
	}
	req := question()
	req.Tools = []Tool{testTools[0], {Name: "free_slots"}}
	if resp, _ := client.Complete(t.Context(), req); resp.Attempts != 1 || resp.Adjustments != nil {
		t.Errorf("new schema: %+v", resp)
	}
}

func TestAdjustmentThatDidNotHelpIsForgotten(t *testing.T) {
	t.Parallel()
	refusal := answers(400, `{"error":{"param":"tools[0]"}}`)
	client := scripted(refusal, refusal, refusal, refusal, answers(200, usualReply(Chat, true)))
	if resp, err := client.Complete(t.Context(), question()); err == nil || resp.Attempts != 4 {
		t.Fatalf("the last tool must not be left out: %+v, %v", resp, err)
	}
	if resp, err := client.Complete(t.Context(), question()); err != nil || resp.Adjustments != nil || resp.Replay != nil {
		t.Errorf("response = %+v, %v", resp, err)
	}
}

func TestFilesThatDoNotFitAreLeftOut(t *testing.T) {
	t.Parallel()
	req := question()
	req.Messages[0].Files = []File{{MIME: pdfType, Data: []byte("pdf")}}
	for _, refusal := range []farEnd{answers(413, ""), answers(400, `{"error":{"code":"context_length_exceeded"}}`)} {
		resp, err := scripted(refusal, answers(200, usualReply(Chat, true))).Complete(t.Context(), req)
		if err != nil || !slices.Equal(resp.Adjustments, []string{"PDFs left out"}) {
			t.Errorf("response = %+v, %v", resp, err)
		}
	}
}

func TestOneConnectionServesErrorsAndAnswers(t *testing.T) {
	t.Parallel()
	peers := make(chan string, 4)
	client := serve(t, Provider{}, func(w http.ResponseWriter, r *http.Request) {
		peers <- r.RemoteAddr
		send(w, []int{200, 401}[len(peers)%2], usualReply(Chat, true)+strings.Repeat("\n", 300<<10))
	})
	for range cap(peers) {
		_, _ = client.Complete(t.Context(), question())
	}
	if used := slices.Compact([]string{<-peers, <-peers, <-peers, <-peers}); len(used) != 1 {
		t.Errorf("connections = %q", used)
	}
}

func TestModels(t *testing.T) {
	t.Parallel()
	list := func(w http.ResponseWriter, r *http.Request) {
		send(w, 200, fmt.Sprintf(`{"data":[{"id":"models/b"},{"id":"a"},{"id":%q}]}`, r.RequestURI))
	}
	names, err := serve(t, Provider{Dialect: Anthropic}, list).Models(t.Context())
	if err != nil || !slices.Equal(names, []string{"/models?limit=1000", "a", "b"}) {
		t.Errorf("models = %q, %v", names, err)
	}
	_, err = scripted(answers(200, `{"error":{"code":401,"message":"No key"}}`)).Models(t.Context())
	_ = wantError(t, err, Auth, "No key")
}

func TestTranscribe(t *testing.T) {
	t.Parallel()
	var busy sync.Once
	client := serve(t, Provider{}, func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("file")
		if err != nil {
			t.Error(err)
			return
		}
		data, _ := io.ReadAll(file)
		status := 200
		busy.Do(func() { status = 503 })
		send(w, status, fmt.Sprintf(`{"text":" %s %s %s %s"}`, r.FormValue("model"), r.FormValue("language"), header.Filename, data))
	})
	text, err := client.Transcribe(t.Context(), "whisper-1", File{MIME: "audio/ogg; codecs=opus", Data: []byte("voice")}, "pt-BR")
	if err != nil || text != "whisper-1 pt audio.ogg voice" {
		t.Errorf("text = %q, %v", text, err)
	}
	_, err = client.Transcribe(t.Context(), "whisper-1", File{MIME: "audio/amr"}, "")
	_ = wantError(t, err, BadRequest, `"audio/amr"`)
	_, err = client.Transcribe(t.Context(), "whisper-1", File{MIME: "audio/ogg", Data: make([]byte, maxAudioBytes+1)}, "")
	_ = wantError(t, err, BadRequest, "25 MB")
}

func TestNarrowedSchemaIsBounded(t *testing.T) {
	t.Parallel()
	// Each definition uses the next twice, and the last leads back to the root.
	var definitions strings.Builder
	for i := range 60 {
		fmt.Fprintf(&definitions, `"d%d":{"type":"object","properties":{"z":{"$ref":"#/$defs/d%d"},"a":{"anyOf":[{"type":"array","items":{"$ref":"#/$defs/d%[2]d"}},{"type":"null"}]}}},`, i, i+1)
	}
	got := narrowSchema([]byte(`{"type":"object","properties":{"tree":{"$ref":"#/$defs/d0"}},"$defs":{` + definitions.String() + `"d60":{"$ref":"#"}}}`))
	if !json.Valid(got) || strings.Contains(string(got), "$") || len(got) > 2*maxInlinedBytes {
		t.Errorf("got %d bytes: %.200s", len(got), got)
	}
	if keys := gjson.GetBytes(got, "properties.tree.properties.@keys").Raw; keys != `["z","a"]` {
		t.Errorf("keys = %s", keys)
	}
}

// BenchmarkComplete is the client's own cost for one step, with no network.
func BenchmarkComplete(b *testing.B) {
	client := scripted(answers(200, usualReply(Chat, false)))
	req := question()
	req.Messages = append([]Message{{Role: System, Text: strings.Repeat("Help the customer. ", 50)}, {Role: System, Text: "It is 09:00."}}, req.Messages...)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.Complete(b.Context(), req); err != nil {
			b.Fatal(err)
		}
	}
}
