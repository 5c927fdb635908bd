package models

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	openai "github.com/sashabaranov/go-openai"
)

// Embed gives a vector for each text, in order and all of one length. Passing faults
// are retried for retryFor: zero means 20 seconds, and a negative value never.
func (c *Client) Embed(ctx context.Context, model string, texts []string, retryFor time.Duration) ([][]float32, error) {
	retries := backoff{window: retryFor}
	for {
		var vectors [][]float32
		x := exchange{client: c}
		f := x.run(ctx, c.timeout, func(ctx context.Context) *fault {
			reply, err := x.api().CreateEmbeddings(ctx, openai.EmbeddingRequestStrings{Model: openai.EmbeddingModel(model), Input: texts})
			if err != nil || len(reply.Data) == 0 {
				return x.fault(err)
			}
			slices.SortStableFunc(reply.Data, func(a, b openai.Embedding) int { return cmp.Compare(a.Index, b.Index) })
			for _, item := range reply.Data {
				if len(item.Embedding) > 0 && len(item.Embedding) == len(reply.Data[0].Embedding) {
					vectors = append(vectors, item.Embedding)
				}
			}
			if len(vectors) != len(texts) || len(reply.Data) != len(texts) {
				return failure(BadRequest, fmt.Sprintf("the model provider gave %d usable embeddings for %d texts", len(vectors), len(texts)))
			}
			return nil
		})
		if f == nil {
			x.count(ctx, model, textUsage(texts))
			return vectors, nil
		}
		if !retries.wait(ctx, f) {
			return nil, c.report(ctx, f, Usage{})
		}
	}
}
