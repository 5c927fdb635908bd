package whatsapp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/whatsapp"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func TestEveryElementAndItsFallback(t *testing.T) {
	t.Parallel()
	const url = "https://ipe.test/a"
	for _, c := range []struct{ source, path, want, fallback string }{
		{`{"type":"text","text":"Oi"}`, "text.body", "Oi", ""},
		{`{"type":"buttons","header":"H","text":"T","footer":"F","buttons":[{"id":"s","title":"Sim"},{"id":"n","title":"Não"}]}`,
			"interactive.action.buttons.1.reply.id", "n", "*H*\n\nT\n\n- Sim\n- Não\n\nF"},
		{`{"type":"list","text":"T","button":"Ver","rows":[{"id":"1","title":"Rosa","description":"Branca"}]}`,
			"interactive.action.sections.0.rows.0.description", "Branca", "T\n\n- Rosa: Branca"},
		{`{"type":"list","text":"T","button":"Ver","sections":[{"title":"A","rows":[{"id":"1","title":"a"}]},{"title":"B","rows":[{"id":"2","title":"b"}]}]}`,
			"interactive.action.sections.1.title", "B", "T\n\n*A*\n- a\n\n*B*\n- b"},
		{`{"type":"link","text":"T","url":"URL","label":"Abrir"}`, "interactive.action.parameters.url", url, "T\n\nAbrir: URL"},
		{`{"type":"carousel","text":"T","cards":[{"image":"URL","text":"A","url":"URL","label":"Ver"},{"image":"URL","url":"URL","label":"Ir"}]}`,
			"interactive.action.cards.1.action.parameters.display_text", "Ir", "T\n\nA\nVer: URL\n\nIr: URL"},
		{`{"type":"carousel","text":"T","cards":[{"video":"URL","buttons":[{"id":"a","title":"A"}]},{"video":"URL","buttons":[{"id":"b","title":"B"}]}]}`,
			"interactive.action.cards.1.action.buttons.0.quick_reply.id", "b", "T\n\nURL\n- A\n\nURL\n- B"},
		{`{"type":"media","kind":"document","url":"URL","filename":"a.pdf"}`, "document.filename", "a.pdf", "a.pdf\nURL"},
		{`{"type":"media","kind":"image","url":"URL","caption":"C"}`, "image.caption", "C", "C\nURL"},
		{`{"type":"media","kind":"video","url":"URL"}`, "video.link", url, "URL"},
		{`{"type":"media","kind":"audio","url":"URL"}`, "audio.link", url, "URL"},
		{`{"type":"media","kind":"sticker","url":"URL"}`, "sticker.link", url, "URL"},
		{`{"type":"location","latitude":0,"longitude":-51.07,"name":"Marco"}`, "location.latitude", "0", "Marco\nhttps://maps.google.com/?q=0.000000,-51.070000"},
		{`{"type":"contact","name":"Ana de Sá","phone":"+5541988880000","email":"a@ipe.test","organization":"Ipê"}`,
			"contacts.0.phones.0.wa_id", "5541988880000", "Ana de Sá\nIpê\n+5541988880000\na@ipe.test"},
		{`{"type":"pix","text":"T","code":"PIX","amount":30}`, "interactive.action.parameters.payment_settings.0.pix_dynamic_code.code", pixCode, "T|PIX"},
		{`{"type":"pix","text":"T","code":"PIX","amount":30,"items":[{"name":"Rosa","amount":7.5,"quantity":4}]}`,
			"interactive.action.parameters.order.items.0.amount.value", "750", "T|PIX"},
	} {
		fill := strings.NewReplacer("URL", url, "PIX", pixCode).Replace
		client, meta := connect(t)
		e := element(t, fill(c.source))
		equal(t, whatsapp.Bubbles(e), []elements.Element{e})
		equal(t, strings.Join(textsOf(whatsapp.Fallback(e)), "|"), fill(c.fallback))
		for _, each := range append(whatsapp.Bubbles(e), whatsapp.Fallback(e)...) {
			_, err := client.Send(t.Context(), number, whatsapp.Outgoing{To: joana, Element: each})
			must(t, err)
		}
		equal(t, meta.Sends()[0].Get(c.path).String(), c.want)
	}
}

