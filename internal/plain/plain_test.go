package plain_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/plain"
)

func TestClipKeepsAllTheWholeCharactersThatFit(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text")
		limit := rapid.IntRange(0, len(text)).Draw(t, "limit")
		got := plain.Clip(text, limit)
		if limit == len(text) {
			if got != text {
				t.Fatalf("got %q", got)
			}
			return
		}
		kept, marked := strings.CutSuffix(got, "…")
		rest, isStart := strings.CutPrefix(text, kept)
		if _, next := utf8.DecodeRuneInString(rest); !marked || !isStart || !utf8.ValidString(got) || len(kept) > limit || len(kept)+next <= limit {
			t.Fatalf("got %q", got)
		}
	})
}
