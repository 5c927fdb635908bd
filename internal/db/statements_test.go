package db_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/dbtest"
)

// constants are the values in the source, by package and name.
type constants map[string]ast.Expr

// text gives the value of a string that is made of literals and other constants.
func (c constants) text(pkg string, e ast.Expr) (text string, known bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.Ident:
		return c.text(pkg, c[pkg+"."+e.Name])
	case *ast.BinaryExpr:
		left, leftKnown := c.text(pkg, e.X)
		right, rightKnown := c.text(pkg, e.Y)
		return left + right, leftKnown && rightKnown
	}
	return "", false
}

// statements gives the SQL of every package, by where it is, but for what is put together at run time.
func statements(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("../*/*.go")
	must(t, err)
	var (
		places = token.NewFileSet()
		files  []*ast.File
		values = constants{}
	)
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
		file, err := parser.ParseFile(places, name, nil, parser.SkipObjectResolution)
		must(t, err)
		files = append(files, file)
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.ValueSpec); ok && len(spec.Values) == 1 {
				values[file.Name.Name+"."+spec.Names[0].Name] = spec.Values[0]
			}
		}
	}
	found, verb := map[string]string{}, regexp.MustCompile(`^\s*(SELECT|WITH|INSERT|UPDATE|DELETE)\s`)
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			expr, _ := node.(ast.Expr)
			sql, known := values.text(file.Name.Name, expr)
			if verb.MatchString(sql) && known {
				found[sql] = places.Position(node.Pos()).String()
			}
			return !known
		})
	}
	return found
}

// acrossTenants is in the one statement that has such a condition and is run by the owner.
const acrossTenants = "FROM tenants t LEFT JOIN search_progress"

// Under row-level security no index serves a condition that calls a function on a column, of any
// table, or has a COALESCE. Work the value out in Go, or in a subquery with OFFSET 0.
func TestRowLevelSecurityKeepsNoConditionOffItsIndex(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	conn, err := pgx.Connect(ctx, dbtest.URL(t))
	must(t, err)
	defer conn.Close(ctx)
	var indexed string
	must(t, conn.QueryRow(ctx, `
SELECT string_agg(DISTINCT attname, '|') FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
WHERE relkind = 'i' AND relnamespace = current_schema()::regnamespace`).Scan(&indexed))
	filtered := regexp.MustCompile(`Filter: .*?(\((\w+\.)?(` + indexed + `) [<=>]+ (COALESCE|\w+)\([^)].*)`)
	_, err = conn.Exec(ctx, `SELECT set_config('role', `+db.TenantRole+`, false);
SET plan_cache_mode = force_generic_plan; SET enable_hashjoin = off; SET enable_mergejoin = off`)
	must(t, err)

	planned := 0
	for sql, place := range statements(t) {
		statement, err := conn.PgConn().Prepare(ctx, "statement", sql, nil)
		if err != nil { // a part of one
			continue
		}
		explain := "EXPLAIN EXECUTE statement"
		if n := len(statement.ParamOIDs); n > 0 {
			explain += "(NULL" + strings.Repeat(", NULL", n-1) + ")"
		}
		rows, _ := conn.Query(ctx, explain, pgx.QueryExecModeSimpleProtocol)
		plan, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err == nil { // or else it is the owner's alone
			planned++
		}
		if match := filtered.FindStringSubmatch(strings.Join(plan, "\n")); match != nil && !strings.Contains(sql, acrossTenants) {
			t.Errorf("%s: no index serves %s", place, match[1])
		}
		must(t, conn.PgConn().Deallocate(ctx, "statement"))
	}
	if planned < 400 {
		t.Errorf("only %d statements were planned", planned)
	}
}