func TestAddressing(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	sent, err := client.Send(t.Context(), number, hello)
	must(t, err)
	equal(t, sent, whatsapp.Sent{MessageID: meta.Sends()[0].ID, Phone: joana.Phone})
	equal(t, meta.Sends()[0].CallbackData, "out-1")

	sent, err = client.Send(t.Context(), number, whatsapp.Outgoing{To: whatsapp.Customer{UserID: "BR.77"}, Element: elements.Text("a\xff")})
	must(t, err)
	equal(t, sent.Phone, "")
	equal(t, meta.Sends()[1].Get("recipient").Str, "BR.77")

	_, err = client.Send(t.Context(), number, whatsapp.Outgoing{Element: hello.Element})
	failure(t, err, whatsapp.Permanent, "neither a phone")
	_, err = client.Send(t.Context(), number, whatsapp.Outgoing{To: joana})
	failure(t, err, whatsapp.Permanent, "not a type")

	must(t, client.MarkRead(t.Context(), number, "a", false))
	must(t, client.MarkRead(t.Context(), number, "b", true))
	equal(t, meta.Receipts(), []whatsapptest.Receipt{{MessageID: "a"}, {MessageID: "b", Typing: true}})
	equal(t, fmt.Sprintf("%+v", number), "number 1101 of WABA 2201")
}

func TestPixFromChargeToPayment(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	pix := element(t, `{"type":"pix","text":"Seu buquê","code":"`+pixCode+`","amount":30,"reference":"b-7"}`)
	for _, id := range []string{"out-1", "out-2"} {
		_, err := client.Send(t.Context(), number, whatsapp.Outgoing{To: joana, Element: pix, CallbackData: id})
		must(t, err)
	}
	_, err := client.SendOrderStatus(t.Context(), number, whatsapp.OrderStatus{To: joana, Reference: whatsapp.PixReference("b-7", "out-2"), Text: "Pago"})
	must(t, err)
	equal(t, meta.Sends()[2].Get("interactive.action.parameters.payment.status").Str, "captured")

	pix.Key = ""
	equal(t, whatsapp.Bubbles(pix), []elements.Element{elements.Text("Seu buquê"), elements.Text(pixCode)})
	_, err = client.Send(t.Context(), number, whatsapp.Outgoing{To: joana, Element: pix})
	failure(t, err, whatsapp.FallBack, "no key")

	legal := regexp.MustCompile(`^[\w.-]{1,60}$`)
	for _, reference := range []string{"", "nº 7/ç", strings.Repeat("x", 200)} {
		equal(t, legal.MatchString(whatsapp.PixReference(reference, "a b")), true)
		random := whatsapp.PixReference(reference, "")
		equal(t, random == whatsapp.PixReference(reference, ""), false)
	}
}

func TestEachCodeHasItsAction(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	for _, c := range []struct {
		action whatsapp.Action
		wait   time.Duration
		alert  bool
		codes  []int
	}{
		{whatsapp.Retry, time.Second, false, []int{1, 2, 131000, 131016, 133004, 999999}},
		{whatsapp.Retry, time.Minute, false, []int{131057, 2494100}},
		{whatsapp.SlowNumber, 5 * time.Minute, false, []int{4, 80007}},
		{whatsapp.SlowNumber, time.Second, false, []int{130429}},
		{whatsapp.SlowCustomer, time.Second, false, []int{131056}},
		{whatsapp.PauseNumber, 0, true, []int{190, 3, 10, 200, 299, 131005, 33, 133010, 131045, 131037, 131042}},
		{whatsapp.Permanent, 0, true, []int{368, 131031, 130497, 131048, 131064, 133005, 133008, 133009, 133016}},
		{whatsapp.Permanent, 0, false, []int{131026, 131049, 130472, 131021, 131030, 131062, 131052, 132000, 132005, 132007, 132012, 132018, 2046, 2047}},
		{whatsapp.WindowClosed, 0, false, []int{131047}},
		{whatsapp.OptedOut, 0, false, []int{131050}},
		{whatsapp.FallBack, 0, false, []int{100, 131008, 131009, 131051, 135000, 131053, 2040}},
		{whatsapp.FallBack, 0, true, []int{134011}},
		{whatsapp.RefreshTemplates, 0, false, []int{132001, 132015, 132016}},
	} {
		for _, code := range c.codes {
			meta.Next(whatsapptest.Outcome{Code: code, HTTPStatus: 500})
			_, err := client.Send(t.Context(), number, hello)
			e := failure(t, err, c.action, "StandIn")
			equal(t, e, whatsapp.Error{Code: code, HTTPStatus: 500, Message: e.Message, Action: c.action, RetryAfter: c.wait, Alert: c.alert})
		}
	}
	equal(t, len(meta.Sends()), 0)
}

