package knowledge

import (
	"context"
	"encoding/json"
	"log/slog"

	"github.com/prosahq/prosa/internal/toolkit"
)

// Group gives the built-in tools.
func (s *Store) Group() toolkit.Group {
	return toolkit.Group{Name: "knowledge", Tools: []toolkit.Tool{{
		Name: "search_knowledge",
		Description: "Searches the business's documents and pages. Use it before answering about policies, services or how things work. " +
			"Answer only from the passages, and name the source (and page) you used.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string",` +
			`"description":"The question and a few synonyms, in the business's language."}},"required":["query"]}`),
		ReadOnly: true, Idempotent: true,
		Run: toolkit.Func(s.searchTool),
	}}}
}

func (s *Store) searchTool(ctx context.Context, call toolkit.Call, in struct{ Query string }) (toolkit.Result, error) {
	results, err := s.Search(ctx, call.Tenant, Question{Query: in.Query})
	if err != nil {
		return toolkit.Result{}, err
	}
	if results.EmbeddingError != "" {
		slog.WarnContext(ctx, "knowledge was searched by words alone", "tenant", call.Tenant, "error", results.EmbeddingError)
	}
	if len(results.Items) == 0 {
		return toolkit.Result{Data: "Nothing found. Try other words, or say that you do not know."}, nil
	}
	for i := range results.Items {
		results.Items[i].SourceID = SourceID{} // of no use to a model
	}
	return toolkit.Result{Data: results.Items}, nil
}
