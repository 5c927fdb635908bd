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
	s := newShop(newCluster(t, ""))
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

	const samples = 120
	nodes := append(s.running(api), s.running(worker)...)
	scraped := make([][]string, len(nodes))
	for range samples {
		time.Sleep(*soakFor / samples)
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
			early, late := lowest(t, gauge.name, scraped[i][samples/4:samples/2]), lowest(t, gauge.name, scraped[i][samples*3/4:])
			report := t.Logf
			if late > early+gauge.slack {
				report = t.Errorf
			}
			report("%-6s %-30s %10.0f, then %10.0f (may grow by %.0f)", n.role, gauge.name, early, late, gauge.slack)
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
