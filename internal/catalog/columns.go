package catalog

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/fault"
)

// Field is what a column of a file holds.
type Field string

// The fields, named as in a [Product].
const (
	Ignored     Field = "ignore"
	Code        Field = "code"
	Name        Field = "name"
	Description Field = "description"
	Category    Field = "category"
	Price       Field = "price"
	Stock       Field = "stock"
	Available   Field = "available"
	ImageURL    Field = "image_url"
	Link        Field = "link"
)

// headings are the usual names of each column, the likeliest first, folded and without fillers.
var headings = map[Field][]string{
	Code: {"codigo", "cod", "code", "sku", "codigo produto", "cod produto", "product code", "item code", "codigo item", "variant sku",
		"referencia", "ref", "id", "product id", "codigo barras", "ean", "gtin", "barcode"},
	Name:        {"nome", "name", "nome produto", "product name", "produto", "product", "titulo", "title", "produtos", "products", "item name", "item", "mercadoria", "servico", "artigo"},
	Description: {"descricao", "description", "descricao produto", "product description", "descr", "desc", "detalhes", "details", "ingredientes"},
	Category:    {"categoria", "category", "categorias", "categories", "product category", "grupo", "group", "departamento", "department", "secao", "tipo", "type"},
	Price: {"preco venda", "valor venda", "vlr venda", "vl venda", "pr venda", "prc venda", "p venda", "preco varejo", "valor varejo", "preco vista", "valor vista",
		"selling price", "preco", "price", "preco unitario", "valor unitario", "unit price", "regular price",
		"variant price", "retail price", "valor", "vlr", "vl", "precos", "venda", "varejo", "sale price", "r"},
	Stock:     {"estoque", "stock", "qtd estoque", "qtde estoque", "quantidade estoque", "inventory", "saldo", "quantidade", "quantity", "qtd", "qtde", "quant", "qty"},
	Available: {"disponivel", "available", "disponibilidade", "availability", "ativo", "active", "situacao", "status"},
	ImageURL:  {"imagem", "image", "url imagem", "link imagem", "url foto", "link foto", "foto", "photo", "imagens", "images", "picture", "img"},
	Link:      {"link", "url", "link produto", "url produto", "product url", "product link", "pagina", "site"},
}

// misleading words make "Preço de custo" no price, and "Código NCM" no code.
var misleading = strings.Fields("custo cost compra purchase total minimo min minimum maximo max fornecedor supplier frete shipping " +
	"ncm cest cfop icms ipi desconto discount promocional promo anterior antigo marca brand categoria category grupo alt")

// fieldOf says what a heading names, and how far down its list. One that only starts as a known heading comes last.
func fieldOf(heading string) (best Field, rank int) {
	if len(heading) > 100 {
		return Ignored, 0
	}
	words := withoutFillers(wordsOf(heading))
	for n := len(words); n > 0; n-- {
		for field, names := range headings {
			if i := slices.Index(names, strings.Join(words[:n], " ")); i >= 0 {
				return field, i + 100*min(len(words)-n, 1)
			}
		}
		if slices.Contains(misleading, words[n-1]) {
			break
		}
	}
	return Ignored, 0
}

// bestHeader finds the row that names the most fields. A title such as "Produtos" names one, and loses to a wider row.
func (s sheet) bestHeader() (best, score int) {
	for i, r := range s.rows[:min(len(s.rows), headRows)] {
		named := map[Field]bool{}
		for _, c := range r.cells {
			if field, _ := fieldOf(c.text); field != Ignored {
				named[field] = true
			}
		}
		if len(named) == 1 && slices.ContainsFunc(r.cells, numeric) {
			continue
		}
		if len(named) > score || (len(named) == score && score == 1 && len(r.filled()) > len(s.rows[best].filled())) {
			best, score = i, len(named)
		}
	}
	return best, score
}

func numeric(c cell) bool { return c.number != "" || numberForm.MatchString(bare(c.text)) }

func countOrYesOrNo(text string) bool {
	c := cell{text: text}
	_, known := c.yesOrNo()
	return known || numeric(c) || len(wordsOf(text)) == 0
}

// split parts the header, which is the zero row if there is none, from the rows below it.
func (s sheet) split(line int) (header row, body []row, err error) {
	at, score := s.bestHeader()
	wide := slices.IndexFunc(s.rows, func(r row) bool { return len(r.filled()) > 1 })
	switch {
	case line == 0:
		return row{}, s.rows, nil
	case line > 0:
		if at = slices.IndexFunc(s.rows, func(r row) bool { return r.line == line }); at < 0 {
			return row{}, nil, fault.Invalid("query.header_row", "row %d is empty", line)
		}
	case score == 0, wide > at && score == 1:
		// With no heading known, the table starts at its first wide row, which is a header unless it has a number.
		if at = max(wide, 0); wide < 0 || slices.ContainsFunc(s.rows[at].cells, numeric) {
			return row{}, s.rows[at:], nil
		}
	}
	return s.rows[at], s.rows[at+1:], nil
}

// Column is a column of a file and what it is read as.
type Column struct {
	Heading string   `json:"heading"`
	Field   Field    `json:"field" enum:"ignore,code,name,description,category,price,stock,available,image_url,link"`
	Samples []string `json:"samples"`
}

func describeColumns(header row, body []row) []Column {
	columns := each(header.cells, func(c cell) Column { return Column{Heading: excerpt(c.text), Field: Ignored, Samples: []string{}} })
	for _, r := range body[:min(len(body), 200)] {
		for i, c := range r.cells {
			if i == len(columns) {
				columns = append(columns, Column{Field: Ignored, Samples: []string{}})
			}
			if c.text != "" && len(columns[i].Samples) < 3 {
				columns[i].Samples = append(columns[i].Samples, excerpt(c.text))
			}
		}
	}
	return columns
}

// mapping gives the column of each field that the file has.
type mapping map[Field]int

func guessMapping(columns []Column) mapping {
	chosen, ranks := mapping{}, map[Field]int{}
	for i, column := range columns {
		field, rank := fieldOf(column.Heading)
		samples := strings.Join(column.Samples, "")
		switch {
		case field == Name && samples != "" && !strings.ContainsFunc(samples, unicode.IsLetter): // "Item" may only count the rows
			continue
		case (field == ImageURL || field == Link) && samples != "" && !strings.Contains(samples, "http") && !strings.Contains(samples, "www."):
			continue
		case (field == Stock || field == Available) && samples != "" && !slices.ContainsFunc(column.Samples, countOrYesOrNo): // "500 g", "Usado"
			continue
		}
		if _, taken := chosen[field]; field != Ignored && (!taken || rank < ranks[field]) {
			chosen[field], ranks[field] = i, rank
		}
	}
	// Many systems call the name "Descrição".
	if column, described := chosen[Description]; described && !chosen.has(Name) {
		chosen[Name] = column
		delete(chosen, Description)
	}
	return chosen
}

func givenMapping(fields []string, columns int) (mapping, error) {
	if len(fields) > columns {
		return nil, fault.Invalid("query.columns", "names %d columns, and the file has %d", len(fields), columns)
	}
	chosen := mapping{}
	for i, name := range fields {
		field := cmp.Or(Field(name), Ignored)
		if field == Ignored {
			continue
		}
		if headings[field] == nil || chosen.has(field) {
			return nil, fault.Invalid("query.columns", "%.40q is not a field, or is given twice", name)
		}
		chosen[field] = i
	}
	return chosen, nil
}

func (m mapping) has(field Field) bool {
	_, mapped := m[field]
	return mapped
}
