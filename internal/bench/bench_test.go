//go:build linux

package bench_test

import (
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/bench"
)

// Tiny runs keep the stand-ins and the seed in step with the product. They share one kept database.
func TestScenarios(t *testing.T) {
	t.Parallel()
	tiny := bench.Options{Tenants: 2, Customers: 2, Messages: 200, Turns: 1, Duration: 200 * time.Millisecond,
		Statuses: true, Desk: true, Binaries: t.TempDir(), Data: t.TempDir()}
	if err := bench.Build(t.Context(), tiny.Binaries); err != nil {
		t.Fatal(err)
	}
	lastLines := map[string]string{"fairness": "beside a flood from one", "shapes": "result of 1000 KB", "large": "throughput, seeded/empty"}
	for _, scenario := range bench.Scenarios {
		want, chosen := lastLines[scenario.Name]
		if !chosen {
			continue
		}
		var out strings.Builder
		tiny.Out = &out
		if err := scenario.Run(t.Context(), tiny); err != nil || !strings.Contains(out.String(), want) {
			t.Fatalf("%s: got %v, want a line for %q in:\n%s", scenario.Name, err, want, &out)
		}
	}
}
