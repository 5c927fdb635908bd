package elements

import (
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/plain"
)

func FuzzElement(f *testing.F) {
	for _, sample := range samples {
		f.Add([]byte(sample.typed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if element, problems := Parse(raw, "send", PixSettings{}); problems == nil {
			roundTrip(t, element)
		}
	})
}

func FuzzPixCode(f *testing.F) {
	f.Add(account(26, 1, "pix@loja.example") + "52040000" + "5303986" + field(54, "55.00") + "5802BR" + field(59, "JOÃO") + field(62, field(5, "ped42")))
	f.Add(account(26, 25, "pix.bank.example/v2/a") + "5303986" + "5802BR")
	f.Fuzz(func(t *testing.T, fields string) {
		_, _ = ParseBRCode(fields)
		code := "000201" + fields + "6304"
		code += Checksum(code) // which no fuzzer would guess
		got, err := ParseBRCode(code)
		if err == nil && (got.Key == "" && len(got.Hosts) == 0 || !strings.Contains(code, got.Key) || got.Amount < 0 || got.Amount > maxAmount) {
			t.Fatalf("%q pays %+v", code, got)
		}
	})
}

func FuzzAmount(f *testing.F) {
	for _, seed := range []string{"55", "R$ 1.234,50", "1,234.50", "59.699999999999996", "1e2", `"55,9"`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var number Centavos
		if number.UnmarshalJSON([]byte(text)) == nil && (number < 0 || number > maxAmount) {
			t.Fatalf("%q is %d centavos", text, number)
		}
		amount, err := ParseAmount(text)
		if err != nil {
			return
		}
		again, err := ParseAmount(amount.String())
		if err != nil || again != amount || strings.Trim(plain.Digits(text), "0") != strings.Trim(plain.Digits(amount.String()), "0") {
			t.Fatalf("%q is %s, which is read as %s, %v", text, amount, again, err)
		}
	})
}
