package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/caarlos0/env/v11"

	"github.com/prosahq/prosa/internal/app"
)

var operator = command{
	name:     "operator",
	operands: "EMAIL",
	summary:  "Print a one-time link that makes an operator",
	help: `Prints a link that works once, for an hour. Whoever opens it chooses a password for
EMAIL and becomes an operator of the installation. It also lets in an operator
who has lost their password.

It needs DATABASE_URL, PROSA_SECRET_KEY and PROSA_PUBLIC_URL as the API has them.`,
	define: func(flags *flag.FlagSet) func() error {
		return func() error {
			if flags.NArg() != 1 {
				return errors.New("give one e-mail address: prosa operator ana@example.com")
			}
			config, err := app.ConfigFrom(env.ToMap(os.Environ()))
			if err != nil {
				return err
			}
			link, err := app.SetupLink(context.Background(), config, flags.Arg(0))
			if err == nil {
				fmt.Println(link)
			}
			return err
		}
	},
}
