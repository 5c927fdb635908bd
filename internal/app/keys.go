package app

import (
	"context"
	"slices"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/keyring"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/restore"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/webhooks"
	"github.com/prosahq/prosa/internal/websearch"
)

// SealedColumns lists every column whose values are sealed with PROSA_SECRET_KEY.
func (a *App) SealedColumns() []keyring.Column {
	return slices.Concat(providers.Sealed(), channels.Sealed(), a.servers.Sealed(), webhooks.Sealed(), websearch.Sealed())
}

// Keys is the process's view of the installation's secret keys.
func (a *App) Keys() *keyring.Ring { return a.keys }

// admit comes before any work: the keys must fit the database, and a restored one must be settled.
func (a *App) admit(ctx context.Context, box *secrets.Box, backup restore.Backup) error {
	a.keys = keyring.New(a.db, box, a.SealedColumns())
	if err := restore.CheckComplete(ctx, a.db); err != nil {
		return err
	}
	if err := a.keys.Join(ctx, a.config.LostKeys); err != nil {
		return err
	}
	if backup != restore.Detect {
		if err := a.keys.Alone(ctx); err != nil {
			return err
		}
	}
	return (&restore.Settler{DB: a.db, Inbox: a.inbox, Approvals: a.approvals}).Settle(ctx, backup)
}

// Restored settles the database after a restore of which the operator knows more than a start can tell.
func Restored(ctx context.Context, config Config, backup restore.Backup) error {
	app, err := open(ctx, config, backup)
	if err == nil {
		app.Close()
	}
	return err
}
