package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/caarlos0/env/v11"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/restore"
)

var restored = command{
	name:    "restored",
	summary: "Make a database that was restored from a snapshot safe to start on",
	help: `What was under way in a backup may have happened since. This gives those conversations
to people, so that no message is sent and no tool is called a second time.

Prosa does so by itself at its first start after pg_restore. It cannot tell that a
snapshot or a point-in-time recovery went back: run this then, before any process starts.

It needs DATABASE_URL and PROSA_SECRET_KEY as the API has them.`,
	define: func(flags *flag.FlagSet) func() error {
		final := flags.Bool("final", false, "the dump was made after every process had stopped, as in a move: carry on with what was under way")
		return func() error {
			config, err := app.ConfigFrom(env.ToMap(os.Environ()))
			if err != nil {
				return err
			}
			backup := restore.Older
			if *final {
				backup = restore.Final
			}
			if err = app.Restored(context.Background(), config, backup); err == nil {
				fmt.Println("The database is ready. Start the API and the workers.")
			}
			return err
		}
	},
}
