// Package bench measures Prosa from outside. A run starts a PostgreSQL with stock, durable
// settings and the real API and worker, sets tenants up through the API, and plays Meta, the
// model and the tenants' MCP servers on loopback.
//
// A turn is a signed webhook, a model call, an MCP call, a second model call and a send. Its
// reply time runs from just before the webhook to the send. A reply that is missing, repeated,
// wrong or sent to someone else fails the run. CPU time and memory are read from Linux's /proc.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Options are a run's sizes. Each [Scenario] has its own defaults.
type Options struct {
	Tenants, Customers int
	// Messages is the size of what is seeded, or of a flood.
	Messages int
	// Turns is how many each customer has, in runs that have no Duration, or how often a query is timed.
	Turns            int
	Warmup, Duration time.Duration
	// Model is how long each model call takes, and Pause how long a customer waits after a reply.
	Model, Pause time.Duration
	// Statuses has Meta report each reply as sent, delivered and read.
	Statuses bool
	// Desk gives each tenant a member and a webhook endpoint.
	Desk bool
	// Only picks those of a scenario's runs whose name contains it.
	Only string
	// Data is where the database and the logs are kept. By default they are deleted, unless Keep is set.
	Data string
	Keep bool
	// Binaries is a directory with api and worker. By default they are built from the module in the working directory.
	Binaries string
	Out      io.Writer

	name, scratch string
}

// Scenario is something to measure.
type Scenario struct {
	Name, About string
	Defaults    Options
	run         func(context.Context, *stack) error
}

const warmup, duration = 5 * time.Second, 15 * time.Second

// Scenarios are all that can be run.
var Scenarios = []Scenario{
	{"throughput", "256 conversations in 50 tenants, with an instant model",
		Options{Tenants: 50, Customers: 256, Warmup: warmup, Duration: duration}, throughput},
	{"unloaded", "4 conversations that pause between turns",
		Options{Tenants: 4, Customers: 4, Pause: 200 * time.Millisecond, Warmup: warmup, Duration: duration}, throughput},
	{"capacity", "2,000 conversations, each turn with two model calls of 1 s",
		Options{Tenants: 50, Customers: 2000, Model: time.Second, Warmup: 2 * warmup, Duration: duration}, throughput},
	{"statuses", "throughput, with three status webhooks after each reply",
		Options{Tenants: 50, Customers: 256, Statuses: true, Warmup: warmup, Duration: duration}, throughput},
	{"tenants", "throughput, with a conversation in each of 500 tenants",
		Options{Tenants: 500, Customers: 500, Warmup: warmup, Duration: duration}, throughput},
	{"idle", "CPU and memory at rest, after one turn in each of 500 tenants",
		Options{Tenants: 500, Warmup: 2 * warmup, Duration: 2 * duration}, idle},
	{"fairness", "a quiet tenant's replies alone, and beside a hung server, a slow model or a flood",
		Options{Customers: 1000, Messages: 10_000, Warmup: time.Second, Duration: 2 * warmup}, fairness},
	{"burst", "reply time and model calls with a 2 s burst window and a 1 s model",
		Options{Customers: 20, Model: time.Second, Turns: 2}, burst},
	{"shapes", "CPU a turn for long conversations, many tools and large results",
		Options{Customers: 4, Messages: 100_000, Turns: 100}, shapes},
	{"large", "the inbox, search, reports and throughput with 5 million messages (seeding takes minutes: see -data)",
		Options{Tenants: 50, Customers: 256, Messages: 5_000_000, Turns: 40, Warmup: warmup, Duration: duration}, large},
}

// Run measures the scenario, and writes a line to o.Out for each of its runs.
func (sc Scenario) Run(ctx context.Context, o Options) (err error) {
	if o.scratch, err = os.MkdirTemp("", "prosa-bench-"); err != nil {
		return err
	}
	o.name, o.Data = sc.Name, cmp.Or(o.Data, filepath.Join(o.scratch, "data"))
	if o.Keep {
		defer fmt.Fprintln(o.Out, "kept in", o.Data)
	} else {
		defer os.RemoveAll(o.scratch)
	}
	if o.Binaries == "" {
		o.Binaries = o.scratch
		if err := Build(ctx, o.Binaries); err != nil {
			return err
		}
	}
	return withStack(ctx, o, o.Data, sc.run)
}

// Build compiles the API and the worker into dir.
func Build(ctx context.Context, dir string) error {
	const commands = "github.com/prosahq/prosa/cmd/"
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", dir+"/", commands+"api", commands+"worker").CombinedOutput(); err != nil {
		return fmt.Errorf("build the API and the worker: %w\n%s", err, out)
	}
	return nil
}
