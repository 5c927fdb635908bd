// Command prosa runs Prosa in one process: as a demo that needs no set-up, or
// as a small real installation.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
)

// command is a subcommand. Each has a file of its own and a place in commands.
type command struct {
	name string
	// operands names what may follow the flags, as in "URL". Empty allows nothing.
	operands string
	// summary is its line in the list of commands, and help its own page.
	summary, help string
	// define declares the flags and returns what runs once they are parsed.
	define func(*flag.FlagSet) func() error
}

var commands = []command{demo, serve, operator, keys, restored, check, test}

const (
	exitFailure = 1
	exitUsage   = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

func run(args []string, stdout, stderr io.Writer) (exitCode int) {
	switch {
	case len(args) > 1 && args[0] == "help":
		args = []string{args[1], "-h"}
	case len(args) == 0 || slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		usage(stdout)
		return 0
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
	if i < 0 {
		fmt.Fprintf(stderr, "prosa: there is no command %q\n\n", args[0])
		usage(stderr)
		return exitUsage
	}
	return commands[i].run(args[1:], stdout, stderr)
}

func usage(w io.Writer) {
	fmt.Fprint(w, "Prosa answers your customers on WhatsApp with AI agents that call your MCP server.\n\n",
		"Usage: prosa COMMAND\n\n")
	for _, c := range commands {
		fmt.Fprintf(w, "  %-8s %s\n", c.name, c.summary)
	}
	fmt.Fprint(w, "\nNew here? Run \"prosa demo\". \"prosa help COMMAND\" explains a command.\n")
}

func (c command) run(args []string, stdout, stderr io.Writer) (exitCode int) {
	flags := flag.NewFlagSet(c.name, flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	action := c.define(flags)
	err := flags.Parse(args)
	if err == nil && c.operands == "" && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		c.explain(stdout, flags)
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "prosa %s: %v; see \"prosa help %[1]s\"\n", c.name, err)
		return exitUsage
	}
	if err := action(); err != nil {
		fmt.Fprintln(stderr, "prosa:", err)
		return exitFailure
	}
	return 0
}

func (c command) explain(w io.Writer, flags *flag.FlagSet) {
	hasFlags := false
	flags.VisitAll(func(*flag.Flag) { hasFlags = true })
	synopsis := c.name
	if hasFlags {
		synopsis += " [flags]"
	}
	if c.operands != "" {
		synopsis += " " + c.operands
	}
	fmt.Fprintf(w, "Usage: prosa %s\n\n%s\n", synopsis, c.help)
	if hasFlags {
		fmt.Fprint(w, "\nFlags:\n")
		flags.SetOutput(w)
		flags.PrintDefaults()
	}
}
