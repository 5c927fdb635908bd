// Package migrations holds the database schema.
package migrations

import "embed"

// FS has the migrations, in goose's format.
//
//go:embed *.sql
var FS embed.FS
