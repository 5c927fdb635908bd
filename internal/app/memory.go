package app

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Go collects once garbage equals what is live. A busy process with a live heap of a few
// megabytes would collect dozens of times a second and scan every turn's stack each time; one
// with thousands of turns would double its memory; and an idle one would keep what it last needed.
const (
	// Garbage may grow to leastPercent of what is live, or to what headroomFor of work makes, up to maxHeadroom.
	// A process that is not calm gets at least busyHeadroom.
	leastPercent = 25
	headroomFor  = 300 * time.Millisecond
	busyHeadroom = 16 << 20
	maxHeadroom  = 48 << 20
	// Memory goes back to the system when a process has made under calmRate bytes a second for calmAfter.
	calmRate  = 4 << 20
	calmAfter = 3 * time.Second

	paceEvery = time.Second
)

// paceCollector fits the collector to the load until ctx ends, unless GOGC is set.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}, {Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/stack:bytes"}}
	var (
		allocated uint64
		percent   int
		calm      time.Duration
	)
	for tick := time.Tick(paceEvery); ; {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
		metrics.Read(samples)
		rate := float64(samples[0].Value.Uint64()-allocated) / paceEvery.Seconds()
		allocated = samples[0].Value.Uint64()
		live := float64(samples[1].Value.Uint64() + samples[2].Value.Uint64() + 1<<20)
		headroom := min(rate*headroomFor.Seconds(), maxHeadroom)
		if calm += paceEvery; rate > calmRate {
			calm, headroom = 0, max(headroom, busyHeadroom)
		} else if calm == calmAfter {
			debug.FreeOSMemory()
		}
		if next := max(int(100*headroom/live), leastPercent); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}
