package catalog

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/plain"
)

// outcome imports a file into a catalog, and gives "code|name|centavos" for each product saved and "row cause" for each problem.
func outcome(file string, how Reading, catalog ...Product) (string, []Product) {
	if how.HeaderRow == 0 {
		how.HeaderRow = -1
	}
	t, err := readTable([]byte(file), how)
	if err != nil {
		return err.Error(), nil
	}
	products := t.merge(catalog)
	lines := each(products, func(p Product) string {
		line := p.Code + "|" + p.Name + "|"
		if p.Price != nil {
			line += fmt.Sprint(int64(*p.Price))
		}
		if p.Stock != nil {
			line += fmt.Sprint("|", *p.Stock)
		}
		if !p.Available {
			line += "|unavailable"
		}
		return line
	})
	return strings.Join(append(lines, each(t.Problems, func(p Problem) string { return fmt.Sprint(p.Row, " ", p.Cause) })...), "; "), products
}

func TestAccentsTellTheEncoding(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		encoding   *charmap.Charmap
		name, want string
	}{
		{encoding: charmap.CodePage850, name: "Pão francês"},
		{encoding: charmap.CodePage850, name: "AÇÚCAR CRISTAL"},
		{encoding: charmap.Macintosh, name: "Pão francês"},
		{encoding: charmap.Macintosh, name: "Café"},
		{encoding: charmap.Windows1252, name: "Men’s shirt – blue™"},
		{encoding: charmap.Windows1252, name: "Häagen crème"},
		{encoding: charmap.Windows1252, name: "Tubo Ø 20"},
		{encoding: charmap.CodePage850, name: "Café"},
		{encoding: charmap.Windows1252, name: "Vitamina 5 µg"},
		{encoding: charmap.CodePage850, name: "Linguiça", want: "could be MS-DOS's or Macintosh's"},
	} {
		file, err := c.encoding.NewEncoder().String("Codigo;Nome;Valor\r\n1;" + c.name + ";2,00\r\n")
		if got, _ := outcome(file, Reading{}); err != nil || !strings.Contains(got, cmp.Or(c.want, "1|"+c.name+"|200")) {
			t.Errorf("%s in %s: %s, %v", c.name, c.encoding, got, err)
		}
	}
}

