package knowledge

import (
	"context"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/document"
	"github.com/prosahq/prosa/internal/id"
)

const (
	// A posting is a passage's place in two bytes, how often it has the term, and its length.
	postingBytes      = 4
	maxSourcePassages = 20_000
	maxSourceTerms    = 250_000
	// headingWeight is how many times a word of the heading counts.
	headingWeight = 2

	// BM25's usual constants.
	saturation   = 1.2
	lengthWeight = 0.75
)

// invert gives the terms of a source with their postings, and the sum of its passages' lengths.
func invert(passages []document.Passage) (all []string, postings [][]byte, words int) {
	index, counts := map[string][]byte{}, map[string]int{}
	for n, passage := range passages {
		clear(counts)
		length := 0
		for _, term := range terms(passage.Heading) {
			counts[term] += headingWeight
			length++
		}
		for _, term := range terms(passage.Text) {
			counts[term]++
			length++
		}
		length = min(length, math.MaxUint8)
		words += length
		for term, count := range counts {
			index[term] = append(index[term], byte(n>>8), byte(n), byte(min(count, math.MaxUint8)), byte(length)) //nolint:gosec // all are bounded
		}
	}
	all = slices.Sorted(maps.Keys(index))
	for _, term := range all {
		postings = append(postings, index[term])
	}
	return all, postings, words
}

const sqlPostings = `
SELECT t.* FROM unnest($2::text[]) AS asked (word),
LATERAL (SELECT source_id, term, postings FROM knowledge_terms WHERE tenant_id = $1 AND term = word OFFSET 0) t`

// byWords ranks the passages that have any of a question's terms, by BM25: rare terms
// count most, so a customer's small talk neither hides an answer nor outweighs it.
func byWords(ctx context.Context, tx pgx.Tx, tenant id.Tenant, asked []string) ([]scored, error) {
	var passages, words float64
	err := tx.QueryRow(ctx, `SELECT coalesce(sum(passages), 0), coalesce(sum(words), 0) FROM knowledge_sources WHERE tenant_id = $1`, tenant).Scan(&passages, &words)
	if err != nil {
		return nil, err
	}
	type entry struct {
		Source   SourceID
		Term     string
		Postings []byte
	}
	rows, _ := tx.Query(ctx, sqlPostings, tenant, asked)
	entries, err := pgx.CollectRows(rows, pgx.RowToStructByPos[entry])
	if err != nil {
		return nil, err
	}
	having, bySource := map[string]float64{}, map[SourceID][]*entry{}
	for i, e := range entries {
		having[e.Term] += float64(len(e.Postings) / postingBytes)
		bySource[e.Source] = append(bySource[e.Source], &entries[i])
	}

	top := best{limit: candidates}
	var scores []float32
	for source, entries := range bySource {
		scores = scores[:0]
		for _, e := range entries {
			rarity := math.Log(1 + (passages-having[e.Term]+0.5)/(having[e.Term]+0.5))
			for posting := range slices.Chunk(e.Postings, postingBytes) {
				n, count, length := int(binary.BigEndian.Uint16(posting)), float64(posting[2]), float64(posting[3])
				if n >= len(scores) {
					scores = append(scores, make([]float32, n+1-len(scores))...)
				}
				scores[n] += float32(rarity * count / (count + saturation*(1-lengthWeight+lengthWeight*length*passages/words)))
			}
		}
		for n, score := range scores {
			if score > 0 {
				top.offer(place{source, n}, score)
			}
		}
	}
	return top.found, nil
}
