package catalog

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
)

const (
	maxQueryWords = 10
	minPrefix     = 3
)

type search struct {
	tenant     id.Tenant
	text       string
	maxPrice   *elements.Centavos
	skip, take int
}

type matches struct {
	products []Product
	// partial is set when no product has all the words.
	partial bool
}

const (
	sqlBrowse = sqlProducts + ` AND ($2::bigint IS NULL OR price <= $2) ORDER BY name_key, id OFFSET $3 LIMIT $4`
	sqlByCode = sqlProducts + ` AND code_key <> '' AND code_key = $2`
	sqlMatch  = `
SELECT p.* FROM matching_products($1, $2::text::tsquery, $3::text::tsquery, $4, $5, $6),
LATERAL (` + sqlProducts + ` AND id = product OFFSET 0) p ORDER BY place`
)

func (s search) run(ctx context.Context, tx pgx.Tx) (found matches, err error) {
	text := db.Text(s.text)
	if strings.TrimSpace(text) == "" {
		found.products, err = query(ctx, tx, sqlBrowse, s.tenant, s.maxPrice, s.skip, s.take)
		return found, err
	}
	// A code of letters alone may be an ordinary word too, which is searched as one.
	if strings.ContainsAny(text, "0123456789") && s.skip == 0 {
		if found.products, err = query(ctx, tx, sqlByCode, s.tenant, key(text)); err != nil || len(found.products) > 0 {
			return found, err
		}
	}
	words := withoutFillers(wordsOf(text))
	var terms []string
	for _, word := range words[:min(len(words), maxQueryWords)] {
		spellings, err := s.spellings(ctx, tx, word)
		if err != nil {
			return found, err
		}
		if len(spellings) == 0 {
			found.partial = true
		} else {
			terms = append(terms, "("+strings.Join(spellings, "|")+")")
		}
	}
	if len(terms) == 0 {
		return matches{}, nil
	}
	all, some := strings.Join(terms, "&"), strings.Join(terms, "|")
	found.products, err = query(ctx, tx, sqlMatch, s.tenant, all, some, s.maxPrice, s.skip, s.take)
	if err != nil || len(found.products) > 0 || len(terms) == 1 {
		return found, err
	}
	found.partial = true
	found.products, err = query(ctx, tx, sqlMatch, s.tenant, some, some, s.maxPrice, s.skip, s.take)
	return found, err
}

// spellings finds a word in the catalog as it is, or else as the start of words or with one slip.
func (s search) spellings(ctx context.Context, tx pgx.Tx, word string) ([]string, error) {
	known := func(candidates ...string) ([]string, error) {
		rows, _ := tx.Query(ctx, `SELECT known_product_words($1, $2)`, s.tenant, candidates)
		return pgx.CollectRows(rows, pgx.RowTo[string])
	}
	exact := lexeme(s.tenant, word)
	if found, err := known(exact); err != nil || len(found) > 0 || len(word) < minPrefix {
		return found, err
	}
	near := each(mistypings(word), func(other string) string { return lexeme(s.tenant, other) })
	slices.Sort(near)
	return known(append(slices.Compact(near), exact+":*")...)
}
