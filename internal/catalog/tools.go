package catalog

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/toolkit"
)

// Group gives the catalog's tools.
func (s *Store) Group() toolkit.Group {
	return toolkit.Group{Name: "catalog", Tools: []toolkit.Tool{{
		Name:        "search_products",
		Description: "Searches the catalog for prices and availability, and shows the customer the results. With no query, lists the categories too.",
		InputSchema: json.RawMessage(`{"type":"object","properties":{"query":{"type":"string","description":"A few keywords, or a code"},` +
			`"max_price":{"type":"number","minimum":0},"page":{"type":"integer","minimum":1,"maximum":100},` +
			`"show":{"type":"boolean","description":"false to only look up"}}}`),
		ReadOnly: true, Run: toolkit.Func(s.searchTool),
	}, {
		Name:        "show_product",
		Description: `Gives a product's details and sends its photo and link. Call it when the customer taps a "product:" option.`,
		InputSchema: json.RawMessage(`{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]}`),
		ReadOnly:    true, Run: toolkit.Func(s.showTool),
	}}}
}

// offer is a product as the model reads it.
type offer struct {
	ID          string   `json:"id"`
	Name        string   `json:"name"`
	Price       string   `json:"price"`
	Available   bool     `json:"available"`
	Stock       *float64 `json:"stock,omitzero"`
	Category    string   `json:"category,omitzero"`
	Description string   `json:"description,omitzero"`
	Link        string   `json:"link,omitzero"`
}

// reference names a product by its code if it can, which takes fewer tokens and survives a new import.
func (p Product) reference() string {
	if elements.Length(p.Code) > 100 {
		return p.ID.String()
	}
	return cmp.Or(p.Code, p.ID.String())
}

func (p Product) offer(description int) offer {
	o := offer{ID: p.reference(), Name: p.Name, Price: "on request", Available: p.onSale(), Stock: p.Stock,
		Category: p.Category, Description: plain.Clip(p.Description, description)}
	if p.Price != nil {
		o.Price = p.Price.String()
	}
	return o
}

type searchArguments struct {
	Query    string             `json:"query"`
	MaxPrice *elements.Centavos `json:"max_price"`
	Page     int                `json:"page"`
	Show     *bool              `json:"show"`
}

const sqlCategories = `SELECT category FROM products WHERE tenant_id = $1 AND category <> '' GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 30`

func (s *Store) searchTool(ctx context.Context, call toolkit.Call, in searchArguments) (toolkit.Result, error) {
	var (
		found matches
		data  struct {
			Note       string   `json:"note,omitzero"`
			Products   []offer  `json:"products"`
			More       bool     `json:"more,omitzero"`
			Categories []string `json:"categories,omitempty"`
		}
	)
	// Some models fill every parameter, and mean "none" by zero.
	if in.MaxPrice != nil && *in.MaxPrice == 0 {
		in.MaxPrice = nil
	}
	err := s.db.InTenant(ctx, call.Tenant, func(tx pgx.Tx) (err error) {
		wanted := search{tenant: call.Tenant, text: plain.Clip(in.Query, 500), maxPrice: in.MaxPrice, skip: max(in.Page-1, 0) * pageSize, take: pageSize + 1}
		if found, err = wanted.run(ctx, tx); err != nil || (in.Query != "" && len(found.products) > 0) {
			return err
		}
		rows, _ := tx.Query(ctx, sqlCategories, call.Tenant)
		data.Categories, err = pgx.CollectRows(rows, pgx.RowTo[string])
		return err
	})
	if err != nil {
		return toolkit.Result{}, err
	}
	products := found.products[:min(len(found.products), pageSize)]
	data.Products, data.More = each(products, func(p Product) offer { return p.offer(160) }), len(found.products) > pageSize
	if len(products) == 0 {
		data.Note = "Nothing matches. Try another word for it, or say that it is not in the catalog."
	} else if found.partial {
		data.Note = "No product has all of these words. These have some, and may not be what was asked for."
	}
	result := toolkit.Result{Data: data}
	if in.Show == nil || *in.Show {
		result.Send = wordings[call.Locale].results(products, found.partial)
	}
	return result, nil
}

func (s *Store) showTool(ctx context.Context, call toolkit.Call, in struct {
	ID string `json:"id"`
}) (toolkit.Result, error) {
	var product Product
	reference := strings.TrimPrefix(db.Text(in.ID), tapPrefix)
	byID, _ := id.Parse[id.Product](reference) // or else it is a code
	err := s.db.InTenant(ctx, call.Tenant, func(tx pgx.Tx) (err error) {
		product, err = one(ctx, tx, sqlByCode+` UNION ALL `+sqlProducts+` AND id = $3`, call.Tenant, key(reference), byID)
		return err
	})
	if err != nil {
		return toolkit.Result{}, err
	}
	data := product.offer(3000)
	data.Link = product.Link
	return toolkit.Result{Data: data, Send: wordings[call.Locale].product(product)}, nil
}
