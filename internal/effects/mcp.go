package effects

import (
	"strings"

	"github.com/prosahq/prosa/internal/mcpclient"
)

// Readable prepares a server's result for [Read]. Only its text blocks may
// carry result keys, so any other block, such as an embedded file, is labelled.
func Readable(result mcpclient.Result) Result {
	texts := make([]string, len(result.Text))
	for i, text := range result.Text {
		if texts[i] = text; !result.IsText(i) && !strings.HasPrefix(text, "[") {
			texts[i] = "[" + result.Types[i] + "]\n" + text
		}
	}
	return Result{Text: texts, Structured: result.Structured, IsError: result.IsError}
}
