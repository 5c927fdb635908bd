package whatsapp_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// A webhook that PostgreSQL refused would be delivered again for days.
func wantStorable(t *testing.T, value reflect.Value) {
	t.Helper()
	switch value.Kind() {
	case reflect.String:
		if text := value.String(); !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			t.Fatalf("PostgreSQL would refuse %q", text)
		}
	case reflect.Pointer:
		wantStorable(t, value.Elem())
	case reflect.Slice:
		for i := range value.Len() {
			wantStorable(t, value.Index(i))
		}
	case reflect.Struct:
		for _, field := range value.Fields() {
			wantStorable(t, field)
		}
	}
}

func FuzzWebhook(f *testing.F) {
	for _, content := range []string{
		`"type":"text","text":{"body":"olá\u0000\ud800"},"context":{"id":"wamid.0"},"referral":{"ctwa_clid":"a"}`,
		`"type":"interactive","interactive":{"type":"button_reply","button_reply":{"id":"a","title":"Sim"}}`,
		`"type":"image","image":{"id":"1","mime_type":"image/png","caption":"a"}`,
		`"type":"location","location":{"latitude":-19.9,"longitude":"1e999"}`,
		`"type":"order","order":{"product_items":[{"product_retailer_id":"a","quantity":2,"item_price":5.5}]}`,
		`"type":"contacts","contacts":[{"name":{"formatted_name":"A"},"phones":[{"phone":"1"}]}]`,
	} {
		f.Add(inbound(content))
	}
	f.Add(envelope("messages", `{"metadata":{"phone_number_id":"1"},"statuses":[{"id":"a","status":"failed","errors":[{"code":131026,"title":"a"}]}]}`))
	f.Add(envelope("message_template_status_update", `{"event":"APPROVED","message_template_name":"a","message_template_language":"pt_BR"}`))
	f.Fuzz(func(t *testing.T, body []byte) {
		changes, _ := whatsapp.Parse(body)
		wantStorable(t, reflect.ValueOf(changes))
		for _, change := range changes {
			for _, m := range change.Messages {
				if _, err := json.Marshal(m); err != nil || m.ID == "" || m.Content.Describe() == "" {
					t.Fatalf("%+v has no id or description, or cannot be stored: %v", m, err)
				}
			}
		}
	})
}

func FuzzFormat(f *testing.F) {
	f.Add("# É\n**a** _b_ ~~c~~ `d` [é](https://a.example/x_y)\n- one\n> two\n```go\nx\n```\n|a|b|\n|-|-|\n|1|2|")
	f.Fuzz(func(t *testing.T, markdown string) {
		if !utf8.ValidString(markdown) {
			return
		}
		got := whatsapp.Format(markdown)
		if !utf8.ValidString(got) || len(got) > 4*len(markdown)+16 || strings.Count(got, "\n") > strings.Count(markdown, "\n")+strings.Count(markdown, "\r") {
			t.Fatalf("%q became %q", markdown, got)
		}
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("Uma frase. Outra 😀\n\n", "https://a.example/", uint16(400))
	f.Add("👩‍👩‍👧", "e\u0301", uint16(1500))
	f.Fuzz(func(t *testing.T, first, second string, times uint16) {
		text := "a" + strings.Repeat(first, int(times)%(20_000/(len(first)+1)+1)) + strings.Repeat(second, 6000/(len(second)+1))
		if !utf8.ValidString(text) {
			return
		}
		parts := textsOf(whatsapp.Bubbles(elements.Text(text)))
		for _, part := range parts {
			if strings.TrimSpace(part) == "" || elements.Length(part) > 4096 || !utf8.ValidString(part) {
				t.Fatalf("a part of %d units cannot be sent: %.80q", elements.Length(part), part)
			}
		}
		letters := func(text string) string {
			return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
		}
		if letters(strings.Join(parts, "")) != letters(text) {
			t.Fatal("the parts differ from the text")
		}
	})
}
