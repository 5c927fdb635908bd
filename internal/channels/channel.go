// Package channels keeps the WhatsApp numbers that tenants have connected.
package channels

import (
	"cmp"
	"strings"
	"time"
	"unicode"

	"github.com/oapi-codegen/nullable"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// Channel is a connected number, less its secrets.
type Channel struct {
	ID             id.Channel           `json:"id"`
	Name           string               `json:"name"`
	PhoneNumberID  string               `json:"phone_number_id"`
	WABAID         string               `json:"waba_id"`
	DisplayNumber  string               `json:"display_number" example:"+55 31 98000-0100"`
	VerifiedName   string               `json:"verified_name"`
	AgentID        id.Agent             `json:"agent_id,omitzero" doc:"Without one, nobody is answered."`
	Pix            elements.PixSettings `json:"pix"`
	CopilotAgentID id.Agent             `json:"copilot_agent_id,omitzero" doc:"Without one, Copilot is the channel's agent."`
	CopilotAhead   bool                 `json:"copilot_ahead"`
	WebhookURL     string               `json:"webhook_url" doc:"The callback URL for the Meta app. It serves all of that app's numbers."`
	Warnings       []string             `json:"warnings,omitzero" doc:"What is left to fix at Meta. Given when the number has just been checked."`
	CreatedAt      time.Time            `json:"created_at"`
}

// Input describes a number to connect.
type Input struct {
	Name          string                      `json:"name" minLength:"1" maxLength:"200"`
	PhoneNumberID string                      `json:"phone_number_id" minLength:"1" maxLength:"40"`
	WABAID        string                      `json:"waba_id" minLength:"1" maxLength:"40"`
	AccessToken   string                      `json:"access_token" minLength:"1" maxLength:"4096" writeOnly:"true"`
	AppSecret     string                      `json:"app_secret" minLength:"1" maxLength:"200" writeOnly:"true" doc:"The Meta app's, which signs its webhooks."`
	VerifyToken   string                      `json:"verify_token" minLength:"1" maxLength:"200" writeOnly:"true" doc:"Any text. Give Meta the same with the callback URL."`
	AgentID       nullable.Nullable[id.Agent] `json:"agent_id,omitzero"`
	Pix           elements.PixSettings        `json:"pix,omitzero"`
	CopilotPatch
}

// Patch changes the fields that are given. Another number is another channel.
type Patch struct {
	Name        *string                     `json:"name,omitempty" minLength:"1" maxLength:"200"`
	WABAID      *string                     `json:"waba_id,omitempty" minLength:"1" maxLength:"40"`
	AccessToken *string                     `json:"access_token,omitempty" minLength:"1" maxLength:"4096" writeOnly:"true"`
	AppSecret   *string                     `json:"app_secret,omitempty" minLength:"1" maxLength:"200" writeOnly:"true"`
	VerifyToken *string                     `json:"verify_token,omitempty" minLength:"1" maxLength:"200" writeOnly:"true"`
	AgentID     nullable.Nullable[id.Agent] `json:"agent_id,omitzero" doc:"Null leaves the channel without an agent."`
	Pix         *elements.PixSettings       `json:"pix,omitempty" doc:"Replaces the Pix settings."`
	CopilotPatch
}

// CopilotPatch sets up a channel's Copilot.
type CopilotPatch struct {
	CopilotAgentID nullable.Nullable[id.Agent] `json:"copilot_agent_id,omitzero" doc:"The agent that drafts for attendants. Null makes it the channel's own."`
	CopilotAhead   *bool                       `json:"copilot_ahead,omitempty" doc:"Makes a suggestion whenever the customer writes while people have the conversation. Off by default."`
}

// Live is what it takes to receive and send on a channel.
type Live struct {
	ID     id.Channel
	Tenant id.Tenant
	// Revision is that of the tenant's settings when this was read.
	Revision               int64
	Agent                  id.Agent
	Number                 whatsapp.Number
	AppSecret, VerifyToken string
	Pix                    elements.PixSettings
	// Copilot is the agent that drafts for attendants, and CopilotAhead has it do so unasked.
	Copilot      id.Agent
	CopilotAhead bool
	Disconnected bool
}

// record is a row of channels with its secrets opened.
type record struct {
	Channel
	credentials
	tenant       id.Tenant
	revision     int64
	disconnected bool
	// sealed, unless nil, is why the credentials are empty.
	sealed error
}

type credentials struct {
	AccessToken string `json:"access_token"`
	AppSecret   string `json:"app_secret"`
	VerifyToken string `json:"verify_token"`
}

func (r *record) number() whatsapp.Number {
	return whatsapp.Number{ID: r.PhoneNumberID, WABAID: r.WABAID, Token: r.AccessToken}
}

func (r *record) live() *Live {
	return &Live{ID: r.ID, Tenant: r.tenant, Revision: r.revision, Agent: r.AgentID, Number: r.number(),
		AppSecret: r.AppSecret, VerifyToken: r.VerifyToken, Pix: r.Pix, Disconnected: r.disconnected,
		Copilot: cmp.Or(r.CopilotAgentID, r.AgentID), CopilotAhead: r.CopilotAhead}
}

// apply changes r. Pasted values often end in a space or a line break, which is dropped.
func (r *record) apply(patch Patch) error {
	for _, field := range []struct {
		name        string
		into, given *string
	}{
		{"name", &r.Name, patch.Name}, {"waba_id", &r.WABAID, patch.WABAID}, {"access_token", &r.AccessToken, patch.AccessToken},
		{"app_secret", &r.AppSecret, patch.AppSecret}, {"verify_token", &r.VerifyToken, patch.VerifyToken},
	} {
		if field.given == nil {
			continue
		}
		if *field.into = strings.TrimSpace(*field.given); *field.into == "" || strings.ContainsFunc(*field.into, unicode.IsControl) {
			return fault.Invalid(field.name, "must be one line of text")
		}
	}
	if r.sealed != nil && (r.AccessToken == "" || r.AppSecret == "" || r.VerifyToken == "") {
		return fault.Conflict("%s", sealedAdvice)
	}
	if patch.AgentID.IsSpecified() {
		r.AgentID, _ = patch.AgentID.Get() // zero for null
	}
	if patch.CopilotAgentID.IsSpecified() {
		r.CopilotAgentID, _ = patch.CopilotAgentID.Get()
	}
	if patch.CopilotAhead != nil {
		r.CopilotAhead = *patch.CopilotAhead
	}
	if patch.Pix != nil {
		if err := patch.Pix.Validate(); err != nil {
			setting, cause, _ := strings.Cut(err.Error(), ": ")
			return fault.Invalid("pix."+setting, "%s", cause)
		}
		r.Pix = *patch.Pix
	}
	return nil
}
