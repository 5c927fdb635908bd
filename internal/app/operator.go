package app

import (
	"cmp"
	"context"
	"strings"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/id"
)

// SetupLink issues the one-time link that makes an operator, for whoever can reach the database.
func SetupLink(ctx context.Context, config Config, email string) (string, error) {
	config.PublicURL = strings.TrimRight(cmp.Or(config.PublicURL, "http://"+config.Addr), "/")
	app, err := Open(ctx, config)
	if err != nil {
		return "", err
	}
	defer app.Close()
	link, err := app.accounts.SetupLink(ctx, accounts.Caller{}, accounts.Recipient{Email: email})
	if err != nil {
		return "", err
	}
	return link.URL, app.audit.Record(ctx, id.Tenant{}, audit.Entry{
		ActorKind: "shell", Operation: "create-operator", ObjectKind: "operator", ObjectID: audit.ID(link.ID), ObjectName: link.Email,
	})
}