func TestAPriceListSavedInAnyOrdinaryWay(t *testing.T) {
	t.Parallel()
	const list = "Código;Descrição;Preço\n007;Pão francês;0,90\n12;Forno, elétrico;R$ 1.234,50\n"
	encoded := func(e encoding.Encoding, text string) string {
		text, _ = e.NewEncoder().String(text)
		return text
	}
	for name, file := range map[string]string{
		"plain":        list,
		"Windows":      encoded(charmap.Windows1252, strings.ReplaceAll(list, "\n", "\r\n")),
		"Unicode text": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), strings.ReplaceAll(list, ";", "\t")),
		"old Mac":      strings.ReplaceAll(list, "\n", "\r"),
		"MS-DOS":       encoded(charmap.CodePage850, list),
		"Macintosh":    encoded(charmap.Macintosh, strings.ReplaceAll(list, "\n", "\r")),
		"two prices":   "Código;Produto;Preço atacado;Preço varejo\n007;Pão francês;0,5;0,9\n12;Forno, elétrico;1000;1234,5",
		"no stock":     "Código;Produto;Quantidade;Situação;Pr. Venda\n007;Pão francês;50 g;Novo;0,9\n12;Forno, elétrico;1 caixa;Usado;1234,5",
		"decorated":    "\ufeffsep=;\nProdutos;;\n\n" + list + ";;\nCódigo;Descrição;Preço\n;Total geral:;1.235,40\nEmitido ontem\n",
		"English":      "SKU,PRODUCT NAME,Cost price,Price (R$)\n007,Pão francês,1,0.9\n12,\"Forno, elétrico\",2,\"1,234.50\"\nTotal,,3,1235.4",
		"a system's":   "Item;COD.;DESCRICAO DO PRODUTO;Preço de custo;Preço de venda\n1;=\"007\";Pão  francês;1;R$\u00a00,90\n2;12;Forno, elétrico;2;1 234,5\n",
	} {
		if got, _ := outcome(file, Reading{}); got != "007|Pão francês|90; 12|Forno, elétrico|123450" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestValuesAreNeverGuessed(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file string
		how  Reading
		want string
	}{
		{"nome;preço\na;1.234\nb;9,90", Reading{}, "|a|123400; |b|990"},
		{"nome;preço\na;1,234\nb;9.90", Reading{}, "|a|123400; |b|990"},
		{"nome;preço\na;1.234\nb;9", Reading{}, "|b|900; 2 ambiguous"},
		{"nome;preço\na;R$ 1.200\nb;R$ 950\nc;R$ 5,890", Reading{}, "|a|120000; |b|95000; 4 ambiguous"},
		{"nome;preço\na;1.234\nb;9,5\nc;9.5", Reading{}, "|b|950; |c|950; 2 ambiguous"},
		{"nome;preço\na;1.234", Reading{Decimal: "comma"}, "|a|123400"},
		{"nome;preço\na;1.234\nb;9.90", Reading{}, "|b|990; 2 not_price"},
		{"nome;preço\n\na;-5\nb;US$ 5\nc;Sob consulta\nd;#N/D", Reading{}, "|c|; 3 not_price; 4 not_number; 6 not_number"},
		{"nome;preço\na;4,50E+00\nb;1E+999", Reading{}, "|a|450; 3 not_number"},
		{"nome,preço\na,12,50", Reading{}, "2 extra_cells"},
		{"nome;preço;estoque\na;1,5;1.200\nb;2;esgotado\nc;3;0\nd;4;-", Reading{}, "|a|150|1200; |b|200|unavailable; |c|300|0; |d|400"},
		{"cod;nome\n7,89123E+12;a\n1;b\n1;c\n2;Total Flex", Reading{}, "1|b|; 2|Total Flex|; 2 shortened_code; 4 repeated"},
		{"nome;preço\nTV 32\";900", Reading{}, `|TV 32"|90000`},
		{"nome;preço\n\"Real\" café;5", Reading{}, "row 2 has a quotation mark"},
		{"nome;preço\n\"a;1\nb;2", Reading{}, "row 2 has a quotation mark"},
		{"Broa;4,50\nBolo;9", Reading{Columns: []string{"name", "price"}}, "|Broa|450; |Bolo|900"},
		{"\xD0\xCF\x11\xE0", Reading{}, "old .xls"},
		{"PK\x03\x04", Reading{}, "damaged"},
		{"\n;;\n", Reading{}, "is empty"},
	} {
		if got, products := outcome(c.file, c.how); got != c.want && (products != nil || !strings.Contains(got, c.want)) {
			t.Errorf("%q: got %q, want %q", c.file, got, c.want)
		}
	}
}

func TestImportingAgainUpdates(t *testing.T) {
	t.Parallel()
	_, catalog := outcome("cod;nome;categoria;preço\n007;Broa;Pães;1\n;Queijo;Pizzas;2\n;Queijo;Esfihas;3\n;Bolo;;4", Reading{})
	for file, want := range map[string]string{
		"cod;nome;preço\n007;Broa;1":                    "",
		"cod;nome;preço\n7;Broa;5":                      "007|Broa|500",
		"cod;preço\n007;5\n8;6":                         "007|Broa|500; 3 no_name",
		"nome;preço\nBROA;5\nQueijo;6":                  "007|BROA|500; 3 several_matches",
		"cod;nome;grupo\nB;Bolo;Doces\nQ;Queijo;pizzas": "B|Bolo|400; Q|Queijo|200",
	} {
		got, saved := outcome(file, Reading{}, catalog...)
		if got != want {
			t.Errorf("%q: got %q, want %q", file, got, want)
		}
		for _, p := range saved {
			if !strings.Contains(fmt.Sprint(catalog), p.ID.String()) {
				t.Errorf("%q duplicates %s", file, p.Name)
			}
		}
	}
}

