package catalog

import (
	"context"
	"io"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// How much of a file a Report lists.
const (
	shownRows     = 50
	shownProblems = 200
)

// Reading says how to read a file. What is left out is worked out from the file.
type Reading struct {
	Sheet     string   `query:"sheet" maxLength:"100" doc:"A workbook's sheet."`
	HeaderRow int      `query:"header_row" minimum:"-1" default:"-1" doc:"The row with the headings: 0 if there is none, or -1 to find it."`
	Columns   []string `query:"columns" maxItems:"500" doc:"The field of each column in order, such as code,name,ignore,price."`
	Decimal   string   `query:"decimal" enum:"comma,point" doc:"The decimal mark, for values such as 1.234 that have two readings."`
}

// Report says how a file was read, and what importing it does.
type Report struct {
	Sheet     string   `json:"sheet"`
	Sheets    []string `json:"sheets"`
	HeaderRow int      `json:"header_row" doc:"0 if there is none."`
	Columns   []Column `json:"columns" doc:"Nothing is read until one of them is the name or the code."`

	Created   int `json:"created"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Failed    int `json:"failed"`
	Skipped   int `json:"skipped"`

	Rows     []Row     `json:"rows" doc:"The first 50 products, as they will be."`
	Problems []Problem `json:"problems" doc:"The first 200 rows that failed."`
	Asides   []Aside   `json:"asides" doc:"The first 200 rows that were skipped: totals, repeated headers, and rows with a single cell."`
}

// Row is a row of a file that was read as a product.
type Row struct {
	Row     int     `json:"row"`
	Action  string  `json:"action" enum:"create,update,keep"`
	Product Details `json:"product"`
}

// Aside is a row of a file that is not a product.
type Aside struct {
	Row  int    `json:"row"`
	Text string `json:"text"`
}

// Preview reads a CSV or XLSX file and changes nothing.
func (s *Store) Preview(ctx context.Context, tenant id.Tenant, file io.Reader, how Reading) (Report, error) {
	return s.withTable(ctx, file, how, func(t *table) error {
		var products []Product
		err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
			products, err = query(ctx, tx, sqlProducts, tenant)
			return err
		})
		t.merge(products)
		return err
	})
}

// Import adds a file's products and updates those that the catalog has, all or none.
// A row with a problem stops it, unless skipProblems is set.
func (s *Store) Import(ctx context.Context, tenant id.Tenant, file io.Reader, how Reading, skipProblems bool) (Report, error) {
	return s.withTable(ctx, file, how, func(t *table) error {
		if !t.identifies() {
			return fault.Invalid("query.columns", "no column is known to hold the name or the code: say which does")
		}
		return s.change(ctx, tenant, func(tx pgx.Tx) error {
			// Merging a large file takes seconds, between two statements.
			if _, err := tx.Exec(ctx, `SET LOCAL idle_in_transaction_session_timeout = '2min'`); err != nil {
				return err
			}
			products, err := query(ctx, tx, sqlProducts, tenant)
			if err != nil {
				return err
			}
			changed := t.merge(products)
			if t.Failed > 0 && !skipProblems {
				first := t.Problems[0]
				return unreadable("row %d: %s %q %s (rows with a problem: %d; the preview lists them, and skip_problems imports the rest)",
					first.Row, first.Field, first.Value, first.Message, t.Failed)
			}
			if len(products)+t.Created > maxProducts {
				return errFull
			}
			return save(ctx, tx, tenant, changed)
		})
	})
}

// table is a file whose columns are known.
type table struct {
	Report
	reader
	entries []entry
}

func (s *Store) withTable(ctx context.Context, file io.Reader, how Reading, use func(*table) error) (Report, error) {
	content, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if err != nil {
		return Report{}, unreadable("did not arrive whole")
	}
	if len(content) > maxFileBytes {
		return Report{}, unreadable("is over the limit of %d MiB: split it", maxFileBytes>>20)
	}
	select {
	case s.reading <- struct{}{}:
		defer func() { <-s.reading }()
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
	t, err := readTable(content, how)
	if err == nil {
		err = use(t)
	}
	if err != nil {
		return Report{}, err
	}
	return t.Report, nil
}

func readTable(content []byte, how Reading) (*table, error) {
	found, err := readSheet(content, how.Sheet)
	if err != nil {
		return nil, err
	}
	header, body, err := found.split(how.HeaderRow)
	if err != nil {
		return nil, err
	}
	t := &table{Sheet: found.name, Sheets: found.names, HeaderRow: header.line, Columns: describeColumns(header, body)}
	columns := guessMapping(t.Columns)
	if len(how.Columns) > 0 {
		if columns, err = givenMapping(how.Columns, len(t.Columns)); err != nil {
			return nil, err
		}
	}
	for field, column := range columns {
		t.Columns[column].Field = field
	}
	if t.reader = newReader(header, body, columns, how.Decimal, found.name == ""); !t.identifies() {
		return t, nil
	}
	for _, r := range body {
		if !t.aside(r) {
			t.entries = append(t.entries, entry{row: r, identity: identity{key(t.code(r)), key(t.cell(r, Name).text), key(t.cell(r, Category).text)}})
		} else if t.Skipped++; t.Skipped <= shownProblems {
			t.Asides = append(t.Asides, Aside{r.line, excerpt(strings.Join(each(r.filled(), func(c cell) string { return c.text }), " "))})
		}
	}
	return t, nil
}

func (t *table) identifies() bool { return t.columns.has(Name) || t.columns.has(Code) }

// merge lays the rows over the catalog, fills in the report, and gives the products to save.
func (t *table) merge(products []Product) (changed []Product) {
	match(t.entries, products)
	for _, e := range t.entries {
		product := Product{ID: id.New[id.Product](), Available: true}
		if e.existing != nil {
			product = *e.existing
		}
		if e.problem == nil {
			e.problem = t.fill(e.row, &product.Details)
		}
		action := "keep"
		switch {
		case e.problem != nil:
			if t.Failed++; t.Failed <= shownProblems {
				e.problem.Row = e.line
				t.Problems = append(t.Problems, *e.problem)
			}
			continue
		case e.existing == nil:
			action, t.Created, changed = "create", t.Created+1, append(changed, product)
		case !product.equal(e.existing.Details):
			action, t.Updated, changed = "update", t.Updated+1, append(changed, product)
		default:
			t.Unchanged++
		}
		if len(t.Rows) < shownRows {
			t.Rows = append(t.Rows, Row{e.line, action, product.Details})
		}
	}
	return changed
}
