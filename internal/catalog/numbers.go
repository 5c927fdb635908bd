package catalog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

const maxDigits = 40

var (
	numberForm = regexp.MustCompile(`^-?[\d.,]*\d$`)
	// A number fits one of these, or both if it is whole or is like 1.234.
	numberForms = map[string]*regexp.Regexp{
		"comma": regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?$`),
		"point": regexp.MustCompile(`^-?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?$`),
	}
	toPlain = map[string]*strings.Replacer{"comma": strings.NewReplacer(".", "", ",", "."), "point": strings.NewReplacer(",", "")}

	currencyOrUnit = regexp.MustCompile(`(?i)^(r\$|brl)|(r\$|brl|reais|un\.?|und\.?|unid\.?|unidades?|p[cç]s?)$`)
	spacedGroups   = regexp.MustCompile(`^-?\d{1,3}( \d{3})+([.,]\d+)?$`)
	// A spreadsheet may have taken a typed 1.5 for a day.
	shownAsOther = regexp.MustCompile(`\w[-/:]\w|%`)

	onRequest = []string{"", "consulta", "sob consulta", "consultar", "consulte", "combinar", "request", "on request", "n", "n d", "nd"}
	yesWords  = []string{"sim", "s", "yes", "y", "x", "true", "verdadeiro", "1", "ok", "disponivel", "available", "ativo", "active", "estoque", "stock", "instock", "ilimitado"}
	noWords   = []string{"nao", "n", "no", "false", "falso", "0", "indisponivel", "unavailable", "inativo", "inactive", "esgotado", "sem estoque", "falta", "out stock", "outofstock", "sold out"}
)

// bare takes the currency, the unit and the spaces between thousands off a number.
func bare(text string) string {
	if numberForm.MatchString(text) {
		return text
	}
	text, negative := strings.CutPrefix(strings.ReplaceAll(plain.OneLine(strings.TrimPrefix(text, "'")), "−", "-"), "-")
	if text = strings.TrimSpace(currencyOrUnit.ReplaceAllString(text, "")); spacedGroups.MatchString(text) {
		text = strings.ReplaceAll(text, " ", "")
	}
	if negative {
		return "-" + text
	}
	return text
}

// readings gives a number's value with a decimal comma and with a decimal point. One that it cannot have is empty.
func readings(text string) (comma, point string) {
	if text = bare(text); scientific.MatchString(text) {
		number, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64) // too large, it is refused below
		text = strconv.FormatFloat(number, 'f', -1, 64)
		if len(text) <= maxDigits && numberForm.MatchString(text) {
			return text, text
		}
	}
	if len(text) > maxDigits || !numberForm.MatchString(text) {
		return "", ""
	}
	read := func(mark string) string {
		if !numberForms[mark].MatchString(text) {
			return ""
		}
		return toPlain[mark].Replace(text)
	}
	return read("comma"), read("point")
}

// decimalMark is the mark on which all of a column's clear values agree: "comma", "point",
// "both" if they disagree, or empty if none is clear.
func decimalMark(rows []row, column int) (mark string) {
	for _, r := range rows {
		c, vote := r.at(column), "comma"
		comma, point := readings(c.text)
		if c.number != "" || (comma == "") == (point == "") {
			continue
		}
		if comma == "" {
			vote = "point"
		}
		if mark != "" && mark != vote {
			return "both"
		}
		mark = vote
	}
	return mark
}

// value gives a cell's number as Go and JSON write one.
func (c cell) value(field Field, mark string) (string, *Problem) {
	if c.number != "" && !shownAsOther.MatchString(strings.ReplaceAll(c.text, "E-", "")) {
		return c.number, nil
	}
	switch comma, point := readings(c.text); {
	case comma == "" && point == "":
		return "", refuse(field, "not_number", c.text, "is not a number such as 1.234,50")
	case point == "", comma == point, comma != "" && mark == "comma",
		mark == "" && comma != "" && strings.Contains(c.text, "R$") && !strings.Contains(c.text, ","): // R$ 1.200
		return comma, nil
	case comma == "", mark == "point":
		return point, nil
	default:
		return "", refuse(field, "ambiguous", c.text, "could be "+comma+" or "+point+", and the rest of its column does not tell: choose the decimal mark, or write the decimals")
	}
}

func (c cell) phrase() string {
	words := wordsOf(c.text)
	if len(words) > 1 {
		words = withoutFillers(words)
	}
	return strings.Join(words, " ")
}

func (c cell) price(mark string) (*elements.Centavos, *Problem) {
	if c.number == "" && (slices.Contains(onRequest, c.phrase()) || bare(c.text) == "-") && !strings.HasPrefix(c.text, "#") {
		return nil, nil
	}
	text, problem := c.value(Price, mark)
	if problem != nil {
		return nil, problem
	}
	// A formula's result is charged as the sheet shows it.
	if exact, _ := strconv.ParseFloat(text, 64); c.number != "" {
		text = strconv.FormatFloat(exact*(1+1e-14), 'f', 2, 64)
	}
	var price elements.Centavos
	if err := price.UnmarshalJSON([]byte(text)); err != nil {
		return nil, refuse(Price, "not_price", c.text, err.Error())
	}
	return &price, nil
}

func (c cell) stock(mark string) (*float64, *Problem) {
	if c.number == "" && !strings.ContainsFunc(c.text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return nil, nil
	}
	text, problem := c.value(Stock, mark)
	if problem != nil {
		return nil, problem
	}
	stock, _ := strconv.ParseFloat(text, 64) // value wrote it
	return &stock, nil
}

func (c cell) yesOrNo() (yes, known bool) {
	phrase := c.phrase()
	yes = slices.Contains(yesWords, phrase)
	return yes, yes || slices.Contains(noWords, phrase)
}
