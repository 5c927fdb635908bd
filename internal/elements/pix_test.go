package elements

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// staticCode's checksum comes from Python's binascii.crc_hqx.
const staticCode = "00020126370014br.gov.bcb.pix0115pix@ipe.example520400005303986540542.005802BR5911PADARIA IPE6006RECIFE62090505PED4263047A8B"

func field(id int, value string) string {
	return fmt.Sprintf("%02d%02d%s", id, utf8.RuneCountInString(value), value)
}

func account(id, inner int, value string) string {
	return field(id, field(0, "BR.GOV.BCB.PIX")+field(inner, value))
}

func brCode(fields ...string) string {
	payload := "000201" + strings.Join(fields, "") + "6304"
	return payload + Checksum(payload)
}

func TestPix(t *testing.T) {
	t.Parallel()
	var (
		name    = field(59, "IPE")
		bank    = account(26, 25, "Pix.Banco.example/qr/1")
		dynamic = brCode(bank, name, field(62, field(5, "***")))
		channel = PixSettings{MerchantName: "Ipê", Key: "12.345.678/0001-95"}
		keys    = PixSettings{AllowedKeys: []string{"PIX@ipe.example"}}
		hosts   = PixSettings{AllowedHosts: []string{"pix.banco.example"}}
	)
	for _, c := range []struct {
		code, fields string
		settings     PixSettings
		want         string
	}{
		{staticCode, ``, channel, "4200|PED42|PADARIA IPE|pix@ipe.example|EMAIL|0"},
		{staticCode, `,"reference":"Pedido #7","merchant_name":"Loja","key":"(81) 98000-0002","key_type":"phone"`, channel, "4200|Pedido-7|Loja|+5581980000002|PHONE|0"},
		{dynamic, `,"amount":5`, channel, "500||IPE|12345678000195|CNPJ|0"},
		{dynamic, `,"amount":5`, hosts, "500||IPE|||0"},
		{brCode(bank), `,"amount":5`, channel, "500||Ipê|12345678000195|CNPJ|0"},
		{brCode(account(26, 1, "odd"), name), `,"amount":5`, channel, "500||IPE|||0"},
		{brCode(account(27, 1, "12345678909"), field(59, "SÃO JOÃO")), `,"amount":5`, channel, "500||SÃO JOÃO|12345678909|CPF|0"},
		{brCode(account(26, 1, "12345678909"), "5910SÃO JOÃO"), `,"amount":5`, channel, "500||SÃO JOÃO|12345678909|CPF|0"},
		{staticCode, `,"items":[{"name":"a","amount":42},{"name":"free","amount":0}]`, keys, "4200|PED42|PADARIA IPE|pix@ipe.example|EMAIL|1"},
		{staticCode, `,"items":[{"name":"a","amount":42,"quantity":2}]`, keys, "4200|PED42|PADARIA IPE|pix@ipe.example|EMAIL|0"},

		{staticCode, `,"amount":95`, channel, "send.amount: R$ 95,00, but the code charges R$ 42,00"},
		{dynamic, ``, channel, "send.amount: required"},
		{dynamic, `,"amount":0`, channel, "send.amount: must be more than zero"},
		{strings.Replace(staticCode, "42.00", "12.00", 1), ``, channel, "send.code: has a wrong checksum"},
		{"000201", ``, channel, "send.code: is not a Pix code"},
		{brCode(name), ``, channel, "send.code: names neither"},
		{brCode(bank, bank), ``, channel, "send.code: is malformed: field 26 appears twice"},
		{brCode(bank, "5908"), ``, channel, "send.code: is malformed: the checksum is not its last field"},
		{brCode(bank, field(53, "840")), ``, channel, "send.code: is not in reais"},
		{staticCode, `,"key":"a@b.example","key_type":"CPF"`, channel, "send.key: has the form of EMAIL"},

		{staticCode, ``, hosts, `send.code: pays the key "pix@ipe.example"`},
		{dynamic, ``, keys, `send.code: points to "pix.banco.example"`},
		{staticCode, `,"key":"other@ipe.example"`, keys, "send.key: is not in the channel's allowed_keys"},
		{brCode(account(26, 1, "other@a.example")), `,"key":"pix@ipe.example"`, keys, "send.code: pays the key"},
		{brCode(account(26, 1, "pix@ipe.example"), account(27, 1, "other@a.example")), ``, keys, "send.code: is malformed: it has two keys"},
		{brCode(bank, account(80, 25, "other.example/rec")), ``, hosts, `send.code: points to "other.example"`},
		{brCode(account(26, 25, "pix.banco.example.other.example/1")), ``, hosts, "send.code: points to"},
		{brCode(account(26, 25, "other.example@pix.banco.example/1")), ``, hosts, "send.code: is malformed"},
	} {
		e, problems := Parse([]byte(`{"type":"pix","text":"a","code":"`+c.code+`"`+c.fields+`}`), "send", c.settings)
		got := fmt.Sprintf("%d|%s|%s|%s|%s|%d", e.Amount, e.Reference, e.MerchantName, e.Key, e.KeyType, len(e.Items))
		if problems != nil {
			got = problems[0].String()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s %s\ngot  %s\nwant %s", c.code, c.fields, got, c.want)
		}
	}
}

