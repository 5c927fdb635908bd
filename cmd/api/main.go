// Command api serves Prosa's HTTP API and receives Meta's webhooks. It is set up by
// environment variables; see docs/operating.md.
package main

import "github.com/prosahq/prosa/internal/app"

func main() { app.Main(app.Roles{API: (*app.App).Serve}) }