func TestWorkbook(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	_ = book.SetCellValue("Sheet1", "A1", "Read me first")
	_, _ = book.NewSheet("Preços")
	for i, r := range [][]any{{"Tabela"}, {}, {"Código", "Produto", "Valor"}, {7, "Broa", 1234}, {7891234567890, "Bolo", 12.345}, {"A", "Torta", "1.234,50"}, {"B", "Suco", 45413}, {"C", "Pão", 16.887}, {"D", "Forno", "16.887"}} {
		_ = book.SetSheetRow("Preços", fmt.Sprint("A", i+1), &r)
	}
	for at, format := range map[string]string{"A4": "000", "C4": "#,##0", "C5": `"R$" #,##0.00`, "C7": "d-mmm"} {
		style, _ := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
		_ = book.SetCellStyle("Preços", at, at, style)
	}
	file, _ := book.WriteToBuffer()
	if got, _ := outcome(file.String(), Reading{}); got != "007|Broa|123400; 7891234567890|Bolo|1235; A|Torta|123450; C|Pão|1689; D|Forno|1688700; 7 not_number" {
		t.Error(got)
	}

	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 1 << 31})
	_ = archive.Close()
	if got, _ := outcome(bomb.String(), Reading{}); !strings.Contains(got, "unpacks to more than") {
		t.Error(got)
	}
}

func TestWorkbookThatRepeatsOneLongTextIsRefused(t *testing.T) {
	t.Parallel()
	book := excelize.NewFile()
	_ = book.SetCellValue("Sheet1", "A1", "seed")
	saved, _ := book.WriteToBuffer()
	parts, _ := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	swell := strings.NewReplacer("seed", strings.Repeat("a", 1<<20), "</row>", strings.Repeat(`<c t="s"><v>0</v></c>`, 128)+"</row>")
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts.File {
		content, _ := fs.ReadFile(parts, part.Name)
		copied, _ := archive.Create(part.Name)
		_, _ = swell.WriteString(copied, string(content))
	}
	_ = archive.Close()
	if got, _ := outcome(file.String(), Reading{}); !strings.Contains(got, "unpacks to more than") {
		t.Error(got)
	}
}

func TestWhatIsWrittenIsReadAndCanBeShown(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		var file strings.Builder
		writer := csv.NewWriter(&file)
		writer.Comma = rapid.SampledFrom([]rune(";,\t")).Draw(t, "delimiter")
		_ = writer.Write([]string{"Código", "Nome", "Preço", "Foto"})
		image := rapid.SampledFrom([]string{"", "https://shop.example/a b.png"}).Draw(t, "image")
		var want []string
		for i := range rapid.IntRange(1, pageSize).Draw(t, "rows") {
			name, price := plain.OneLine("p"+rapid.StringOfN(rapid.RuneFrom([]rune("aç😀 ;,\"\n")), 0, 299, -1).Draw(t, "name")), rapid.Int64Range(0, 1e11).Draw(t, "price")
			_ = writer.Write([]string{fmt.Sprint("0", i), name, elements.Centavos(price).String(), image})
			want = append(want, fmt.Sprintf("0%d|%s|%d", i, name, price))
		}
		writer.Flush()
		got, products := outcome(file.String(), Reading{})
		if got != strings.Join(want, "; ") {
			t.Fatalf("got %q, want %q", got, want)
		}
		for _, element := range wordings["pt-BR"].results(products, false) {
			raw, _ := json.Marshal(element)
			if _, problems := elements.Parse(raw, "", elements.PixSettings{}); problems != nil {
				t.Fatal(problems)
			}
		}
	})
}

func TestAnyTextIsReadOrRefused(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOf(rapid.SampledFrom([]string{"nome", "preço", "cod", "qtd", "total", ";", ",", "\t", "\n", "\r", `"`, "1", ".", "-", "\xff", " "})).Draw(t, "parts")
		table, err := readTable([]byte(strings.Join(parts, "")), Reading{HeaderRow: -1})
		if err != nil && !fault.Is(err, fault.KindInvalid) {
			t.Fatal(err)
		}
		if err == nil && len(table.merge(nil))+table.Failed != len(table.entries) {
			t.Fatal("a row went missing")
		}
	})
}
