package httpapi

import (
	"context"
	"net/http"
	"net/netip"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/agenda"
	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/agenttests"
	"github.com/prosahq/prosa/internal/alerts"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/assistants"
	"github.com/prosahq/prosa/internal/audit"
	"github.com/prosahq/prosa/internal/catalog"
	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/contacts"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/copilot"
	"github.com/prosahq/prosa/internal/images"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/knowledge"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/live"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/memory"
	"github.com/prosahq/prosa/internal/outreach"
	"github.com/prosahq/prosa/internal/overview"
	"github.com/prosahq/prosa/internal/packs"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/privacy"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/quickreplies"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/search"
	"github.com/prosahq/prosa/internal/simulator"
	"github.com/prosahq/prosa/internal/templates"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
	"github.com/prosahq/prosa/internal/versions"
	"github.com/prosahq/prosa/internal/webhooks"
	"github.com/prosahq/prosa/internal/websearch"
)

// Services is what the API serves.
type Services struct {
	Tenants      *tenants.Store
	Limits       *limits.Service
	Accounts     *accounts.Store
	Audit        *audit.Log
	Providers    *providers.Store
	MCPServers   *mcpservers.Store
	Agents       *agents.Store
	Channels     *channels.Store
	Copilot      *copilot.Service
	Approvals    *approvals.Service
	Assistants   *assistants.Service
	Inbox        *inbox.Store
	Contacts     *contacts.Store
	QuickReplies *quickreplies.Store
	Search       *search.Store
	Traces       *turns.Traces
	Conversions  *conversions.Store
	Reports      *reports.Store
	Outreach     *outreach.Service
	Templates    *templates.Store
	Media        *media.Store
	Knowledge    *knowledge.Store
	Alerts       *alerts.Store
	Webhooks     *webhooks.Store
	Live         *live.Hub
	Simulator    *simulator.Service
	Versions     *versions.Store
	Tests        *agenttests.Store
	AgentTests   *agenttests.Service
	Packs        *packs.Service
	Overview     *overview.Service
	Catalog      *catalog.Store
	Agenda       *agenda.Store
	Memory       *memory.Store
	WebSearch    *websearch.Service
	Images       *images.Service
	Pages        *pages.Store
	Privacy      *privacy.Service

	// OperatorToken admits whoever runs the installation. Empty admits nobody.
	OperatorToken string
	// PublicURL is how the world reaches this API.
	PublicURL string
	// TrustedProxies are believed about the address of their client.
	TrustedProxies []netip.Prefix
	// Ready reports why the process should get no traffic, if there is a reason.
	Ready func(context.Context) error
	// Webhook gets every request for /webhooks/whatsapp/{channel}, unread and
	// unauthenticated. The id is its PathValue("channel").
	Webhook http.Handler
}

// register adds the resources, in the order of the reference.
func (a *api) register() {
	a.registerTenants()
	a.registerLimits()
	a.registerOperators()
	a.registerAuth()
	a.registerTeam()
	a.registerAudit()
	a.registerPrivacy()
	a.registerProviders()
	a.registerMCPServers()
	a.registerAgents()
	a.registerVersions()
	a.registerSimulator()
	a.registerAgentTests()
	a.registerPacks()
	a.registerOverview()
	a.registerToolkit()
	a.registerKnowledge()
	a.registerCatalog()
	a.registerAgenda()
	a.registerMemory()
	a.registerWebSearch()
	a.registerImages()
	a.registerPages()
	a.registerChannels()
	a.registerConversations()
	a.registerInbox()
	a.registerMessages()
	a.registerReports()
	a.registerApprovals()
	a.registerConsents()
	a.registerMedia()
	a.registerWebhooks()
	a.registerStream()
}