func TestUnknownOutcomeIsNeverRepeated(t *testing.T) {
	t.Parallel()
	for _, outcome := range []whatsapptest.Outcome{{HangUp: true, Accept: true}, {Hang: true, Accept: true}, {HTTPStatus: 502, Accept: true}} {
		client, meta := connect(t)
		_, err := client.Send(t.Context(), number, hello) // net/http replays only on a connection that it reuses
		must(t, err)
		ctx, cancel := context.WithCancel(t.Context())
		if outcome.Hang {
			meta.OnSend(func(whatsapptest.Send) { cancel() })
		}
		meta.Next(outcome)
		_, err = client.Send(ctx, number, hello)
		cancel()
		failure(t, err, whatsapp.Unknown, "")
		equal(t, len(meta.Sends()), 2)
	}
}

func TestOddAnswers(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status int
		body   string
		action whatsapp.Action
	}{
		{200, `<html>`, whatsapp.Unknown},
		{200, `{"messages":[]}`, whatsapp.Unknown},
		{200, `{"error":{"code":131047}}`, whatsapp.WindowClosed},
		{503, `{"error":"upstream"}`, whatsapp.Unknown},
		{429, ``, whatsapp.SlowNumber},
		{307, ``, whatsapp.Permanent},
		{400, `{"error":{"code":999999}}`, whatsapp.Permanent},
		{400, `{"error":{"code":100,"error_subcode":33}}`, whatsapp.PauseNumber},
		{401, `{"error":{"code":0,"message":"Bad token ` + shop.Token + `"}}`, whatsapp.PauseNumber},
	} {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			requests.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", "9")
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		}))
		_, err := whatsapp.NewClient(server.Client(), server.URL).Send(t.Context(), number, hello)
		server.Close()
		if e := failure(t, err, c.action, ""); c.status == http.StatusTooManyRequests {
			equal(t, e.RetryAfter, 9*time.Second)
		}
		equal(t, requests.Load(), 1)
	}
}

func TestCertainlyUnsent(t *testing.T) {
	t.Parallel()
	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	_, err := whatsapp.NewClient(&http.Client{}, untrusted.URL).Send(t.Context(), number, hello)
	failure(t, err, whatsapp.Retry, "could not connect")

	client, _ := connect(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = client.Send(ctx, number, hello)
	failure(t, err, whatsapp.Retry, "canceled")
	_, err = client.Send(t.Context(), whatsapp.Number{ID: shop.ID, Token: shop.Token + "\n"}, hello)
	failure(t, err, whatsapp.PauseNumber, "copy it again")
}

func TestStatusesFollowASend(t *testing.T) {
	t.Parallel()
	states := make(chan string, 3)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		changes, _ := whatsapp.Parse(body)
		status := changes[0].Statuses[0]
		states <- fmt.Sprint(status.State, " ", status.CallbackData, " ", whatsapp.Verify(body, r.Header.Get(whatsapp.SignatureHeader), shop.AppSecret))
	}))
	defer receiver.Close()
	client, meta := connect(t)
	hooked := shop
	hooked.WebhookURL = receiver.URL
	meta.SetNumber(hooked)
	meta.Script(func(whatsapptest.Send) whatsapptest.Outcome { return whatsapptest.Outcome{FailWith: 131026} })
	meta.Next(whatsapptest.Outcome{})
	for _, want := range [][]string{{"sent", "delivered"}, {"failed"}} {
		_, err := client.Send(t.Context(), number, hello)
		must(t, err)
		for _, state := range want {
			equal(t, <-states, state+" out-1 true")
		}
	}
}
