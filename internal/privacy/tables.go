package privacy

// table says what export and erasure do with one table's rows. A test fails until
// every table with a tenant_id is in [tables].
type table struct {
	name string
	// under finds a tenant's rows through an index.
	under *owner
	// about finds a customer's. It is nil for what is the business's own.
	about *owner
	// column holds the owner's id, where it has not the usual name.
	column string

	// key puts one owner's rows in order, and tells them apart. Without it the table is not exported.
	key string
	// omit names columns that stay out of an export, as all of type bytea do: every secret and hash is one.
	omit []string
	// from, if set, is exported in the table's place.
	from string

	// batch is how many rows a tenant's erasure deletes at once. Zero is for a table that
	// stays small, whose rows go with the tenant's own by their foreign keys.
	batch int
}

const (
	many = 1000
	// few is for rows that may be large, or take many others with them.
	few = 20
)

// tables are in the order of a tenant's erasure, which does those under its contacts last.
var tables = []table{
	// What stops turns and public links goes first.
	{name: "work", under: ofTenant, batch: many},
	{name: "pages", under: ofTenant, about: ofConversation, key: "id", omit: []string{"token"}, batch: few},
	{name: "agenda_settings", under: ofTenant, key: "tenant_id", batch: 1},
	{name: "files", under: ofTenant, about: ofFile, key: "id", omit: []string{"object"}, batch: few},

	// What is about customers, and may be there without one.
	{name: "episodes", under: ofTenant, about: ofConversation, key: "id", batch: many},
	{name: "conversions", under: ofTenant, about: ofConversation, key: "id", batch: many},
	{name: "bookings", under: ofTenant, about: ofContact, key: "id", batch: many},
	{name: "consents", under: ofTenant, about: ofConversation, key: "id", batch: many},
	{name: "test_results", under: ofTenant, about: ofTest, key: "run_id, test_id", batch: few},
	{name: "agent_tests", under: ofTenant, about: ofConversation, key: "id", batch: few},

	// Customers.
	{name: "messages", under: ofConversation, about: ofConversation, key: "seq, part", batch: many},
	{name: "journal", under: ofConversation, about: ofConversation, key: "seen_seq, turn_id, n", batch: many},
	{name: "turns", under: ofConversation, about: ofConversation, key: "started_at, id", batch: many},
	{name: "activities", under: ofConversation, about: ofConversation, key: "after_seq, at, ctid", batch: many},
	{name: "approvals", under: ofConversation, about: ofConversation, key: "id", batch: many},
	{name: "suggestions", under: ofConversation, about: ofConversation, key: "id", batch: many},
	{name: "charges", under: ofConversation, about: ofConversation, key: "seq", batch: many},
	{name: "sent_uploads", under: ofConversation, about: ofConversation, key: "seq", batch: many},
	{name: "images", under: ofConversation, about: ofConversation, key: "call_key", omit: []string{"url"}, batch: many},
	{name: "notebooks", under: ofConversation, about: ofConversation, key: "owner_id"},
	{name: "search_entries", under: ofConversation, batch: many},
	{name: "conversations", under: ofContact, about: ofContact, key: "channel_id", batch: 100},
	{name: "facts", under: ofContact, about: ofContact, key: "id", batch: many},
	{name: "contact_identities", under: ofContact, about: ofContact, key: "identity"},
	{name: "contacts", under: ofContact, about: ofContact, column: "id", key: "id", omit: []string{"searchable"}, batch: 100},

	// The business's own.
	{name: "tenants", under: ofTenant, column: "id", key: "id"},
	{name: "memberships", under: ofTenant, key: "user_id", from: sqlMembers},
	{name: "api_keys", under: ofTenant, key: "id", omit: []string{"hint"}},
	{name: "audit_log", under: ofTenant, key: "id", batch: many},
	{name: "providers", under: ofTenant, key: "id"},
	{name: "mcp_servers", under: ofTenant, key: "id"},
	{name: "channels", under: ofTenant, key: "id"},
	{name: "templates", under: ofChannel, key: "name, language"},
	{name: "malformed_items", under: ofChannel, key: "digest", batch: many},
	{name: "agents", under: ofTenant, key: "id"},
	{name: "agent_versions", under: ofTenant, key: "agent_id, number", batch: 100},
	{name: "agent_drafts", under: ofTenant, key: "agent_id"},
	{name: "prompts", under: ofTenant, key: "digest", batch: 100},
	{name: "test_runs", under: ofTenant, key: "id", batch: 100},
	{name: "usage", under: ofTenant, key: "at, ctid", batch: many},
	{name: "prices", under: ofTenant, key: "tenant_id"},
	{name: "alerts", under: ofTenant, key: "id"},
	{name: "quick_replies", under: ofTenant, key: "id"},
	{name: "webhook_endpoints", under: ofTenant, key: "id"},
	{name: "conversion_settings", under: ofTenant, key: "channel_id"},
	{name: "web_search_settings", under: ofTenant, key: "tenant_id"},
	{name: "image_settings", under: ofTenant, key: "tenant_id"},
	{name: "knowledge_settings", under: ofTenant, key: "tenant_id"},
	{name: "knowledge_terms", under: ofSource, batch: many},
	{name: "knowledge_vectors", under: ofSource, batch: many},
	{name: "knowledge_passages", under: ofSource, key: "n", batch: many},
	{name: "knowledge_sources", under: ofTenant, key: "id", batch: few},
	{name: "products", under: ofTenant, key: "id", omit: []string{"words", "code_key", "name_key"}, batch: many},
	{name: "services", under: ofTenant, key: "id"},
	{name: "staff", under: ofTenant, key: "id"},
	{name: "time_off", under: ofTenant, key: "id"},

	// Not exported: logs and copies that last hours or days.
	{name: "webhook_deliveries", under: ofEndpoint, batch: many},
	{name: "live_events", under: ofTenant, batch: many},
	{name: "receipts", under: ofChannel, batch: many},
	{name: "requests", under: ofTenant, batch: many},
	{name: "simulations", under: ofTenant, batch: 1},
	{name: "simulation_traces"},
	// Not exported: what is derived from other tables, or is exported as files.
	{name: "file_chunks"}, {name: "conversation_tags"}, {name: "bound_tools"}, {name: "sub_agents"},
	{name: "search_marks"}, {name: "search_amendments"}, {name: "knowledge_sketches"}, {name: "meters"}, {name: "stored_bytes"},
	{name: "usage_days", under: ofTenant, batch: many},
	// Not exported: ways in.
	{name: "links"}, {name: "visits"}, {name: "mcp_accounts"}, {name: "mcp_sign_ins"},
	// Not exported: the state of work under way.
	{name: "audiences"}, {name: "channel_holds"}, {name: "mcp_states"}, {name: "mcp_tickets"}, {name: "booking_calls"},
	{name: "provider_failures"},
	{name: "search_progress"}, {name: "retention_progress"}, {name: "simulator_tried"},
	// It outlives the tenant until the bucket has been swept.
	{name: "erased_objects"},
}

const sqlMembers = `SELECT m.*, u.name, u.email, u.locale FROM memberships m JOIN users u ON u.id = m.user_id`
