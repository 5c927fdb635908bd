package reports

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Prices are what a tenant pays. It starts with none, since they differ by contract and change often.
type Prices struct {
	Models []ModelPrice `json:"models" required:"false" nullable:"false" maxItems:"500"`
	Meta   []MetaPrice  `json:"meta" required:"false" nullable:"false" maxItems:"50"`
}

// ModelPrice is per million tokens.
type ModelPrice struct {
	Model    string   `json:"model" minLength:"1" maxLength:"200" doc:"As the agent names it."`
	Currency string   `json:"currency" pattern:"^[A-Z]{3}$" example:"USD"`
	Input    float64  `json:"input" minimum:"0" maximum:"1000000000" doc:"Per million tokens."`
	Cached   *float64 `json:"cached,omitempty" minimum:"0" maximum:"1000000000" doc:"Per million input tokens read from the provider's cache."`
	Output   float64  `json:"output" minimum:"0" maximum:"1000000000" doc:"Per million tokens, reasoning included."`
}

// MetaPrice is per delivered message that Meta marks as billable.
type MetaPrice struct {
	Category string  `json:"category" minLength:"1" maxLength:"100" example:"utility" doc:"As Meta names it, such as service, utility, marketing or authentication."`
	Currency string  `json:"currency" pattern:"^[A-Z]{3}$" example:"USD"`
	Price    float64 `json:"price" minimum:"0" maximum:"1000000000" doc:"Per message."`
}

// Prices reads a tenant's prices.
func (s *Store) Prices(ctx context.Context, tenant id.Tenant) (prices Prices, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT prices FROM prices WHERE tenant_id = $1`, tenant).Scan(db.JSON{Value: &prices})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return prices, err
}

const sqlSetPrices = `INSERT INTO prices VALUES ($1, $2::text::json) ON CONFLICT (tenant_id) DO UPDATE SET prices = excluded.prices`

// SetPrices replaces a tenant's prices, for past days too.
func (s *Store) SetPrices(ctx context.Context, tenant id.Tenant, prices Prices) (Prices, error) {
	for i, price := range prices.Models {
		if prices.model(price.Model) < i {
			return prices, fault.Invalid(fmt.Sprintf("models[%d].model", i), "already has a price")
		}
	}
	for i, price := range prices.Meta {
		if prices.category(price.Category) < i {
			return prices, fault.Invalid(fmt.Sprintf("meta[%d].category", i), "already has a price")
		}
	}
	return prices, s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		_, err := tx.Exec(ctx, sqlSetPrices, tenant, db.JSON{Value: prices})
		return err
	})
}

func (p Prices) model(name string) int {
	return slices.IndexFunc(p.Models, func(price ModelPrice) bool { return price.Model == name })
}

func (p Prices) category(name string) int {
	return slices.IndexFunc(p.Meta, func(price MetaPrice) bool { return price.Category == name })
}

// spending is the use of one model, or the messages of one category.
type spending struct {
	model, category string
	count           int64
	Tokens
}

// cost prices spending, or names the price that is missing.
func (p Prices) cost(s spending) (currency string, amount float64, missing string) {
	if s.model == "" {
		i := p.category(s.category)
		if i < 0 {
			return "", 0, "meta: " + s.category
		}
		return p.Meta[i].Currency, p.Meta[i].Price * float64(s.count), ""
	}
	i := p.model(s.model)
	if i < 0 {
		return "", 0, "model: " + s.model
	}
	price := p.Models[i]
	amount = price.Input*float64(max(s.Input-s.Cached, 0)) + price.Output*float64(s.Output)
	if s.Cached > 0 {
		if price.Cached == nil {
			return "", 0, "model: " + s.model + " (cached)"
		}
		amount += *price.Cached * float64(s.Cached)
	}
	return price.Currency, amount / 1e6, ""
}
