package shop

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/text/encoding/charmap"
)

type boletos struct{ baseURL string }

func dueDate() string { return time.Now().In(zone).AddDate(0, 0, 3).Format("02/01/2006") }

func (b boletos) send(_ context.Context, _ *mcp.CallToolRequest, arguments orderArguments) (*mcp.CallToolResult, any, error) {
	o, problem := arguments.findUnpaid()
	if problem != "" {
		return refusal(problem)
	}
	url := b.baseURL + "/boletos/" + o.number + ".pdf"
	return nil, object{
		"success": true,
		"data":    object{"numero": o.number, "total": o.total().String(), "vencimento": dueDate()},
		"atalia": object{
			"send": []object{
				{"type": "media", "kind": "document", "url": url, "filename": "boleto-" + o.number + ".pdf", "caption": "Segunda via do pedido " + o.number},
				{"type": "link", "url": url, "label": "Baixar boleto", "text": "O boleto de " + o.total().String() + " vence em " + dueDate() + "."},
			},
			"final": true,
		},
	}, nil
}

func serveBoleto(w http.ResponseWriter, r *http.Request) {
	o, ok := orders[strings.TrimSuffix(r.PathValue("file"), ".pdf")]
	if !ok || o.paid {
		http.NotFound(w, r)
		return
	}
	lines := []string{Name, "Segunda via do boleto do pedido " + o.number, ""}
	for _, item := range o.items {
		lines = append(lines, fmt.Sprintf("%d x %s, %s", item.Quantity, item.Name, item.Amount))
	}
	lines = append(lines, "", "Total: "+o.total().String(), "Vencimento: "+dueDate(), "", "Documento de demonstração, sem valor de cobrança.")
	w.Header().Set("Content-Type", "application/pdf")
	_, _ = w.Write(pdf(lines))
}

// pdf sets lines of Latin text on one A5 page.
func pdf(lines []string) []byte {
	text := "BT /F1 14 Tf 24 TL 50 380 Td"
	for _, line := range lines {
		latin, _ := charmap.Windows1252.NewEncoder().String(line)
		text += fmt.Sprintf(" <%x> '", latin)
	}
	text += " ET"
	objects := []string{
		"<< /Type /Catalog /Pages 2 0 R >>",
		"<< /Type /Pages /Kids [3 0 R] /Count 1 >>",
		"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 420] /Resources << /Font << /F1 4 0 R >> >> /Contents 5 0 R >>",
		"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
		fmt.Sprintf("<< /Length %d >>\nstream\n%s\nendstream", len(text), text),
	}
	file := bytes.NewBufferString("%PDF-1.4\n")
	index := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, body := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", file.Len())
		fmt.Fprintf(file, "%d 0 obj\n%s\nendobj\n", i+1, body)
	}
	fmt.Fprintf(file, "%strailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, file.Len())
	return file.Bytes()
}
