package rules

import (
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	helpPortuguese = `Não sou uma IA de verdade: sou um substituto feito de regras, só para esta demonstração. Sei responder a pedidos como estes:
- Meu pedido 1042 já saiu?
- Tem horário amanhã de manhã?
- Quero pagar
- Quero a segunda via
- Quero falar com um atendente
Com as ferramentas prontas ligadas no agente, também cito seus documentos, digo preços do catálogo e marco na agenda.
Para conversar livremente, rode a demonstração com OPENAI_API_KEY.`

	helpEnglish = `I am not a real AI, only a rule-based stand-in for this demo. I can answer requests like these:
- Has my order 1042 shipped?
- Any slots tomorrow morning?
- I want to pay
- Send me a copy of the bill
- I want to talk to a person
With the agent's built-in tools on, I also quote your documents, give prices from the catalog and book in the agenda.
To chat freely, run the demo with OPENAI_API_KEY.`
)

// words matches any of the alternatives as whole words, in text that went through fold.
func words(alternatives string) *regexp.Regexp {
	return regexp.MustCompile(`\b(?:` + alternatives + `)\b`)
}

var (
	tappedSlot  = regexp.MustCompile(`id "(\d{4}-\d\d-\d\dT\d\d:\d\d)"`)
	adNote      = regexp.MustCompile(`\[Came from a click .*\]\n?`)
	orderNumber = words(`\d{3,20}`)
	dayAndMonth = words(`\d\d?/\d\d?`)

	wantsPerson = words(`atendente|humano|pessoa|gerente|human|person|attendant|someone|manager`)
	complains   = words(`defeito|quebr\w+|trincad[oa]|garantia|troca|trocar|broken|faulty|warranty|refund`)
	wantsBoleto = words(`(?:segunda|2a?) ?via|boletos?|fatura|invoice|bill|(?:second|2nd) copy|duplicate|slip|pdf`)
	wantsToPay  = words(`pagar|pagamento|pix|cobranca|acertar|quitar|como (?:eu )?pago|pay|payment|checkout|charge`)
	wantsSlots  = words(`horarios?|agenda\w*|marcar|reservar|vagas?|revisao|disponi\w+|slots?|appointments?|book\w*|schedule|availab\w+|openings?`)
	wantsStatus = words(`pedidos?|encomenda|entrega|compra|rastre\w+|saiu|chega\w*|status|orders?|deliver\w*|ship\w*|track\w*|package`)
	isDone      = words(`obrigad[oa]|valeu|tchau|agora nao|thanks?|bye`)
	isEnglish   = words(`hi|hello|hey|the|you|your|i|my|is|are|what|who|how|can|help|please|thanks?|bye|good`)

	morning   = words(`manha|cedo|morning`)
	afternoon = words(`(?:a|de|da|pela) tarde|afternoon`)
	// daysAhead is in the order to try: "depois de amanha" holds "amanha".
	daysAhead = []struct {
		said *regexp.Regexp
		days int
	}{{words(`depois de amanha|day after tomorrow`), 2}, {words(`amanha|tomorrow`), 1}, {words(`hoje|today`), 0}}
	weekdays = [...]*regexp.Regexp{
		words(`domingo|sunday`), words(`segunda|monday`), words(`terca|tuesday`), words(`quarta|wednesday`),
		words(`quinta|thursday`), words(`sexta|friday`), words(`sabado|saturday`),
	}
)

// fold drops case and accents, and spells "2ª" as "2a".
func fold(text string) string { return plain.Fold(norm.NFKD.String(text)) }

// move is a call to a tool, or else a text for the customer.
type move struct {
	tool      string
	arguments map[string]string
	text      string
}

func call(tool string, pairs ...string) move {
	m := move{tool: tool, arguments: map[string]string{}}
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			m.arguments[pairs[i]] = pairs[i+1]
		}
	}
	return m
}

