package knowledge

import (
	"bytes"
	"cmp"
	"slices"
)

const (
	// candidates is how many passages each way of searching puts forward.
	candidates = 30
	// fusionDamping is low, so that the first of one ranking beats a passage that is middling in both.
	fusionDamping = 4
)

// place names a passage.
type place struct {
	source SourceID
	n      int
}

type scored struct {
	place
	score float32
}

// best keeps the highest scores, in order. A tie goes to the newer source, then to the earlier passage.
type best struct {
	limit int
	found []scored
}

func (b *best) offer(at place, score float32) {
	if len(b.found) == b.limit && score < b.found[b.limit-1].score {
		return
	}
	offered := scored{at, score}
	i, _ := slices.BinarySearchFunc(b.found, offered, func(x, y scored) int {
		return cmp.Or(cmp.Compare(y.score, x.score), bytes.Compare(y.source[:], x.source[:]), x.n-y.n)
	})
	b.found = slices.Insert(b.found, i, offered)
	b.found = b.found[:min(len(b.found), b.limit)]
}

// fuse merges rankings by reciprocal rank, which needs no common scale.
func fuse(limit int, rankings ...[]scored) []scored {
	sums := map[place]float32{}
	for _, ranking := range rankings {
		for rank, s := range ranking {
			sums[s.place] += 1 / float32(fusionDamping+rank)
		}
	}
	top := best{limit: limit}
	for at, sum := range sums {
		top.offer(at, sum)
	}
	return top.found
}

// columns gives places as the arrays of a query.
func columns(found []scored) (sources []SourceID, places []int) {
	for _, s := range found {
		sources, places = append(sources, s.source), append(places, s.n)
	}
	return sources, places
}
