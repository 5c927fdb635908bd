package rules

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

var (
	tappedProduct = regexp.MustCompile(`id "(product:[^"]+)"`)
	wantsPrice    = words(`precos?|quanto (?:custam?|e|sai|fica|esta)|custam?|valor|vendem?|catalogo|cardapio|prices?|how much(?: is| are| does)?|costs?|sell|catalog`)
	notAProduct   = words(`oi|ola|qual|quais|voces|vcs|ver|quero|hi|what|is|do|you|your`)
	hoursOf       = map[string][2]string{"manha": {"", "12:00"}, "tarde": {"12:00", ""}}
)

// builtin picks a built-in tool that the agent has for prices or bookings.
func builtin(s situation) (next move, ok bool) {
	said := fold(s.said)
	if slot := tappedSlot.FindStringSubmatch(s.said); slot != nil {
		next = call("book_slot", "start", slot[1])
	} else if product := tappedProduct.FindStringSubmatch(s.said); product != nil {
		next = call("show_product", "id", product[1])
	} else if wantsPrice.MatchString(said) {
		keywords := notAProduct.ReplaceAllString(wantsPrice.ReplaceAllString(said, ""), "")
		next = call("search_products", "query", strings.Trim(keywords, " ,.?!"))
	} else if wantsSlots.MatchString(said) {
		day, _ := dayOf(said, s.today)
		hours := hoursOf[periodOf(said)]
		next = call("find_slots", "date", day.Format(time.DateOnly), "after", hours[0], "before", hours[1])
	}
	return next, s.offers(next.tool)
}

func (s situation) offers(tool string) bool { return slices.Contains(s.tools, tool) }

// afterBuiltin answers from what a built-in tool gave, and from nothing else.
func afterBuiltin(s situation) (next move, ok bool) {
	data := gjson.Get(s.result, "data")
	if names, choose := strings.CutPrefix(gjson.Get(s.result, "message").String(), "service: must be one of: "); choose && s.called.tool != "" && s.called.arguments["service"] == "" {
		s.called.arguments["service"] = lastNamed(strings.Split(names, "; "), s.heard)
		return s.called, true
	}
	if !data.Exists() {
		return next, false
	}
	switch s.called.tool {
	case "search_knowledge":
		next.text = quote(data.Get("0"))
	case "search_products":
		if next.text = "Não encontrei isso no catálogo."; data.Get("products.0").Exists() {
			next.text = priced(data.Get("products.0"))
		}
	case "show_product":
		next.text = priced(data)
	case "find_slots":
		if next.text = "Não há horários livres."; data.Get("free.0").Exists() {
			next.text = "É só tocar no horário que preferir."
		}
	case "book_slot":
		start, _ := time.Parse("2006-01-02T15:04", data.Get("start").String())
		next.text = "Marcado! " + data.Get("service").String() + start.Format(" em 02/01 às 15:04.")
	}
	return next, next.text != ""
}

// lastNamed gives the service that the customer spoke of last, or else the first.
func lastNamed(services []string, heard string) string {
	heard = fold(heard)
	return slices.MaxFunc(services, func(a, b string) int {
		return strings.LastIndex(heard, fold(a)) - strings.LastIndex(heard, fold(b))
	})
}

func quote(passage gjson.Result) string {
	if !passage.Exists() {
		return "Não encontrei isso nos documentos."
	}
	text := passage.Get("text").String() + "\n\nFonte: " + passage.Get("source").String()
	if page := passage.Get("page"); page.Exists() {
		text += ", p. " + page.String()
	}
	return text
}

func priced(product gjson.Result) string {
	text := product.Get("name").String() + ": " + strings.Replace(product.Get("price").String(), "on request", "preço sob consulta", 1)
	if !product.Get("available").Bool() {
		text += " (indisponível)"
	}
	return text + "."
}
