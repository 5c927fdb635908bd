package localpg

import (
	"context"

	postgres "github.com/fergusstrange/embedded-postgres/v2"
)

// run leaves everything to embedded-postgres, which downloads PostgreSQL and a
// supervisor that knows how to drop privileges and end processes on Windows.
func (c *cluster) run(ctx context.Context) (url string, stop func() error, err error) {
	server := postgres.NewDatabase(postgres.DefaultConfig().
		Port(0).
		Password(c.password).
		Storage(postgres.Storage{DataDir: c.dataDir()}).
		StartParameters(c.settings()))
	if err := server.StartContext(context.WithoutCancel(ctx)); err != nil {
		return "", nil, err
	}
	return server.ConnectionURL(), server.Close, nil
}
