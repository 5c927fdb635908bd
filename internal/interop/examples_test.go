//go:build interop

package interop_test

import (
	"path/filepath"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/mcpcheck"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/models"
)

const examples = "../../examples/"

func TestCloudflareWorkerExample(t *testing.T) {
	t.Parallel()
	useExample(t, start(t, "node", "testdata/host.mjs", examples+"cloudflare-worker/worker.js"))
}

func TestPythonExample(t *testing.T) {
	t.Parallel()
	useExample(t, start(t, "python3", examples+"python/server.py"))
}

func TestPHPExample(t *testing.T) {
	t.Parallel()
	useExample(t, start(t, "php", "-S", "127.0.0.1:$PORT", examples+"php/server.php"))
}

func TestGoExample(t *testing.T) {
	t.Parallel()
	// Built first, because killing `go run` would leave the server running.
	program := filepath.Join(t.TempDir(), "server")
	run(t, "go", "build", "-o", program, examples+"go/main.go")
	useExample(t, start(t, program))
}

// useExample holds a conversation with the two tools that every example has.
func useExample(t *testing.T, url string) {
	t.Helper()
	wantExemplary(t, url)
	app := apptest.New(t, apptest.Server(apptest.JSON{"url": url, "auth": apptest.JSON{"type": "bearer", "token": token}}),
		apptest.Tools(apptest.Tool{Name: "consultar_pedido"}, apptest.Tool{Name: "horarios_livres"}))

	app.Model.Next(apptest.Calls("consultar_pedido", `{"numero":"1042"}`).And("consultar_pedido", `{"numero":"7"}`), apptest.Says("O 1042 já saiu."))
	app.Customer.Asks("E os pedidos 1042 e 7?")
	results := app.Model.Want(2)[1].Texts(models.ToolResult)
	if len(results) != 2 {
		t.Fatalf("the model read %q", results)
	}
	wantIn(t, results[0], "saiu para entrega")
	wantIn(t, results[1], "Pedido não encontrado")

	app.Model.Next(apptest.Calls("horarios_livres", `{}`))
	app.Customer.Asks("Tem horário amanhã?")
	app.Model.Want(3) // the list is final
	list := app.WhatsApp.WantSent("O 1042 já saiu.", "<list>")[1].Body.Get("interactive")
	wantIn(t, list.Get("body.text").Str, "Qual horário fica melhor?")
	wantIn(t, list.Get("action.sections.0.rows.#.title").Raw, `["09:00","10:30"]`)
}

// wantExemplary checks that a server wants its token, and gives the checker nothing to say.
func wantExemplary(t *testing.T, url string) {
	t.Helper()
	config := mcpclient.Config{URL: url, HTTPClient: egress.Trusted()}
	if report := mcpcheck.Run(t.Context(), config); report.Step != mcpclient.StepAuth {
		t.Errorf("with no token: step %q, error %q", report.Step, report.Error)
	}
	config.Header = map[string][]string{"Authorization": {"Bearer " + token}}
	report := mcpcheck.Run(t.Context(), config)
	if !report.OK || len(report.Advice) > 0 {
		t.Fatalf("error %q, advice %v", report.Error, report.Advice)
	}
	for _, tool := range report.Tools {
		if tool.Problem != "" || len(tool.Advice) > 0 {
			t.Errorf("%s: problem %q, advice %v", tool.Name, tool.Problem, tool.Advice)
		}
	}
}
