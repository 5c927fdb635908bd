package elements

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestAmounts(t *testing.T) {
	t.Parallel()
	for raw, want := range map[string]Centavos{
		`55`: 5500, `55.0`: 5500, `5.5e1`: 5500, `59.699999999999996`: 5970, `0`: 0,
		`"55"`: 5500, `"55,9"`: 5590, `"55.00"`: 5500, `"55.9000"`: 5590, `"0,500"`: 50,
		`"R$ 1.234,50"`: 123450, `"R$\u00a01.234,50"`: 123450, `"1,234.50"`: 123450, `"1.234.567"`: 123456700,
	} {
		var got Centavos
		if err := got.UnmarshalJSON([]byte(raw)); err != nil || got != want {
			t.Errorf("%s: got %d, %v; want %d", raw, got, err, want)
		}
	}
	for raw, want := range map[string]string{
		`"1.234"`: "ambiguous", `"1,234"`: "ambiguous", `"R$ 1.000"`: "ambiguous", `1.234`: "fraction",
		`-1`: "negative", `"-1,00"`: "negative", `1e999`: "limit", `"99999999999999999999"`: "limit",
		`"12.34,50"`: "must be an amount", `"US$ 5"`: "must be an amount", `"1e3"`: "must be an amount", `true`: "must be an amount",
	} {
		if err := new(Centavos).UnmarshalJSON([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", raw, err, want)
		}
	}
}

func TestEveryAmountReadsBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		want := Centavos(rapid.Int64Range(0, int64(maxAmount)).Draw(t, "centavos"))
		number, _ := want.MarshalJSON()
		for _, raw := range []string{string(number), strconv.Quote(string(number)), strconv.Quote(want.String())} {
			var got Centavos
			if err := got.UnmarshalJSON([]byte(raw)); err != nil || got != want {
				t.Fatalf("%s: got %d, %v", raw, got, err)
			}
		}
	})
}
