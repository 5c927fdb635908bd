package app

import (
	"os"
	"runtime/debug"
)

// A worker collects once its garbage is half of what is live, plus gcHeadroom. With a
// live heap of a few megabytes it would otherwise collect dozens of times a second and
// scan every turn's stack each time; with thousands of turns it would double its memory.
const (
	gcPercent  = 50
	gcHeadroom = 24 << 20
)

// paceCollector sets that up, unless GOGC is set. Keep what it returns alive: it counts as
// live, which gives the headroom, but its pages are never touched and take no memory.
func paceCollector() (ballast []byte) {
	if os.Getenv("GOGC") != "" {
		return nil
	}
	debug.SetGCPercent(gcPercent)
	return make([]byte, gcHeadroom*100/gcPercent)
}
