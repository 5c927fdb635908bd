package catalog

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Store keeps products.
type Store struct {
	db *db.DB
	// reading bounds the files that one process holds in memory.
	reading chan struct{}
}

// NewStore returns a Store.
func NewStore(database *db.DB) *Store { return &Store{db: database, reading: make(chan struct{}, 2)} }

const (
	productColumns = `id, code, name, description, category, price, stock, available, image_url, link`
	sqlProducts    = `SELECT ` + productColumns + ` FROM products WHERE tenant_id = $1`
)

func scanProduct(row pgx.CollectableRow) (p Product, err error) {
	err = row.Scan(&p.ID, &p.Code, &p.Name, &p.Description, &p.Category, &p.Price, &p.Stock, &p.Available, &p.ImageURL, &p.Link)
	return p, err
}

func query(ctx context.Context, tx pgx.Tx, sql string, args ...any) ([]Product, error) {
	rows, _ := tx.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, scanProduct)
}

func one(ctx context.Context, tx pgx.Tx, sql string, args ...any) (Product, error) {
	return db.One(ctx, tx, fault.NotFound("product"), scanProduct, sql, args...)
}

// change runs fn while nothing else changes the tenant's catalog.
func (s *Store) change(ctx context.Context, tenant id.Tenant, fn func(pgx.Tx) error) error {
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(hashtext('catalog'), hashtext($1))`, tenant.String()); err != nil {
			return err
		}
		return fn(tx)
	})
	if db.Violates(err, "one_product_per_code") {
		return fault.Invalid("code", "another product has this code")
	}
	return err
}

// Create adds a product.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Product, error) {
	product := Product{ID: id.New[id.Product](), Available: true}
	if err := in.apply(&product.Details); err != nil {
		return Product{}, err
	}
	return product, s.change(ctx, tenant, func(tx pgx.Tx) error {
		var count int
		if err := tx.QueryRow(ctx, `SELECT count(*) FROM products WHERE tenant_id = $1`, tenant).Scan(&count); err != nil {
			return err
		}
		if count >= maxProducts {
			return errFull
		}
		return save(ctx, tx, tenant, []Product{product})
	})
}

var errFull = fault.Conflict("a catalog holds %d products at most", maxProducts)

// Get reads one product.
func (s *Store) Get(ctx context.Context, tenant id.Tenant, product id.Product) (found Product, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = one(ctx, tx, sqlProducts+` AND id = $2`, tenant, product)
		return err
	})
	return found, err
}

// Update changes a product.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, product id.Product, in Input) (found Product, err error) {
	err = s.change(ctx, tenant, func(tx pgx.Tx) error {
		if found, err = one(ctx, tx, sqlProducts+` AND id = $2`, tenant, product); err != nil {
			return err
		}
		if err := in.apply(&found.Details); err != nil {
			return err
		}
		return save(ctx, tx, tenant, []Product{found})
	})
	return found, err
}

// Delete removes a product.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, product id.Product) error {
	return s.change(ctx, tenant, func(tx pgx.Tx) error {
		_, err := one(ctx, tx, `DELETE FROM products WHERE tenant_id = $1 AND id = $2 RETURNING `+productColumns, tenant, product)
		return err
	})
}

// Filter asks for part of the catalog.
type Filter struct {
	Query string `query:"q" maxLength:"200" doc:"Searches as an agent does, the best match first. Without it the order is by name."`
	db.Page
}

// List gives products by name, or those that a search finds.
func (s *Store) List(ctx context.Context, tenant id.Tenant, filter Filter) (list db.List[Product], err error) {
	var skip int32
	if err := filter.After(&skip); err != nil {
		return list, err
	}
	skip = min(max(skip, 0), maxProducts)
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err := search{tenant: tenant, text: filter.Query, skip: int(skip), take: filter.Fetch()}.run(ctx, tx)
		list = db.NewList(found.products, filter.Page, func(Product) int { return int(skip) + filter.Limit })
		return err
	})
	return list, err
}

const sqlSave = `
INSERT INTO products (tenant_id, ` + productColumns + `, code_key, name_key, words)
SELECT $1, ` + productColumns + `, code_key, name_key, words::tsvector
FROM unnest($2::uuid[], $3::text[], $4::text[], $5::text[], $6::text[], $7::bigint[], $8::float8[], $9::boolean[],
            $10::text[], $11::text[], $12::text[], $13::text[], $14::text[]) AS given (` + productColumns + `, code_key, name_key, words)
ON CONFLICT (tenant_id, id) DO UPDATE
SET code = excluded.code, name = excluded.name, description = excluded.description, category = excluded.category, price = excluded.price,
    stock = excluded.stock, available = excluded.available, image_url = excluded.image_url, link = excluded.link,
    code_key = excluded.code_key, name_key = excluded.name_key, words = excluded.words`

func save(ctx context.Context, tx pgx.Tx, tenant id.Tenant, products []Product) error {
	for some := range slices.Chunk(products, 2000) {
		_, err := tx.Exec(ctx, sqlSave, tenant,
			each(some, func(p Product) id.Product { return p.ID }),
			each(some, func(p Product) string { return p.Code }),
			each(some, func(p Product) string { return p.Name }),
			each(some, func(p Product) string { return p.Description }),
			each(some, func(p Product) string { return p.Category }),
			each(some, func(p Product) *elements.Centavos { return p.Price }),
			each(some, func(p Product) *float64 { return p.Stock }),
			each(some, func(p Product) bool { return p.Available }),
			each(some, func(p Product) string { return p.ImageURL }),
			each(some, func(p Product) string { return p.Link }),
			each(some, func(p Product) string { return key(p.Code) }),
			each(some, func(p Product) string { return key(p.Name) }),
			each(some, func(p Product) string { return p.indexed(tenant) }))
		if err != nil {
			return err
		}
	}
	return nil
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
