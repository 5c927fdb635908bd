package db

import "github.com/jackc/pgx/v5/pgxpool"

// Pools gives the state of each pool of connections, by its name.
func (d *DB) Pools() map[string]*pgxpool.Stat {
	return map[string]*pgxpool.Stat{"tenant": d.tenant.Stat(), "owner": d.owner.Stat()}
}
