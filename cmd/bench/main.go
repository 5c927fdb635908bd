// Command bench measures Prosa on this machine, and prints a line of figures for each run:
//
//	go run ./cmd/bench SCENARIO [flags]
//
// It needs Linux and the repository's source. With -h it lists the scenarios, and package
// internal/bench describes the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/prosahq/prosa/internal/bench"
)

const about = `Usage: go run ./cmd/bench SCENARIO [flags]

Starts a PostgreSQL with stock, durable settings, builds and runs cmd/api and cmd/worker, and
plays Meta, the model and MCP servers on loopback. A turn is a webhook, a model call, a tool
call, a second model call and a send. A missing, repeated or wrong reply fails the run.
Figures are turns a second, reply times, CPU time a turn, and the memory of the API and worker.

Scenarios (SCENARIO -h gives the flags, with that scenario's defaults):
`

func main() {
	chosen := slices.IndexFunc(bench.Scenarios, func(s bench.Scenario) bool { return len(os.Args) > 1 && s.Name == os.Args[1] })
	if chosen < 0 {
		fmt.Fprint(os.Stderr, about)
		for _, s := range bench.Scenarios {
			fmt.Fprintf(os.Stderr, "  %-11s %s\n", s.Name, s.About)
		}
		os.Exit(2)
	}
	scenario := bench.Scenarios[chosen]
	o := scenario.Defaults
	o.Out = os.Stdout
	flags := flag.NewFlagSet(scenario.Name, flag.ExitOnError)
	sized := func(value *int, name, usage string) { // a scenario has a default for each size that it reads
		if *value > 0 {
			flags.IntVar(value, name, *value, usage)
		}
	}
	sized(&o.Tenants, "tenants", "tenants to set up")
	sized(&o.Customers, "customers", "conversations at once")
	sized(&o.Messages, "messages", "messages to seed, or in a flood")
	sized(&o.Turns, "turns", "turns for each customer, or calls of each query")
	if o.Duration > 0 {
		flags.DurationVar(&o.Warmup, "warmup", o.Warmup, "time before measuring")
		flags.DurationVar(&o.Duration, "duration", o.Duration, "time measured")
		flags.DurationVar(&o.Pause, "pause", o.Pause, "mean time between a reply and the customer's next message")
	}
	flags.DurationVar(&o.Model, "model", o.Model, "time that each model call takes")
	flags.BoolVar(&o.Statuses, "statuses", o.Statuses, "report each reply as sent, delivered and read")
	flags.BoolVar(&o.Desk, "desk", false, "give each tenant a member and a webhook endpoint, so that the search index and events are written too")
	flags.StringVar(&o.Only, "only", "", "in fairness, shapes and large, play only the runs whose name has this `text`")
	flags.StringVar(&o.Data, "data", "", "keep the database and logs in this `directory`, and use the database that it has")
	flags.BoolVar(&o.Keep, "keep", false, "keep the database and logs, and say where")
	flags.StringVar(&o.Binaries, "binaries", "", "run the api and worker in this `directory`, in place of building them")
	_ = flags.Parse(os.Args[2:]) // it exits on an error

	debug.SetGCPercent(800) // leaves the CPU to what is measured
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := scenario.Run(ctx, o)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}
