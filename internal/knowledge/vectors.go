package knowledge

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/prosahq/prosa/internal/id"
)

const (
	// sketchBytes holds the signs of an embedding's first 512 dimensions.
	sketchBytes = 64
	// shortlist is how many passages are compared in full.
	shortlist = 200
)

func sketch(vector []float32) []byte {
	signs := make([]byte, sketchBytes)
	for i, x := range vector[:min(len(vector), 8*sketchBytes)] {
		if x > 0 {
			signs[i/8] |= 1 << (i % 8)
		}
	}
	return signs
}

// pack keeps a vector's direction in a byte a dimension, with 128 for zero.
func pack(vector []float32) []byte {
	largest := math.SmallestNonzeroFloat32
	for _, x := range vector {
		largest = max(largest, math.Abs(float64(x)))
	}
	packed := make([]byte, len(vector))
	for i, x := range vector {
		packed[i] = byte(math.Round(128 + 127*float64(x)/largest))
	}
	return packed
}

// closeness is the cosine of the angle between two vectors, times the length of the first.
func closeness(question []float32, packed []byte) float32 {
	var product, square float32
	for i, b := range packed[:min(len(packed), len(question))] {
		x := float32(b) - 128
		product, square = product+x*question[i], square+x*x
	}
	return product / float32(math.Sqrt(float64(max(square, 1))))
}

// weights has, for each byte of a sketch and each of its values, the sum of the question's dimensions whose bits are set.
type weights [sketchBytes][256]float32

func weigh(question []float32) *weights {
	w := new(weights)
	for i, x := range question[:min(len(question), 8*sketchBytes)] {
		bit := 1 << (i % 8)
		for lower := range bit {
			w[i/8][bit|lower] = w[i/8][lower] + x
		}
	}
	return w
}

func (w *weights) score(signs *[sketchBytes]byte) float32 {
	var a, b, c, d float32 // separate sums do not wait for each other
	for i := 0; i < sketchBytes; i += 4 {
		a, b, c, d = a+w[i][signs[i]], b+w[i+1][signs[i+1]], c+w[i+2][signs[i+2]], d+w[i+3][signs[i+3]]
	}
	return a + b + c + d
}

const sqlVectors = `
SELECT v.* FROM unnest($1::uuid[], $2::int[]) AS wanted (source, place),
LATERAL (SELECT source_id, n, vector FROM knowledge_vectors WHERE source_id = source AND n = place OFFSET 0) v`

// byMeaning ranks passages by their embeddings: all of them roughly, and then the best exactly.
func byMeaning(ctx context.Context, tx pgx.Tx, tenant id.Tenant, question []float32) ([]scored, error) {
	var (
		at    place
		bytes pgtype.DriverBytes
	)
	rough, w := best{limit: shortlist}, weigh(question)
	rows, _ := tx.Query(ctx, `SELECT source_id, first, signs FROM knowledge_sketches WHERE tenant_id = $1 AND dimensions = $2`, tenant, len(question))
	_, err := pgx.ForEachRow(rows, []any{&at.source, &at.n, &bytes}, func() error {
		for signs := bytes; len(signs) >= sketchBytes; signs, at.n = signs[sketchBytes:], at.n+1 {
			rough.offer(at, w.score((*[sketchBytes]byte)(signs)))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	exact := best{limit: candidates}
	sources, places := columns(rough.found)
	rows, _ = tx.Query(ctx, sqlVectors, sources, places)
	_, err = pgx.ForEachRow(rows, []any{&at.source, &at.n, &bytes}, func() error {
		if score := closeness(question, bytes); score > 0 {
			exact.offer(at, score)
		}
		return nil
	})
	return exact.found, err
}
