package catalog

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/fault"
)

func wantEveryRowAccountedFor(t *testing.T, file []byte) {
	t.Helper()
	table, err := readTable(file, Reading{})
	if err != nil {
		if !fault.Is(err, fault.KindInvalid) {
			t.Fatalf("the error does not blame the file: %v", err)
		}
		return
	}
	products := table.merge(nil)
	if _, err := json.Marshal(products); err != nil || len(products)+table.Failed != len(table.entries) {
		t.Fatalf("%d rows gave %d products and %d failures, %v", len(table.entries), len(products), table.Failed, err)
	}
}

func FuzzCSV(f *testing.F) {
	f.Add([]byte("Código;Nome;Preço;Estoque\n01;\"Pão; doce\";R$ 1.234,50;3\n02;Bolo;sob consulta;sim\nTotal;;9;\n"))
	f.Add([]byte("name\tprice\r\nP\xe3o\t1.5\r\n"))
	f.Add([]byte("nome;preço;estoque\na;1;" + strings.Repeat("9", 400)))
	f.Fuzz(wantEveryRowAccountedFor)
}

func FuzzXLSX(f *testing.F) {
	const header = `<row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="str"><v>Preço</v></c><c r="C1" t="str"><v>Estoque</v></c></row>`
	for _, cell := range []string{`t="s"><v>-1`, `t="s"><v>9`, `s="-1"><v>1.234`, `s="9"><v>1.234`, `><v>NaN`, `><v>Inf`, `><v>1e999`, `t="d"><v>a`, `r="XFE0"><v>1`} {
		f.Add(header + `<row r="2"><c t="str"><v>a</v></c><c ` + cell + `</v></c></row><row r="3"><c t="str"><v>b</v></c><c><v>1</v></c><c ` + cell + `</v></c></row>`)
	}
	f.Add(header + `<row r="2"><c r="A2" t="inlineStr"><is><t>Pão</t></is></c><c r="B2"><v>1.234</v></c><c r="C2" s="0"><v>1e2</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		var file bytes.Buffer
		archive := zip.NewWriter(&file)
		for _, part := range [][2]string{
			{"_rels/.rels", `<Relationships><Relationship Id="a" Type="` + office + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
			{"xl/workbook.xml", `<workbook xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + office + `"><sheets><sheet name="A" sheetId="1" r:id="a"/></sheets></workbook>`},
			{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Type="` + office + `/worksheet" Target="worksheets/sheet1.xml"/></Relationships>`},
			{"xl/sharedStrings.xml", `<sst xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><si><t>Nome</t></si></sst>`},
			{"xl/worksheets/sheet1.xml", `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>` + rows + `</sheetData></worksheet>`},
		} {
			w, _ := archive.CreateHeader(&zip.FileHeader{Name: part[0]})
			_, _ = w.Write([]byte(part[1]))
		}
		_ = archive.Close()
		wantEveryRowAccountedFor(t, file.Bytes())
	})
}
