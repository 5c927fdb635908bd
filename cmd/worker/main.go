// Command worker runs agents' turns and sends their messages. It is set up by
// environment variables; see docs/operating.md.
package main

import "github.com/prosahq/prosa/internal/app"

func main() { app.Main(app.Roles{Worker: (*app.App).Work}) }
