package main

import (
	"context"
	"flag"
	"log/slog"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/internal/sandbox"
	"github.com/prosahq/prosa/internal/sandbox/terminal"
)

var demo = command{
	name:    "demo",
	summary: "Try a sample shop in the terminal and the browser; needs no set-up",
	help: `Runs PostgreSQL, the API, the worker, a stand-in for WhatsApp and a sample shop
with its MCP server, all on this machine. You chat as the customer and see each
tool call. With piped input it answers each line and exits.

It prints two links. One signs you in to the panel, where the shop has a sample
inbox and reports; it works once, for an hour. The other is a phone in the
browser, where you play a customer and can open the panel again.

Optional:
  OPENAI_API_KEY   use a real model, not the rule-based stand-in; any value for Ollama
  OPENAI_BASE_URL  a compatible service, such as http://localhost:11434/v1
  OPENAI_MODEL     the model to ask for (` + sandbox.DefaultModel + `)
  DATABASE_URL     an empty database to use in place of the embedded PostgreSQL
  NO_COLOR         no colour`,
	define: func(flags *flag.FlagSet) func() error {
		options := sandbox.Options{
			DatabaseURL: os.Getenv("DATABASE_URL"),
			Model:       sandbox.Model{APIKey: os.Getenv("OPENAI_API_KEY"), BaseURL: os.Getenv("OPENAI_BASE_URL"), Name: os.Getenv("OPENAI_MODEL")},
		}
		flags.StringVar(&options.Dir, "data", "", "the `directory` that keeps the data and the log (default ~/.local/share/prosa-demo)")
		flags.IntVar(&options.Port, "port", 8080, "the API's `port`; a free one is used if it is taken")
		return func() error { return runDemo(options) }
	},
}

func runDemo(options sandbox.Options) (err error) {
	if options.Dir == "" {
		if options.Dir, err = localpg.DefaultDir("prosa-demo"); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(options.Dir, 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(filepath.Join(options.Dir, "demo.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	slog.SetDefault(slog.New(slog.NewTextHandler(log, nil)))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	return terminal.Run(ctx, options, os.Stdin, os.Stdout)
}
