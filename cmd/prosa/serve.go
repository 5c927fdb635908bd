package main

import (
	"flag"

	"github.com/prosahq/prosa/internal/app"
)

var serve = command{
	name:    "serve",
	summary: "Run the API and the worker in one process, for a real installation",
	help: `Runs the API and the worker in one process, with no stand-ins. It migrates the
database on start, logs JSON to standard error, and stops on Ctrl-C or SIGTERM.

Required:
  DATABASE_URL          PostgreSQL 15 or later
  PROSA_SECRET_KEY      seals stored secrets; make it with: openssl rand -base64 32
  PROSA_OPERATOR_TOKEN  creates tenants; make it with: openssl rand -hex 24

Optional:
  PROSA_ADDR            where to listen (127.0.0.1:8080)
  PROSA_PUBLIC_URL      the https address at which Meta reaches this process
  PROSA_GRAPH_URL       Meta's Graph API (https://graph.facebook.com)
  PROSA_SMTP_URL        mails invitations and reset links: smtp://user:password@host:587
  PROSA_MAIL_FROM       their sender
  PROSA_METRICS_ADDR    a private address for metrics, probes and profiles
  PROSA_ALERT_URL       gets a POST when the installation is in trouble
  PROSA_LOG_LEVEL       debug, info, warn or error (info)
  PROSA_TRUSTED_PROXIES whose X-Forwarded-For is believed, as CIDRs (private networks)
  PROSA_EGRESS_ALLOW    private networks that tenants' URLs may reach, as CIDRs`,
	define: func(*flag.FlagSet) func() error {
		return func() error {
			app.Main(app.Roles{API: (*app.App).Serve, Worker: (*app.App).Work})
			return nil
		}
	},
}
