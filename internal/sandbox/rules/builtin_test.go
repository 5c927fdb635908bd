package rules

import (
	"fmt"
	"testing"
)

var builtins = []string{"search_knowledge", "search_products", "show_product", "find_slots", "book_slot", "hand_over"}

func TestPicksABuiltinTool(t *testing.T) {
	t.Parallel()
	for said, want := range map[string]string{
		"Vocês entregam no sábado?":                 "search_knowledge map[query:Vocês entregam no sábado?]",
		"Aceitam cachorro?":                         "search_knowledge map[query:Aceitam cachorro?]",
		"Oi, quanto custa pão de queijo?":           "search_products map[query:pao de queijo]",
		"Tem horário amanhã de manhã?":              "find_slots map[before:12:00 date:2027-03-11]",
		`[Tapped an option: id "2027-03-11T08:30"]`: "book_slot map[start:2027-03-11T08:30]",
		`[Tapped an option: id "product:002"]`:      "show_product map[id:product:002]",
		"Obrigada":                                  " map[]",
	} {
		next := decide(situation{said: said, today: wednesday, tools: builtins})
		if got := fmt.Sprint(next.tool, " ", next.arguments); got != want {
			t.Errorf("%q: got %s, want %s", said, got, want)
		}
	}
}

func TestAnswersFromABuiltinResult(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"search_knowledge", `{"data":[{"source":"a.pdf","page":2,"text":"Sim."}]}`, "Sim.\n\nFonte: a.pdf, p. 2"},
		{"search_knowledge", `{"data":"Nothing found."}`, "Não encontrei isso nos documentos."},
		{"search_products", `{"data":{"products":[{"name":"Broa","price":"R$ 3,00"}]}}`, "Broa: R$ 3,00 (indisponível)."},
		{"search_products", `{"data":{"products":[]}}`, "Não encontrei isso no catálogo."},
		{"book_slot", `{"data":{"service":"Corte","start":"2027-03-11T08:30"}}`, "Marcado! Corte em 11/03 às 08:30."},
		{"book_slot", `{"message":"not free"}`, "not free"},
	} {
		if got := decide(situation{called: call(c[0]), result: c[1]}).text; got != c[2] {
			t.Errorf("%s: got %q, want %q", c[1], got, c[2])
		}
	}
}

func TestNamesTheServiceWhenThereAreSeveral(t *testing.T) {
	t.Parallel()
	next := decide(situation{heard: "corte? melhor, barba", called: call("find_slots"), result: `{"message":"service: must be one of: Corte; Barba; Escova"}`})
	if next.tool != "find_slots" || next.arguments["service"] != "Barba" {
		t.Errorf("got %+v", next)
	}
}
