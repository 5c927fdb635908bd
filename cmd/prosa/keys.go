package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"os"
	"text/tabwriter"

	"github.com/caarlos0/env/v11"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/keyring"
)

var keys = command{
	name:    "keys",
	summary: "Show what each secret key seals, or move it all to a new key",
	help: `Shows, for each key, the stored secrets that it sealed and the running processes that
have it. To replace a key with no downtime, restart every process after each change:

  1. PROSA_SECRET_KEY=OLD,NEW
  2. PROSA_SECRET_KEY=NEW,OLD, and then run "prosa keys -reseal"
  3. PROSA_SECRET_KEY=NEW

It needs DATABASE_URL and PROSA_SECRET_KEY as the API has them.`,
	define: func(flags *flag.FlagSet) func() error {
		reseal := flags.Bool("reseal", false, "first seal every stored secret again with the first key")
		return func() error {
			ctx := context.Background()
			config, err := app.ConfigFrom(env.ToMap(os.Environ()))
			if err != nil {
				return err
			}
			opened, err := app.Open(ctx, config)
			if err != nil {
				return err
			}
			defer opened.Close()
			if *reseal {
				if err := opened.Keys().Reseal(ctx); err != nil {
					return err
				}
			}
			status, err := opened.Keys().Status(ctx)
			if err != nil {
				return err
			}
			return printKeys(os.Stdout, status)
		}
	},
}

func printKeys(w io.Writer, status keyring.Status) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "KEY\tSECRETS\tOPENS IN\tSEALS IN\tSTATE\n")
	for i, key := range status.Keys {
		state := "nothing needs it"
		switch {
		case i == 0:
			state = "first"
		case key.Needed() && key.Given:
			state = "still needed"
		case key.Needed():
			state = "lost"
		}
		fmt.Fprintf(table, "%s\t%d\t%d of %d processes\t%d\t%s\n", key.ID, key.Secrets, key.Holders, status.Processes, key.Sealers, state)
	}
	return table.Flush()
}
