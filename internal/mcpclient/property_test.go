package mcpclient

import (
	"bufio"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestEventsSurviveAnyFraming(t *testing.T) {
	t.Parallel()
	line := rapid.StringMatching(`[^\r\n]{1,40}`)
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOf(rapid.SliceOfN(line, 1, 4)).Draw(t, "events")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "end")
		var stream strings.Builder
		for _, lines := range events {
			stream.WriteString(": keep-alive" + end + "data: " + strings.Join(lines, end+"data: ") + end + end)
		}
		source := rapid.SampledFrom([]*bufio.Reader{
			bufio.NewReaderSize(strings.NewReader(stream.String()), 16),
			bufio.NewReader(iotest.OneByteReader(strings.NewReader(stream.String()))),
		}).Draw(t, "source")
		reader := eventReader{r: source}
		for _, lines := range events {
			if _, data, err := reader.next(); err != nil || string(data) != strings.Join(lines, "\n") {
				t.Fatalf("next = %q, %v; want %q", data, err, lines)
			}
		}
	})
}

func TestCutReplyIsNeverAResult(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		words, _ := json.Marshal(rapid.String().Draw(t, "words"))
		whole := `{"id":1,"result":{"structuredContent":{"result":{}},"content":[` + string(words) + `]}}`
		cut := rapid.IntRange(0, len(whole)).Draw(t, "cut")
		if _, err := parseMessage([]byte(whole[:cut])); (err == nil) != (cut == len(whole)) {
			t.Fatalf("parseMessage(%q): %v", whole[:cut], err)
		}
	})
}

func TestSecretIsMaskedAnywhere(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		secret := rapid.StringMatching(`[A-Z0-9/+="]{8,40}`).Draw(t, "secret")
		message := rapid.String().Draw(t, "before") + secret + rapid.String().Draw(t, "after")
		if got := newSecrets(Config{Header: http.Header{"K": {"Token " + secret}}}).mask(message); strings.Contains(got, secret) {
			t.Fatalf("mask = %q", got)
		}
	})
}
