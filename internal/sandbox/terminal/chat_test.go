package terminal_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/prosahq/prosa/internal/dbtest"
	"github.com/prosahq/prosa/internal/sandbox"
	"github.com/prosahq/prosa/internal/sandbox/rules"
	"github.com/prosahq/prosa/internal/sandbox/terminal"
)

func chat(t *testing.T, options sandbox.Options, lines ...string) string {
	t.Helper()
	var out strings.Builder
	if err := terminal.Run(t.Context(), options, strings.NewReader(strings.Join(lines, "\n")), &out); err != nil {
		t.Fatalf("%v, after:\n%s", err, &out)
	}
	return out.String()
}

func wantInOrder(t *testing.T, transcript string, texts ...string) {
	t.Helper()
	rest := transcript
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", text, transcript)
		}
	}
}

func TestDemoAnswersTheFourQuestionsTwiceInARow(t *testing.T) {
	t.Parallel()
	options := sandbox.Options{Dir: t.TempDir()}
	var keys []string
	for range 2 {
		transcript := chat(t, options, "Meu pedido 1042 já saiu?", "Tem horário amanhã de manhã?", "2", "Quero pagar", "Quero a segunda via")
		wantInOrder(t, transcript, "rule-based stand-in",
			"consultar_pedido · ok", `{"numero":"1042"}`, "│ Seu pedido 1042 saiu para entrega",
			"horarios_livres · ok", "─ Ver horários ─", "[1] 08:30", "[3] 11:30",
			"reservar_horario · ok", "às 10:00", "[1] Pagar com Pix",
			"gerar_cobranca · ok", "tag pix-enviado", "event initiate_checkout", "─ Pix ─", "Total R$ 149,90", "000201",
			"segunda_via_boleto · ok", "─ Document ─", "boleto-1042.pdf", "─ Link ─", "Baixar boleto")
		if calls := strings.Count(transcript, "  tool  "); calls != 5 {
			t.Errorf("%d tool calls, want 5:\n%s", calls, transcript)
		}
		if strings.Contains(transcript, "not sent") {
			t.Errorf("the WhatsApp stand-in refused a message:\n%s", transcript)
		}
		keys = append(keys, regexp.MustCompile(`API key +\S+`).FindString(transcript))
	}
	if keys[0] == "" || keys[0] != keys[1] {
		t.Errorf("the second run has another tenant: %q", keys)
	}
}

func TestAWaitingConversationIsHandedBack(t *testing.T) {
	t.Parallel()
	var mended atomic.Bool
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if mended.Swap(true) && r.Header.Get("Authorization") == "Bearer sk-test" {
			rules.Handler().ServeHTTP(w, r)
			return
		}
		http.Error(w, `{"error":{"message":"this key is unknown"}}`, http.StatusUnauthorized)
	}))
	t.Cleanup(model.Close)
	options := sandbox.Options{Dir: t.TempDir(), DatabaseURL: dbtest.URL(t), Model: sandbox.Model{APIKey: "sk-test", BaseURL: model.URL, Name: "tiny"}}

	transcript := chat(t, options, "oi", "pedido 7777", "quero um atendente", strings.Repeat("a", 5000), "pedido 1041", "veio com defeito")
	wantInOrder(t, transcript, "tiny",
		"waiting for a person (model_", "unknown",
		"consultar_pedido · failed", "│ Não encontrei o pedido 7777",
		"chamar_atendente · ok", "waiting for a person (tool)",
		"Not sent: 5000 characters",
		"│ Seu pedido 1041 foi entregue",
		"hand_over · ok", "A note for the staff: O cliente escreveu", "waiting for a person (handover)")
}
