// Package images is the group of tools with which an agent has a picture made, and sends it.
package images

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/providers"
)

// Service makes images and keeps tenants' settings for them.
type Service struct {
	DB        *db.DB
	Providers *providers.Store
	Media     *media.Store
}

// Settings say who makes a tenant's images, and how many.
type Settings struct {
	ProviderID id.Provider `json:"provider_id,omitzero" doc:"Left out, it is the provider of the agent's own model."`
	Model      string      `json:"model" minLength:"1" maxLength:"200" example:"gpt-image-2"`
	DailyLimit int         `json:"daily_limit" minimum:"1" maximum:"100" example:"3" doc:"Images for one conversation in any 24 hours."`
}

// Settings reads a tenant's settings, or the defaults.
func (s *Service) Settings(ctx context.Context, tenant id.Tenant) (settings Settings, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT provider_id, model, daily_limit FROM image_settings WHERE tenant_id = $1`, tenant).
			Scan(&settings.ProviderID, &settings.Model, &settings.DailyLimit)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return Settings{Model: "gpt-image-2", DailyLimit: 3}, nil
	}
	return settings, err
}

// Configure replaces a tenant's settings.
func (s *Service) Configure(ctx context.Context, tenant id.Tenant, settings Settings) (Settings, error) {
	if settings.Model = strings.TrimSpace(settings.Model); settings.Model == "" {
		return Settings{}, fault.Invalid("model", "must not be blank")
	}
	err := s.exec(ctx, tenant, `
INSERT INTO image_settings VALUES ($1, $2, $3, $4)
ON CONFLICT (tenant_id) DO UPDATE SET provider_id = excluded.provider_id, model = excluded.model, daily_limit = excluded.daily_limit`,
		settings.ProviderID, settings.Model, settings.DailyLimit)
	if db.Violates(err, "provider_of_images") {
		return Settings{}, fault.Invalid("provider_id", "no such model provider")
	}
	return settings, err
}

// exec runs a statement whose $1 is the tenant.
func (s *Service) exec(ctx context.Context, tenant id.Tenant, sql string, args ...any) error {
	return s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sql, append([]any{tenant}, args...)...)
		return err
	})
}
