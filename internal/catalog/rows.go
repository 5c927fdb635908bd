package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/plain"
)

// Problem says why a row cannot be imported.
type Problem struct {
	Row     int    `json:"row" doc:"As a spreadsheet numbers it."`
	Field   Field  `json:"field,omitzero"`
	Cause   string `json:"cause" enum:"no_name,too_long,not_address,not_number,not_price,ambiguous,not_yes_or_no,shortened_code,extra_cells,repeated,several_matches"`
	Value   string `json:"value"`
	Message string `json:"message"`
}

func refuse(field Field, cause, value, message string) *Problem {
	return &Problem{Field: field, Cause: cause, Value: excerpt(value), Message: message}
}

func excerpt(text string) string { return plain.Clip(plain.OneLine(text), 80) }

// reader reads the rows of one table.
type reader struct {
	header               row
	columns              mapping
	priceMark, stockMark string
	// delimited is set for text, where a stray delimiter shifts the cells after it.
	delimited bool
}

func newReader(header row, body []row, columns mapping, mark string, delimited bool) reader {
	r := reader{header: header, columns: columns, priceMark: mark, stockMark: mark, delimited: delimited}
	if mark == "" && columns.has(Price) {
		r.priceMark = decimalMark(body, columns[Price])
	}
	// Stock is mostly whole numbers, which say nothing. The same program wrote the prices.
	if mark == "" && columns.has(Stock) {
		r.stockMark = cmp.Or(decimalMark(body, columns[Stock]), r.priceMark)
	}
	return r
}

func (r reader) cell(in row, field Field) cell {
	if !r.columns.has(field) {
		return cell{}
	}
	return in.at(r.columns[field])
}

var (
	totalWords = strings.Fields("total totais totals subtotal soma sum")
	totalRest  = strings.Fields("sub geral grand valor itens items produtos products registros estoque r")
)

// aside reports whether a row is no product: a total, the header again, or a lone heading or note.
func (r reader) aside(in row) bool {
	filled := in.filled()
	if len(filled) == 1 && len(r.columns) > 1 {
		return true
	}
	if slices.Equal(filled, r.header.filled()) {
		return true
	}
	// "Total Flex 1L" is a product, and so is anything with both a code and a name.
	code, name := r.cell(in, Code).text, r.cell(in, Name).text
	return isTotal(filled[0].text) && (code == "" || name == "" || isTotal(code)) || code == "" && isTotal(name)
}

func isTotal(text string) (total bool) {
	for _, word := range withoutFillers(wordsOf(text)) {
		if slices.Contains(totalWords, word) {
			total = true
		} else if !slices.Contains(totalRest, word) && !unicode.IsDigit(rune(word[0])) {
			return false
		}
	}
	return total
}

var (
	// Excel shows a long code as 7,89123E+12, and saves just that in a CSV.
	scientific = regexp.MustCompile(`^\d([.,]\d+)?[eE][+-]\d+$`)
	// Exports guard leading zeros as ="007" or '007.
	guarded     = regexp.MustCompile(`^(?:="(.*)"|'(\d+))$`)
	imageBreaks = strings.NewReplacer(", http", "\n", ",http", "\n", "|", "\n")
)

func (r reader) code(in row) string {
	c := r.cell(in, Code)
	if c.number != "" && (scientific.MatchString(c.text) || strings.Contains(c.text, ",") || c.text == c.number+".00") {
		return c.number
	}
	return guarded.ReplaceAllString(c.text, "$1$2")
}

// fill sets the fields that the file has a column for, and leaves the others.
func (r reader) fill(in row, d *Details) (problem *Problem) {
	if width := len(r.header.cells); r.delimited && width > 0 && len(in.cells) > width {
		if extra := (row{cells: in.cells[width:]}).filled(); len(extra) > 0 {
			return refuse("", "extra_cells", extra[0].text, "has more cells than the header: a value that holds the delimiter needs quotation marks")
		}
	}
	for _, field := range d.texts() {
		if r.columns.has(field.name) && field.name != Code {
			*field.value = r.cell(in, field.name).text
		}
	}
	// Shops list all of a product's images in one cell.
	d.ImageURL, _, _ = strings.Cut(imageBreaks.Replace(d.ImageURL), "\n")
	switch code := r.code(in); {
	case scientific.MatchString(code):
		return refuse(Code, "shortened_code", code, "lost digits in the spreadsheet: format the column as text, or send the .xlsx")
	case code != "" && (d.Code == "" || strings.TrimLeft(d.Code, "0") != code):
		d.Code = code
	}
	if r.columns.has(Price) {
		if d.Price, problem = r.cell(in, Price).price(r.priceMark); problem != nil {
			return problem
		}
	}
	if c := r.cell(in, Stock); r.columns.has(Stock) {
		if yes, known := c.yesOrNo(); known && !numeric(c) {
			d.Stock, d.Available = nil, yes
		} else if d.Stock, problem = c.stock(r.stockMark); problem != nil {
			return problem
		}
	}
	if c := r.cell(in, Available); c.text != "" {
		yes, known := c.yesOrNo()
		if !known {
			count, problem := c.stock(r.stockMark)
			if problem != nil || count == nil {
				return refuse(Available, "not_yes_or_no", c.text, "must be yes or no (sim or não)")
			}
			yes = *count > 0
		}
		d.Available = yes
	}
	return d.tidy()
}
