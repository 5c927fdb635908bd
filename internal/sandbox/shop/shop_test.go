package shop

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/elements"
)

func request(method, path string) *httptest.ResponseRecorder {
	response := httptest.NewRecorder()
	Handler("http://shop.example", "token").ServeHTTP(response, httptest.NewRequest(method, path, nil))
	return response
}

func TestBRCodeIsValid(t *testing.T) {
	t.Parallel()
	code, err := elements.ParseBRCode(brCode(149_05, "ped1"))
	if err != nil || code.Amount != 149_05 || code.Key != pixKey || code.TransactionID != "ped1" {
		t.Errorf("got %+v, %v", code, err)
	}
}

func TestBoletoIsAPDFWithATrueIndex(t *testing.T) {
	t.Parallel()
	file := request(http.MethodGet, "/boletos/1042.pdf").Body.String()
	for _, want := range []string{
		"%PDF-1.4\n",
		fmt.Sprintf("%010d 00000 n \ntrailer", strings.Index(file, "5 0 obj")),
		fmt.Sprintf("startxref\n%d\n%%%%EOF\n", strings.Index(file, "xref\n")),
	} {
		if !strings.Contains(file, want) {
			t.Errorf("%q is missing from:\n%s", want, file)
		}
	}
}

func TestToolsNeedTheToken(t *testing.T) {
	t.Parallel()
	if status := request(http.MethodPost, MCPPath).Code; status != http.StatusUnauthorized {
		t.Errorf("status %d, want 401", status)
	}
}