func TestPixSettingsValidate(t *testing.T) {
	t.Parallel()
	for want, settings := range map[string]PixSettings{
		"<nil>":                 {Key: "123E4567-E89B-12D3-A456-426614174000", KeyType: "evp", AllowedKeys: []string{"+5581980000002"}, AllowedHosts: []string{"a.example"}},
		"key: must be a Pix":    {Key: "loja"},
		"key: required":         {KeyType: KeyCPF},
		"key_type: must be one": {Key: "a@b.example", KeyType: "RG"},
		"allowed_keys[0]":       {AllowedKeys: []string{""}},
		"allowed_hosts[0]":      {AllowedHosts: []string{"https://a.example"}},
	} {
		if got := fmt.Sprint(settings.Validate()); !strings.HasPrefix(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestBRCodeReadsBackAndDetectsAChange(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.StringMatching(`[a-z0-9@.+-]{1,77}`).Draw(t, "key")
		name := rapid.StringMatching(`[A-Z0-9ÃÉ]{1,25}`).Draw(t, "name")
		amount := Centavos(rapid.Int64Range(0, int64(maxAmount)).Draw(t, "amount"))
		number, _ := amount.MarshalJSON()
		code := brCode(account(rapid.IntRange(26, 51).Draw(t, "id"), 1, key), field(54, string(number)), field(59, name))
		if got, err := ParseBRCode(code); err != nil || got.Key != key || got.MerchantName != name || got.Amount != amount {
			t.Fatalf("%s: got %+v, %v", code, got, err)
		}
		changed := []byte(code)
		changed[rapid.IntRange(0, len(code)-5).Draw(t, "at")] ^= rapid.ByteMin(1).Draw(t, "bits")
		if _, err := ParseBRCode(string(changed)); err == nil {
			t.Fatalf("%q was accepted", changed)
		}
	})
}

func TestBRCodeAlwaysNamesAReceiver(t *testing.T) {
	t.Parallel()
	piece := rapid.OneOf(rapid.StringMatching(`[0-9]{1,6}`), rapid.StringN(0, 4, -1), rapid.SampledFrom([]string{account(26, 1, "k"), field(27, pixGUI), field(62, "05")}))
	rapid.Check(t, func(t *rapid.T) {
		code := brCode(rapid.SliceOfN(piece, 0, 4).Draw(t, "pieces")...)
		if got, err := ParseBRCode(code); err == nil && got.Key != "k" {
			t.Fatalf("%q: got %+v", code, got)
		}
	})
}
