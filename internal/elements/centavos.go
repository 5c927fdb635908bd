package elements

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/prosahq/prosa/internal/plain"
)

// Centavos is an amount of money in hundredths. In JSON it is a number of reais.
type Centavos int64

// maxAmount is the most that the 13 characters of a BR Code's amount can hold.
const maxAmount Centavos = 9_999_999_999_99

var (
	errNotAmount = errors.New(`must be an amount in reais, such as 55.9 or "55,90"`)
	errNegative  = errors.New("must not be negative")
	errTooLarge  = fmt.Errorf("is over the limit of %s", maxAmount)

	ambiguousAmount = regexp.MustCompile(`^[1-9]\d{0,2}[.,]\d{3}$`)
	// Each form captures the whole part and the centavos.
	amountForms = []*regexp.Regexp{
		regexp.MustCompile(`^(\d+)(?:[.,](\d{1,2})0*)?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:\.\d{3})+)(?:,(\d{1,2}))?$`),
		regexp.MustCompile(`^([1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d{1,2}))?$`),
	}
)

// ParseAmount reads reais as people write them: "55", "55,00", "55.00",
// "R$ 1.234,50" or "1,234.50". It refuses "1.234", which has two readings.
func ParseAmount(text string) (Centavos, error) {
	text = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "R$"))
	if strings.HasPrefix(text, "-") {
		return 0, errNegative
	}
	if ambiguousAmount.MatchString(text) {
		return 0, fmt.Errorf("%q is ambiguous: give a number, or write the centavos as in \"1.234,00\"", text)
	}
	for _, form := range amountForms {
		parts := form.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		amount, err := strconv.ParseInt(plain.Digits(parts[1])+(parts[2] + "00")[:2], 10, 64)
		if err != nil || Centavos(amount) > maxAmount {
			return 0, errTooLarge
		}
		return Centavos(amount), nil
	}
	return 0, errNotAmount
}

// amountOfNumber forgives the noise of floating-point arithmetic
// (59.699999999999996) but not a real fraction of a centavo.
func amountOfNumber(number string) (Centavos, error) {
	reais, err := strconv.ParseFloat(number, 64)
	exact := reais * 100
	whole := math.Round(exact)
	switch {
	case reais < 0:
		return 0, errNegative
	case whole > float64(maxAmount):
		return 0, errTooLarge
	case err != nil:
		return 0, errNotAmount
	case math.Abs(exact-whole) > 1e-3:
		return 0, fmt.Errorf("%v has a fraction of a centavo: round it to two decimals", reais)
	}
	return Centavos(whole), nil
}

// MarshalJSON writes reais with two decimals.
func (c Centavos) MarshalJSON() ([]byte, error) {
	sign, reais, centavos := c.parts()
	return fmt.Appendf(nil, "%s%d.%02d", sign, reais, centavos), nil
}

// UnmarshalJSON reads a number of reais, or a string that [ParseAmount] accepts.
func (c *Centavos) UnmarshalJSON(data []byte) (err error) {
	switch text := string(data); {
	case text == "null":
	case strings.HasPrefix(text, `"`):
		*c, err = ParseAmount(unquote(data))
	default:
		*c, err = amountOfNumber(text)
	}
	return err
}

// String gives "R$ 1.234,50".
func (c Centavos) String() string {
	sign, reais, centavos := c.parts()
	whole := strconv.FormatInt(reais, 10)
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + "." + whole[i:]
	}
	return fmt.Sprintf("%sR$ %s,%02d", sign, whole, centavos)
}

func (c Centavos) parts() (sign string, reais, centavos int64) {
	reais, centavos = int64(c/100), int64(c%100)
	if c < 0 {
		return "-", -reais, -centavos
	}
	return "", reais, centavos
}

func unquote(raw []byte) string {
	text, _ := jsontext.AppendUnquote(nil, raw) // invalid UTF-8 is reported, and also replaced
	return string(text)
}
