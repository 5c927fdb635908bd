// Package websearch is the group of tools with which an agent searches the web, by the
// tenant's key, and reads a page. What they fetch is only ever data.
package websearch

import (
	"context"
	"errors"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// Service keeps tenants' keys and searches with them.
type Service struct {
	DB    *db.DB
	Box   *secrets.Box
	Guard *egress.Guard
	URLs  URLs
}

// URLs are where the engines are. The operator sets them, so a tenant's key goes nowhere else.
type URLs struct {
	Tavily string `env:"TAVILY_URL" envDefault:"https://api.tavily.com"`
	Brave  string `env:"BRAVE_URL" envDefault:"https://api.search.brave.com"`
}

// Settings are a tenant's, less the key.
type Settings struct {
	Engine *string `json:"engine" enum:"tavily,brave" doc:"Null while there is no key."`
}

// Input is an account with a search engine.
type Input struct {
	Engine string `json:"engine" enum:"tavily,brave"`
	APIKey string `json:"api_key" minLength:"1" maxLength:"500" writeOnly:"true"`
}

// TestResult is what a test found.
type TestResult struct {
	OK    bool    `json:"ok"`
	Error *string `json:"error" doc:"Why the test failed, or null."`
}

var errNoKey = fault.Conflict("web search is not set up: the business has saved no key for it")

// Settings reads a tenant's settings.
func (s *Service) Settings(ctx context.Context, tenant id.Tenant) (settings Settings, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT (SELECT engine FROM web_search_settings WHERE tenant_id = $1)`, tenant).Scan(&settings.Engine)
	})
	return settings, err
}

// Configure saves a key without trying it.
func (s *Service) Configure(ctx context.Context, tenant id.Tenant, in Input) (Settings, error) {
	if err := in.tidy(); err != nil {
		return Settings{}, err
	}
	return Settings{&in.Engine}, s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `
INSERT INTO web_search_settings VALUES ($1, $2, $3) ON CONFLICT (tenant_id) DO UPDATE SET engine = excluded.engine, api_key = excluded.api_key`,
			tenant, in.Engine, s.Box.Seal([]byte(in.APIKey), sealedAs(tenant)))
		return err
	})
}

// Remove erases a tenant's key.
func (s *Service) Remove(ctx context.Context, tenant id.Tenant) error {
	return s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM web_search_settings WHERE tenant_id = $1`, tenant)
		return err
	})
}

// Test makes one search with the saved key. Its failure is a result, not an error.
func (s *Service) Test(ctx context.Context, tenant id.Tenant) (TestResult, error) {
	account, err := s.account(ctx, tenant)
	if err != nil {
		return TestResult{}, err
	}
	if _, err := s.search(ctx, account, "WhatsApp", false); err != nil {
		return TestResult{Error: new(err.Error())}, nil //nolint:nilerr // it is the result
	}
	return TestResult{OK: true}, nil
}

func (s *Service) account(ctx context.Context, tenant id.Tenant) (account Input, err error) {
	var sealed []byte
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT engine, api_key FROM web_search_settings WHERE tenant_id = $1`, tenant).Scan(&account.Engine, &sealed)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return account, errNoKey
	} else if err != nil {
		return account, err
	}
	key, err := s.Box.Open(sealed, sealedAs(tenant))
	account.APIKey = string(key)
	return account, err
}

func (in *Input) tidy() error {
	in.APIKey = strings.TrimSpace(in.APIKey)
	if in.APIKey == "" || strings.ContainsFunc(in.APIKey, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return fault.Invalid("api_key", "must be the key alone, with no spaces or accents")
	}
	return nil
}

func sealedAs(tenant id.Tenant) string { return "web_search_settings.api_key " + tenant.String() }
