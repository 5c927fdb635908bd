package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of CPU time in /proc.
const tick = 10 * time.Millisecond

// usage is the CPU time that each party had used at some moment, or in some span.
type usage struct{ api, worker, database, bench, wall time.Duration }

func (s *stack) usage() usage {
	u := usage{api: cpu(s.api.Process.Pid, false), worker: cpu(s.worker.Process.Pid, false), bench: cpu(os.Getpid(), false),
		database: cpu(s.postmaster, true), wall: time.Since(s.began)}
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		if fields := stat(path); fields != nil && fields[1] == strconv.Itoa(s.postmaster) {
			u.database += ticks(fields[11:13])
		}
	}
	return u
}

func (s *stack) usageSince(before usage) usage {
	now := s.usage()
	return usage{now.api - before.api, now.worker - before.worker, now.database - before.database, now.bench - before.bench, now.wall - before.wall}
}

func (u usage) perTurn(turns int) string {
	each := func(d time.Duration) float64 { return milliseconds(d) / float64(turns) }
	return fmt.Sprintf("CPU ms/turn app %.2f (api %.2f worker %.2f) db %.2f bench %.2f",
		each(u.api+u.worker), each(u.api), each(u.worker), each(u.database), each(u.bench))
}

// cpu gives a process's time, and if asked that of its children that have ended.
func cpu(pid int, children bool) time.Duration {
	switch fields := stat(fmt.Sprintf("/proc/%d/stat", pid)); {
	case fields == nil:
		return 0
	case children:
		return ticks(fields[11:15])
	default:
		return ticks(fields[11:13])
	}
}

// stat gives the fields that follow a process's name, or nil if it has ended.
func stat(path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
}

func ticks(fields []string) (sum time.Duration) {
	for _, field := range fields {
		n, _ := strconv.Atoi(field)
		sum += time.Duration(n) * tick
	}
	return sum
}

// memory describes the proportional set size of the API and the worker.
func (s *stack) memory() string {
	pss := func(pid int) (kib float64) {
		text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
		_, rest, _ := strings.Cut(string(text), "\nPss:")
		_, _ = fmt.Sscan(rest, &kib) // zero for a process that has ended, which fails the run
		return kib
	}
	api, worker := pss(s.api.Process.Pid)/1024, pss(s.worker.Process.Pid)/1024
	return fmt.Sprintf("PSS MiB %.0f (api %.0f worker %.0f)", api+worker, api, worker)
}
