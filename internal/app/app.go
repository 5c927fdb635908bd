// Package app wires the features into the API and the worker.
package app

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/agenda"
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/catalog"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/copilot"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/images"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/jobs"
	"github.com/prosahq/prosa/internal/keyring"
	"github.com/prosahq/prosa/internal/knowledge"
	"github.com/prosahq/prosa/internal/live"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/memory"
	"github.com/prosahq/prosa/internal/outbox"
	"github.com/prosahq/prosa/internal/outreach"
	"github.com/prosahq/prosa/internal/packs"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/restore"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/versions"
	"github.com/prosahq/prosa/internal/webhooks"
	"github.com/prosahq/prosa/internal/websearch"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// databaseWait is how long a starting process waits for PostgreSQL, which may be starting too.
const databaseWait = 30 * time.Second

// App is what the API and the worker share. One App may run both.
type App struct {
	config Config
	db     *db.DB
	graph  *whatsapp.Client
	keys   *keyring.Ring

	tenants   *tenants.Store
	accounts  *accounts.Store
	audit     *audit.Log
	providers *providers.Store
	servers   *mcpservers.Store
	agents    *agents.Store
	channels  *channels.Store
	templates *templates.Store
	outreach  *outreach.Service
	runner    *turns.Runner
	copilot   *copilot.Service
	approvals *approvals.Service
	inbox     *inbox.Store
	media     *media.Store
	knowledge *knowledge.Store
	webhooks  *webhooks.Store
	live      *live.Hub
	simulator *simulator.Service
	tests     *agenttests.Service
	packs     *packs.Service
	catalog   *catalog.Store
	agenda    *agenda.Store
	memory    *memory.Store
	webSearch *websearch.Service
	images    *images.Service
	pages     *pages.Store
	privacy   *privacy.Service
}

// Open connects to the database and migrates it.
func Open(ctx context.Context, config Config) (*App, error) {
	return open(ctx, config, restore.Detect)
}

func open(ctx context.Context, config Config, backup restore.Backup) (*App, error) {
	box, err := secrets.New(config.SecretKey)
	if err != nil {
		return nil, err
	}
	inserter, err := jobs.NewInserter()
	if err != nil {
		return nil, err
	}
	stdio, err := mcpservers.OpenStdioFile(config.StdioServers)
	if err != nil {
		return nil, fmt.Errorf("PROSA_STDIO_SERVERS: %w", err)
	}
	bucket, err := media.NewBucket(config.S3)
	if err != nil {
		return nil, err
	}
	mailer, err := accounts.NewMailer(config.SMTPURL, config.MailFrom)
	if err != nil {
		return nil, err
	}
	database, err := openDatabase(ctx, config.DatabaseURL)
	if err != nil {
		return nil, err
	}
	guard := egress.New(config.EgressAllow)
	a := &App{config: config, db: database, graph: whatsapp.NewClient(egress.Trusted(), config.GraphURL)}
	a.tenants = tenants.NewStore(database)
	a.accounts = accounts.NewStore(database, box, config.PublicURL, mailer)
	a.audit = audit.NewLog(database)
	a.providers = providers.NewStore(database, box, guard)
	a.servers = mcpservers.NewStore(database, box, guard)
	a.servers.PublicURL, a.servers.Stdio = config.PublicURL, stdio
	a.agents = agents.NewStore(database, a.servers)
	a.channels = channels.NewStore(database, box, a.graph, config.PublicURL)
	a.templates = templates.NewStore(database, a.channels, a.graph)
	a.webhooks, a.live = webhooks.NewStore(database, box, guard), live.NewHub(database)
	a.inbox = inbox.NewStore(database, inserter, webhooks.PublishChange, live.PublishChange)
	a.media, a.inbox.MediaChanged = media.NewStore(database, bucket, config.PublicURL), media.Track
	a.privacy = privacy.NewService(database, a.inbox, a.media)
	a.outreach = &outreach.Service{DB: database, Inbox: a.inbox, Tenants: a.tenants, Channels: a.channels, Templates: a.templates}
	loader := &agents.Loader{Agents: a.agents, Providers: a.providers, Servers: a.servers}
	a.runner = &turns.Runner{DB: database, Inbox: a.inbox, Graph: a.graph, Setups: turns.NewSetups(database, a.tenants, a.channels, loader)}
	a.runner.Media = media.NewFetcher(a.media, a.inbox, a.channels, a.agents, a.providers, a.graph)
	a.copilot = &copilot.Service{DB: database, Inbox: a.inbox, Runner: a.runner, Outreach: a.outreach}
	a.approvals = &approvals.Service{DB: database, Inbox: a.inbox, Agents: a.agents}
	a.simulator = &simulator.Service{DB: database, Tenants: a.tenants, Loader: loader, Reports: reports.NewStore(database)}
	a.tests = &agenttests.Service{DB: database, Simulator: a.simulator,
		Traces: &turns.Traces{DB: database, Inbox: a.inbox}, Versions: &versions.Store{DB: database, Agents: a.agents}}
	a.packs = &packs.Service{DB: database, Guard: guard, Agents: a.agents, Servers: a.servers, Tests: &a.tests.Store}
	a.openToolkit(box, guard)
	a.channels.Confirmed = a.channelConfirmed
	for _, group := range a.agents.Toolkit {
		a.inbox.ToolGroups = append(a.inbox.ToolGroups, group.Name)
	}
	if err := a.admit(ctx, box, backup); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// channelConfirmed sends what was parked for want of a token, and reads the number's templates.
func (a *App) channelConfirmed(ctx context.Context, tenant id.Tenant, channel id.Channel) error {
	if err := outbox.Resume(ctx, a.db, a.inbox, tenant, channel); err != nil {
		return err
	}
	return a.db.Run(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
		a.inbox.Job(q, templates.SyncJob{Tenant: tenant, Channel: channel})
		return nil
	}})
}

func openDatabase(ctx context.Context, url string) (*db.DB, error) {
	giveUp := time.Now().Add(databaseWait)
	for first := true; ; first = false {
		database, err := db.Open(ctx, url)
		if !db.Unavailable(err) || ctx.Err() != nil || time.Now().After(giveUp) {
			return database, err
		}
		if first {
			slog.WarnContext(ctx, "waiting for PostgreSQL", "for", databaseWait, "error", err)
		}
		time.Sleep(250 * time.Millisecond)
	}
}

// Close frees the App, once Serve and Work have returned.
func (a *App) Close() {
	a.live.Close()
	a.simulator.Close()
	a.servers.Close()
	a.accounts.Close()
	a.keys.Leave()
	a.db.Close()
}
