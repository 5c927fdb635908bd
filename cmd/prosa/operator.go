package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"

	"github.com/caarlos0/env/v11"

	"github.com/prosahq/prosa/internal/app"
	"github.com/prosahq/prosa/internal/id"
)

var operator = command{
	name:     "operator",
	operands: "EMAIL | export TENANT FILE | erase TENANT NAME |\n       limits TENANT [LIMIT=VALUE ...] | suspend TENANT REASON | resume TENANT",
	summary:  "Make an operator, or limit, suspend, export or erase a tenant",
	help: `With an e-mail address, prints a link that works once, for an hour. Whoever opens it
chooses a password for EMAIL and becomes an operator of the installation. It also
lets in an operator who has lost their password.

export writes all that a tenant has, but for secrets, to a new zip FILE.
erase erases a tenant for good. NAME is its name, to confirm.
TENANT is the tenant's id, as GET /api/v1/tenants lists it.

These need DATABASE_URL, PROSA_SECRET_KEY and PROSA_PUBLIC_URL as the API has them,
and export needs the PROSA_S3_ variables if files are in a bucket.

limits, suspend and resume take a tenant's name or id, and print its limits and use.
They call the API at PROSA_PUBLIC_URL, with PROSA_OPERATOR_TOKEN.

  prosa operator limits "Padaria Aurora" storage_mb=500 budget.tokens=20000000
  prosa operator suspend "Padaria Aurora" "The March invoice is unpaid."
  prosa operator resume "Padaria Aurora"

The limits are concurrent_turns, contact_turns, requests_per_minute, storage_mb, and
for a month budget.tokens, budget.cost and budget.currency. A budget of 0 is none.`,
	define: func(flags *flag.FlagSet) func() error {
		return func() error { return operate(context.Background(), env.ToMap(os.Environ()), flags.Args()) }
	},
}

func operate(ctx context.Context, environment map[string]string, args []string) error {
	if len(args) > 0 && slices.Contains(tenantVerbs, args[0]) {
		return govern(ctx, environment, args, os.Stdout)
	}
	onTenant := len(args) == 3 && (args[0] == "export" || args[0] == "erase")
	if !onTenant && len(args) != 1 {
		return errors.New(`give one e-mail address, "export TENANT FILE" or "erase TENANT NAME"; see "prosa help operator"`)
	}
	config, err := app.ConfigFrom(environment)
	if err != nil {
		return err
	}
	if !onTenant {
		link, err := app.SetupLink(ctx, config, args[0])
		if err == nil {
			fmt.Println(link)
		}
		return err
	}
	tenant, err := id.Parse[id.Tenant](args[1])
	if err != nil {
		return fmt.Errorf("%q is not a tenant's id", args[1])
	}
	installation, err := app.Open(ctx, config)
	if err != nil {
		return err
	}
	defer installation.Close()
	if args[0] == "erase" {
		return installation.EraseTenant(ctx, tenant, args[2])
	}
	return exportTo(ctx, installation, tenant, args[2])
}

// exportTo leaves a whole zip that only its user can read, or none.
func exportTo(ctx context.Context, installation *app.App, tenant id.Tenant, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the operator's own choice
	if err != nil {
		return err
	}
	if err := errors.Join(installation.ExportTenant(ctx, tenant, file), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
