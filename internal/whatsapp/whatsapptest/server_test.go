package whatsapptest_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

var shop = whatsapptest.Number{ID: "1", WABAID: "2", Token: "t"}

func send(meta *whatsapptest.Server, content string) int {
	body := `{"messaging_product":"whatsapp","recipient_type":"individual","to":"+554188887777",` + content + `}`
	request := httptest.NewRequest(http.MethodPost, "/v26.0/1/messages", strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer t"}, "Content-Type": {"application/json"}}
	response := httptest.NewRecorder()
	meta.ServeHTTP(response, request)
	return response.Code
}

func interactive(kind, action string) string {
	return `"type":"interactive","interactive":{"type":"` + kind + `","body":{"text":"a"},"action":` + action + `}`
}

func charge(reference, order string) string {
	return interactive("order_details", `{"name":"review_and_pay","parameters":{"reference_id":"`+reference+`","type":"digital-goods",
		"payment_type":"br","currency":"BRL","total_amount":{"value":100,"offset":100},`+order+`"payment_settings":[{"type":"pix_dynamic_code",
		"pix_dynamic_code":{"code":"000201x6304ABCD","merchant_name":"a","key":"a","key_type":"EVP"}}]}}`)
}

func TestWhatMetaRefusesIsAFault(t *testing.T) {
	t.Parallel()
	const button = `{"type":"reply","reply":{"id":"a","title":"a"}}`
	for words, content := range map[string]string{
		"not 4098":                 `"type":"text","text":{"body":"` + strings.Repeat("🌷", 2049) + `"}`,
		"body.to is not allowed":   `"recipient":"BR.1","type":"text","text":{"body":"a"}`,
		"caption is not allowed":   `"type":"audio","audio":{"link":"https://a.test","caption":"a"}`,
		"latitude must be":         `"type":"location","location":{"longitude":1}`,
		"must be a list":           `"type":"contacts","contacts":{}`,
		"fill the body with [1]":   `"type":"template","template":{"name":"aviso","language":{"code":"pt_BR"}}`,
		"id must be unique":        interactive("button", `{"buttons":[`+button+`,`+button+`]}`),
		"title must have at most":  interactive("list", `{"button":"a","sections":[{"rows":[{"id":"a","title":"`+strings.Repeat("a", 25)+`"}]}]}`),
		"list of 2 to 10":          interactive("carousel", `{"cards":[]}`),
		"an earlier order_details": interactive("order_status", `{"name":"review_order","parameters":{"reference_id":"new"}}`),
		"used before":              charge("used", ""),
		"tax.value must":           charge("new", `"order":{"status":"pending"},`),
		"not application/json":     `"type"`,
	} {
		meta := whatsapptest.New(shop)
		meta.SetTemplate(shop.WABAID, whatsapptest.Template{Name: "aviso", Language: "pt_BR", Components: []byte(`[{"type":"BODY","text":"{{1}}"}]`)})
		send(meta, charge("used", ""))
		status := send(meta, content)
		if faults := meta.Faults(); status != http.StatusBadRequest || len(meta.Sends()) != 1 || len(faults) != 1 || !strings.Contains(faults[0], words) {
			t.Errorf("got %d with faults %q, want one saying %q", status, faults, words)
		}
	}
}

func TestWait(t *testing.T) {
	t.Parallel()
	meta := whatsapptest.New(shop)
	go send(meta, `"type":"text","text":{"body":"Oi"}`)
	if sends, err := meta.Wait(t.Context(), 1); err != nil || sends[0].Text != "Oi" || sends[0].To != "554188887777" {
		t.Fatalf("got %+v, %v", sends, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := meta.Wait(ctx, 2); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
}