func decide(s situation) move {
	if s.result != "" {
		if next, ok := afterBuiltin(s); ok {
			return next
		}
		return move{text: explain(s.result)}
	}
	if s.offers("get_order") { // the test of a model provider
		return call("get_order", "number", orderNumber.FindString(s.said))
	}
	if next, ok := builtin(s); ok {
		return next
	}
	next := forShop(s)
	// The documents may answer what no other tool of the agent's does.
	if s.offers("search_knowledge") && !s.offers(next.tool) && (next.tool != "" || strings.Contains(s.said, "?")) {
		return call("search_knowledge", "query", s.said)
	}
	return next
}

// forShop picks one of the sample shop's tools.
func forShop(s situation) move {
	if slot := tappedSlot.FindStringSubmatch(s.said); slot != nil {
		return call("reservar_horario", "horario", slot[1])
	}
	said := fold(adNote.ReplaceAllString(s.said, "")) // an ad's id is no order number
	number := orderNumber.FindString(said)
	day, namesDay := dayOf(said, s.today)
	switch {
	case complains.MatchString(said):
		return call("hand_over", "reason", "Troca ou garantia", "summary", "O cliente escreveu: “"+s.said+"” Trocas e garantias dependem da equipe.")
	case wantsPerson.MatchString(said):
		return call("chamar_atendente")
	case wantsBoleto.MatchString(said):
		return call("segunda_via_boleto", "numero", number)
	case wantsToPay.MatchString(said):
		return call("gerar_cobranca", "numero", number)
	case wantsSlots.MatchString(said), namesDay && !wantsStatus.MatchString(said):
		return call("horarios_livres", "data", day.Format(time.DateOnly), "periodo", periodOf(said))
	case wantsStatus.MatchString(said), number != "":
		return call("consultar_pedido", "numero", number)
	case isDone.MatchString(said):
		return move{text: "Combinado! Se precisar, é só chamar."}
	// A tap reaches a model as a note in English, whatever the customer speaks.
	case isEnglish.MatchString(said) && !strings.HasPrefix(said, "["):
		return move{text: helpEnglish}
	}
	return move{text: helpPortuguese}
}

// dayOf finds the day that the customer named, and otherwise gives tomorrow.
func dayOf(said string, today time.Time) (day time.Time, named bool) {
	if date, err := time.Parse("2/1", dayAndMonth.FindString(said)); err == nil {
		if day = date.AddDate(today.Year(), 0, 0); day.Before(today) {
			day = day.AddDate(1, 0, 0)
		}
		return day, true
	}
	for _, ahead := range daysAhead {
		if ahead.said.MatchString(said) {
			return today.AddDate(0, 0, ahead.days), true
		}
	}
	for days := 1; days <= len(weekdays); days++ {
		if day = today.AddDate(0, 0, days); weekdays[day.Weekday()].MatchString(said) {
			return day, true
		}
	}
	return today.AddDate(0, 0, 1), false
}

func periodOf(said string) string {
	switch {
	case morning.MatchString(said):
		return "manha"
	case afternoon.MatchString(said):
		return "tarde"
	}
	return ""
}

// explain words a result that did not end the turn by itself.
func explain(result string) string {
	if strings.Contains(result, "the attendant may send it as a draft") {
		return "Claro! Já te envio por aqui. Qualquer dúvida, é só falar."
	}
	if message := gjson.Get(result, "message"); message.Exists() {
		return message.String()
	}
	switch {
	case strings.HasPrefix(result, "The staff get the conversation"):
		return "Sinto muito por isso! Já passei o seu caso para a equipe, que continua com você por aqui."
	case !gjson.Valid(result) && strings.Contains(result, "checking"):
		return "Vou confirmar com a equipe e já te respondo."
	}
	order := gjson.Get(result, "data")
	if !order.Get("situacao").Exists() {
		return "Não consegui fazer isso agora. Pode tentar de novo em instantes?"
	}
	text := "Seu pedido " + order.Get("numero").String() + " " + order.Get("situacao").String() + "! " + order.Get("entrega").String()
	if !order.Get("pago").Bool() {
		text += " O pagamento, de " + order.Get("total").String() + ", está em aberto."
	}
	return text
}
