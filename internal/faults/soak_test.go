//go:build unix && soak

package faults

import (
	"flag"
	"math/rand/v2"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/localpg"
)

var soakFor = flag.Duration("soak", 20*time.Minute, "how long TestSoak runs")

// gauges must stay flat, give or take their slack.
var gauges = []struct {
	name  string
	slack float64
}{
	{"go_goroutines", 10},
	{"go_memstats_next_gc_bytes", 4 << 20}, // follows the live heap, with none of the garbage
	{"process_resident_memory_bytes", 16 << 20},
}

func TestSoak(t *testing.T) {
	server, err := localpg.Start(t.Context(), t.TempDir()) // with autovacuum, which the tests' server lacks
	must(t, err)
	t.Cleanup(func() { _ = server.Stop() })
	s := newShop(newCluster(t, server.URL()))
	s.meddle(func(at stop) fate {
		switch {
		case rand.N(100) > 0 || at.accepted != nil:
			return answered
		case at.end == meta:
			return failed
		}
		return reset
	})
	stopTraffic := s.traffic(500 * time.Millisecond)

	nodes := s.all()
	scraped := make([][]string, len(nodes))
	samples := 0
	for end := time.Now().Add(*soakFor); time.Now().Before(end) || samples < 4; samples++ {
		time.Sleep(*soakFor / 120)
		s.browse()
		for i, n := range nodes {
			_, page, err := s.balancer.request(time.Minute, http.MethodGet, n.metricsURL, nil, nil)
			must(t, err)
			scraped[i] = append(scraped[i], string(page))
		}
	}
	stopTraffic()
	total := s.wantPromisesKept()
	t.Logf("%d customers in %v, of whom %+v", len(s.customers), *soakFor, total)

	// The first quarter is for pools and caches to fill.
	for i, n := range nodes {
		for _, gauge := range gauges {
			var quarters [4]float64
			for q := range quarters {
				quarters[q] = lowest(t, gauge.name, scraped[i][samples*q/4:samples*(q+1)/4])
			}
			report := t.Logf
			if quarters[3] > quarters[1]+gauge.slack {
				report = t.Errorf
			}
			report("%-6s %-30s by quarter %10.0f, with a slack of %.0f", n.role, gauge.name, quarters, gauge.slack)
		}
	}
}

// browse is an attendant who looks through the inbox.
func (s *shop) browse() {
	s.t.Helper()
	for _, conversation := range s.Get("/conversations?limit=5").Get("items.#.id").Array() {
		path := "/conversations/" + conversation.Str
		s.Get(path + "/messages")
		for _, turn := range s.Get(path + "/turns?limit=1").Get("items.#.id").Array() {
			s.Get("/turns/" + turn.Str)
		}
	}
}

// lowest is a gauge's floor over some pages of metrics. A leak raises it, and a busy moment does not.
func lowest(t *testing.T, gauge string, pages []string) float64 {
	t.Helper()
	var values []float64
	for _, page := range pages {
		_, rest, _ := strings.Cut(page, "\n"+gauge+" ")
		text, _, _ := strings.Cut(rest, "\n")
		value, err := strconv.ParseFloat(text, 64)
		if err != nil {
			t.Fatalf("the metrics have no %s", gauge)
		}
		values = append(values, value)
	}
	return slices.Min(values)
}
