// Package tenants keeps the businesses of an installation, their settings and their API keys.
package tenants

import (
	"cmp"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a container may have no zone files

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/hours"
	"github.com/prosahq/prosa/internal/id"
)

const (
	defaultTimeZone = "America/Sao_Paulo"
	defaultLocale   = "pt-BR"
)

// Tenant is one business.
type Tenant struct {
	ID        id.Tenant `json:"id"`
	Name      string    `json:"name" example:"Padaria Aurora"`
	TimeZone  string    `json:"time_zone" example:"America/Sao_Paulo"`
	Locale    string    `json:"locale" enum:"pt-BR,en"`
	Statuses  []Status  `json:"statuses"`
	CreatedAt time.Time `json:"created_at"`

	Hours             hours.Hours `json:"hours"`
	ResolveAfterHours int         `json:"resolve_after_hours"`

	Limits     Limits      `json:"limits"`
	Halt       Halt        `json:"halt,omitzero" enum:"suspended,budget" doc:"Why no model is called, if none is."`
	Suspension *Suspension `json:"suspension,omitzero"`
}

// Zone is the tenant's time zone.
func (t Tenant) Zone() *time.Location {
	if zone, ok := zones.Load(t.TimeZone); ok {
		return zone.(*time.Location) //nolint:forcetypeassert // stored below
	}
	zone, _ := time.LoadLocation(t.TimeZone) // checked when it was set
	zone = cmp.Or(zone, time.UTC)
	zones.Store(t.TimeZone, zone)
	return zone
}

// zones spares each tenant a file read and a copy of its zone.
var zones sync.Map

// Schedule says when the business is open.
func (t Tenant) Schedule() *hours.Schedule { return t.Hours.In(t.Zone()) }

// Status is a tenant's own name for a state of a conversation.
type Status struct {
	Name string `json:"name" minLength:"1" maxLength:"60" example:"aguardando-pagamento"`
	Kind string `json:"kind" enum:"bot,waiting,human,resolved" doc:"The built-in status that this one behaves as."`
}

// Input describes a new tenant.
type Input struct {
	Name     string   `json:"name" minLength:"1" maxLength:"200" example:"Padaria Aurora"`
	TimeZone string   `json:"time_zone,omitzero" maxLength:"64" doc:"The IANA zone in which agents tell the time. America/Sao_Paulo unless given."`
	Locale   string   `json:"locale,omitzero" enum:"pt-BR,en" doc:"The language of what Prosa itself writes to customers. pt-BR unless given."`
	Statuses []Status `json:"statuses,omitzero" maxItems:"100" doc:"Conversation statuses besides bot, waiting, human and resolved."`
}

// Patch changes the fields that are not nil.
type Patch struct {
	Name     *string  `json:"name,omitempty" minLength:"1" maxLength:"200"`
	TimeZone *string  `json:"time_zone,omitempty" maxLength:"64" example:"America/Manaus" doc:"The IANA zone in which agents tell the time."`
	Locale   *string  `json:"locale,omitempty" enum:"pt-BR,en" doc:"The language of what Prosa itself writes to customers."`
	Statuses []Status `json:"statuses,omitzero" maxItems:"100" doc:"Replaces the tenant's own conversation statuses."`

	Hours             *hours.Hours `json:"hours,omitempty" doc:"Replaces the business hours. An empty object is always open."`
	ResolveAfterHours *int         `json:"resolve_after_hours,omitempty" minimum:"0" maximum:"8760" doc:"How long a conversation is idle before it is resolved: 72 at first, and 0 for never."`
}

// Created is a new tenant with its first key.
type Created struct {
	Tenant
	APIKey string `json:"api_key" doc:"Has full rights in the tenant. Shown only here."`
}

func checkTimeZone(name string) error {
	// LoadLocation takes these two for UTC and for the machine's zone.
	if _, err := time.LoadLocation(name); err != nil || name == "" || name == "Local" {
		return fault.Invalid("time_zone", "not an IANA time zone such as %s", defaultTimeZone)
	}
	return nil
}

func checkStatuses(statuses []Status) error {
	taken := map[string]bool{"bot": true, "waiting": true, "human": true, "resolved": true}
	for i, status := range statuses {
		field, name := fmt.Sprintf("statuses[%d].name", i), strings.ToLower(status.Name)
		if name != strings.TrimSpace(name) {
			return fault.Invalid(field, "must not start or end with a space")
		}
		if taken[name] {
			return fault.Invalid(field, "a built-in or an earlier status has this name")
		}
		taken[name] = true
	}
	return nil
}
