package knowledge

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/secrets"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// BenchmarkSearch fills a tenant to both of its limits. Words follow Zipf's law, so questions
// have terms that most passages have. A question's embedding is a noisy copy of one passage's.
func BenchmarkSearch(b *testing.B) {
	const dimensions, perSource = 1536, maxPassages / maxSources
	ctx, tenant := b.Context(), id.New[id.Tenant]()
	database, guard := must(db.Open(ctx, dbtest.URL(b))), egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")})
	defer database.Close()
	s := &Store{DB: database, Guard: guard, Providers: providers.NewStore(database, must(secrets.New(secrets.NewKey())), guard)}
	must(database.AcrossTenants().Exec(ctx, `INSERT INTO tenants (id, name) VALUES ($1, 'Large')`, tenant))

	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 10, 50_000)
	words := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintf(&text, "word%d ", zipf.Uint64())
		}
		return text.String()
	}
	embedding := func(passage int, noise float64) []float32 {
		own, vector := rand.New(rand.NewPCG(3, uint64(passage))), make([]float32, dimensions)
		for i := range vector {
			vector[i] = float32(own.NormFloat64() + noise*random.NormFloat64())
		}
		return vector
	}
	var next atomic.Value
	next.Store(embedding(0, 0))
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(w).Encode(map[string]any{"data": []any{map[string]any{"embedding": next.Load()}}})
	}))
	defer provider.Close()

	for source := range maxSources {
		var text strings.Builder
		for n := range perSource {
			fmt.Fprintf(&text, "# p%d\n%s\n", source*perSource+n, words(70))
		}
		must(s.AddFile(ctx, tenant, "a.md", strings.NewReader(text.String())))
		must(0, s.read(ctx, must(s.claim(ctx))))
	}
	measure := func(b *testing.B) {
		var times []time.Duration
		found := 0
		for b.Loop() {
			target := random.IntN(maxPassages)
			next.Store(embedding(target, 2.3)) // a cosine of 0.4
			question, started := Question{Query: words(8)}, time.Now()
			results := must(s.Search(ctx, tenant, question))
			times = append(times, time.Since(started))
			if slices.ContainsFunc(results.Items, func(h Hit) bool { return h.Heading == fmt.Sprint("p", target) }) {
				found++
			}
		}
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
		b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		b.ReportMetric(float64(found)/float64(len(times)), "target-found")
	}
	b.Run("words", measure)

	created := must(s.Providers.Create(ctx, tenant, providers.Input{Name: "Stand-in", BaseURL: provider.URL, APIKey: "the-key"}))
	must(s.Configure(ctx, tenant, Settings{&Embeddings{created.ID, "any"}}))
	for done := 0; done < maxPassages; {
		c := must(s.claim(ctx))
		var first int
		must(fmt.Sscanf(must(s.Passages(ctx, tenant, c.source, db.Page{Limit: 1})).Items[0].Heading, "p%d", &first))
		var vectors [][]float32
		for n := c.embedded; n < min(c.embedded+embedBatch, perSource); n++ {
			vectors = append(vectors, embedding(first+n, 0))
		}
		must(0, s.saveVectors(ctx, c, vectors))
		done += len(vectors)
	}
	b.Run("embeddings", measure)
}
