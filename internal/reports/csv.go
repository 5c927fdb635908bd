package reports

import (
	"bytes"
	"encoding/csv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// dialect is what a spreadsheet in one locale expects.
type dialect struct {
	separator        rune
	decimal, unknown string
	// keys head the first column, by grouping.
	keys map[string]string
	// counts head the columns that every report has, and amounts those that repeat for each currency.
	counts, amounts []string
	missing         string
}

var dialects = map[string]dialect{
	"pt-BR": {
		separator: ';', decimal: ",", unknown: "desconhecido",
		keys: map[string]string{"day": "Dia", "agent": "Agente", "ad": "Anúncio"},
		counts: []string{"Nome", "Conversas", "Precisaram de uma pessoa", "Resolvidas sem uma pessoa", "Resolvidas sem uma pessoa (%)",
			"Conversões", "Tokens de entrada", "Tokens em cache", "Tokens de saída", "Tokens descartados", "Mensagens cobradas"},
		amounts: []string{"Receita", "Custo dos modelos", "Tarifas da Meta"}, missing: "Preços que faltam",
	},
	"en": {
		separator: ',', decimal: ".", unknown: "unknown",
		keys: map[string]string{"day": "Day", "agent": "Agent", "ad": "Ad"},
		counts: []string{"Name", "Conversations", "Needed a person", "Resolved with no person", "Resolved with no person (%)",
			"Conversions", "Input tokens", "Cached tokens", "Output tokens", "Discarded tokens", "Billed messages"},
		amounts: []string{"Revenue", "Model cost", "Meta's fees"}, missing: "Missing prices",
	},
}

// CSV writes the report for a spreadsheet in the tenant's locale, with the total last.
// The byte order mark is what makes Excel read it as UTF-8.
func (r *Report) CSV() []byte {
	d := dialects[r.locale]
	rows := append(slices.Clone(r.Rows), &Row{Key: "Total", Figures: r.Total})
	header := append([]string{d.keys[r.By]}, d.counts...)
	currencies := make([][]string, len(d.amounts))
	for i, title := range d.amounts {
		currencies[i] = currenciesOf(rows, i)
		for _, currency := range currencies[i] {
			header = append(header, strings.TrimSuffix(title+" ("+currency+")", " ()"))
		}
	}
	records := [][]string{append(header, d.missing)}
	for _, row := range rows {
		records = append(records, d.record(row, currencies))
	}
	file := bytes.NewBufferString("\uFEFF")
	w := csv.NewWriter(file)
	w.Comma, w.UseCRLF = d.separator, true
	_ = w.WriteAll(records) // a buffer takes everything
	return file.Bytes()
}

func (f *Figures) amounts() []*Amounts { return []*Amounts{&f.Revenue, f.ModelCost, f.MetaFees} }

// currenciesOf lists those of one of the rows' amounts. With none, there is still a column.
func currenciesOf(rows []*Row, amount int) []string {
	all := Amounts{}
	for _, row := range rows {
		if amounts := row.amounts()[amount]; amounts != nil {
			maps.Copy(all, *amounts)
		}
	}
	if len(all) == 0 {
		return []string{""}
	}
	return slices.Sorted(maps.Keys(all))
}

func (d dialect) record(row *Row, currencies [][]string) []string {
	count := func(n int64) string { return strconv.FormatInt(n, 10) }
	number := func(n float64) string { return strings.Replace(strconv.FormatFloat(n, 'f', -1, 64), ".", d.decimal, 1) }
	var share string
	if row.ResolvedShare != nil {
		share = number(round(100**row.ResolvedShare, 1e2))
	}
	record := []string{text(row.Key), text(row.Name), count(row.Conversations), count(row.NeededPerson), count(row.ResolvedAlone), share,
		count(row.Conversions), count(row.Tokens.Input), count(row.Tokens.Cached), count(row.Tokens.Output), count(row.DiscardedTokens), count(row.BilledMessages)}
	for i, amounts := range row.amounts() {
		for _, currency := range currencies[i] {
			if amounts == nil {
				record = append(record, d.unknown)
			} else {
				record = append(record, number((*amounts)[currency]))
			}
		}
	}
	return append(record, text(strings.Join(row.MissingPrices, " | ")))
}

// maxDigits is how many a spreadsheet shows of a number before it turns to an exponent. Ads' ids have more.
const maxDigits = 11

// text keeps a spreadsheet from taking a cell for a formula, or an id for a number.
// One that expects another separator splits the cell, so each of those pieces is guarded too.
func text(cell string) string {
	if len(cell) > maxDigits && strings.Trim(cell, "0123456789") == "" {
		return "'" + cell
	}
	var guarded strings.Builder
	atStart := true
	for _, r := range cell {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", r) {
			guarded.WriteByte('\'')
		}
		guarded.WriteRune(r)
		atStart = r == ',' || r == ';' || unicode.IsControl(r) || atStart && (r == '"' || unicode.IsSpace(r))
	}
	return guarded.String()
}
