package rules

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

var wednesday = time.Date(2027, time.March, 10, 0, 0, 0, 0, time.UTC)

func TestPicksTheTool(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{
		"Meu pedido 1042 já saiu?":                  "consultar_pedido map[numero:1042]",
		"CADÊ MINHA ENCOMENDA":                      "consultar_pedido map[]",
		"meu pedido chega amanhã?":                  "consultar_pedido map[]",
		"Has order #1041 shipped?":                  "consultar_pedido map[numero:1041]",
		"Tem horário amanhã de manhã?":              "horarios_livres map[data:2027-03-11 periodo:manha]",
		"boa tarde, tem HORARIO amanha?":            "horarios_livres map[data:2027-03-11]",
		"e depois de amanhã à tarde?":               "horarios_livres map[data:2027-03-12 periodo:tarde]",
		"quero marcar na segunda":                   "horarios_livres map[data:2027-03-15]",
		"tem vaga dia 5/1?":                         "horarios_livres map[data:2028-01-05]",
		"Any slots tomorrow morning?":               "horarios_livres map[data:2027-03-11 periodo:manha]",
		"Quero pagar":                               "gerar_cobranca map[]",
		"I want to pay for order 1042":              "gerar_cobranca map[numero:1042]",
		"Quero a segunda via":                       "segunda_via_boleto map[]",
		"manda a 2ª via pra eu pagar":               "segunda_via_boleto map[]",
		"Send me a copy of the bill":                "segunda_via_boleto map[]",
		"I want to talk to a person":                "chamar_atendente map[]",
		`[Tapped an option: id "2027-03-11T08:30"]`: "reservar_horario map[horario:2027-03-11T08:30]",
	} {
		next := decide(situation{said: said, today: wednesday})
		if got := fmt.Sprint(next.tool, " ", next.arguments); got != want {
			t.Errorf("%q: got %s, want %s", said, got, want)
		}
	}
}

func TestHandsOverAComplaintWithItsWords(t *testing.T) {
	t.Parallel()
	next := decide(situation{said: "O farol do pedido 1041 veio com defeito", today: wednesday})
	if next.tool != "hand_over" || !strings.Contains(next.arguments["summary"], "O farol") {
		t.Errorf("got %+v", next)
	}
}

func TestSaysWhatItIs(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{"oi": "regras", "": "regras", "Who are you?": "rule-based"} {
		if got := decide(situation{said: said, today: wednesday}); !strings.Contains(got.text, want) {
			t.Errorf("%q: got %+v, want a text with %q", said, got, want)
		}
	}
}

func TestUnderstandsWhatItSuggests(t *testing.T) {
	t.Parallel()
	for line := range strings.Lines(helpPortuguese + "\n" + helpEnglish) {
		if said, ok := strings.CutPrefix(line, "- "); ok && decide(situation{said: said, today: wednesday}).tool == "" {
			t.Errorf("%q calls no tool", said)
		}
	}
}

func TestAnAdIsNoOrder(t *testing.T) {
	t.Parallel()
	next := decide(situation{said: "[Came from a click on the business's ad: id \"12021\"]\nFiz o pedido 1035"})
	if next.arguments["numero"] != "1035" {
		t.Errorf("got %+v", next)
	}
}

func TestPassesTheProviderTest(t *testing.T) {
	t.Parallel()
	next := decide(situation{said: "Call get_order for order 1042.", tools: []string{"get_order"}})
	if next.tool != "get_order" || next.arguments["number"] != "1042" {
		t.Errorf("got %+v", next)
	}
}

func TestWhatIsHeldBackIsNoFailure(t *testing.T) {
	t.Parallel()
	for _, result := range []string{
		"{}\n\n[Platform]\nHeld back, not sent: the attendant may send it as a draft.",
		"Not made yet: it waits for the staff's approval. Tell the customer that you are checking.",
	} {
		if got := explain(result); strings.Contains(got, "Não consegui") {
			t.Errorf("%q: got %q", result, got)
		}
	}
}
