package whatsapp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/whatsapp"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func envelope(field, value string) []byte {
	return fmt.Appendf(nil, `{"entry":[{"id":2201,"changes":[{"field":%q,"value":{"metadata":{"phone_number_id":"1101"},%s}}]}]}`, field, value)
}

func inbound(content string) []byte {
	return envelope("messages", `"messages":[{"id":"m1","from":"554188887777",`+content+`}]`)
}

func parseOne(t *testing.T, body []byte) whatsapp.Change {
	t.Helper()
	changes, err := whatsapp.Parse(body)
	if err != nil || len(changes) != 1 || changes[0].WABAID != shop.WABAID || changes[0].PhoneNumberID != shop.ID {
		t.Fatalf("got %+v, %v", changes, err)
	}
	return changes[0]
}

func TestVerify(t *testing.T) {
	t.Parallel()
	hook := chat.Text("Açaí 🍇")
	equal(t, whatsapp.Verify(hook.Body, hook.Signature, shop.AppSecret), true)
	equal(t, whatsapp.Verify(hook.Body, hook.Signature, "another"), false)
	equal(t, whatsapp.Verify(hook.Body[1:], hook.Signature, shop.AppSecret), false)
	equal(t, whatsapp.Verify(hook.Body, "", shop.AppSecret), false)
	equal(t, whatsapp.Verify(hook.Body, whatsapp.Sign(hook.Body, ""), ""), false)
}

func TestContent(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		body         []byte
		stored, read string
		silent       bool
	}{
		{body: chat.Quoting("q").Text("Essa 🌷").Body, stored: `{"kind":"text","text":"Essa 🌷","quoted_id":"q"}`, read: "Essa 🌷"},
		{body: chat.FromAd(whatsapptest.Ad{ID: "9", Headline: "Rosas", ClickID: "c1"}).Text("Oi").Body,
			stored: `{"kind":"text","text":"Oi","referral":{"source_type":"ad","source_id":"9","headline":"Rosas","ctwa_clid":"c1"}}`,
			read:   "[Came from a click on the business's ad: headline \"Rosas\", id \"9\"]\nOi"},
		{body: chat.TapButton("yes", "Sim").Body, stored: `{"kind":"choice","choice":{"id":"yes","title":"Sim"}}`, read: `[Tapped an option: title "Sim", id "yes"]`},
		{body: chat.TapRow("r", "14h").Body, read: `[Tapped an option: title "14h", id "r"]`},
		{body: inbound(`"type":"button","button":{"payload":7,"text":"Ok"}`), read: `[Tapped an option: title "Ok", id "7"]`},
		{body: inbound(`"type":"interactive","interactive":{"type":"nfm_reply","nfm_reply":{"response_json":"{\"cor\":\"azul\",\"dias\":[1,2]}"}}`),
			read: `[Submitted a form: "cor" "azul", "dias" "[1,2]"]`},
		{body: chat.Media(whatsapptest.Media{Kind: "document", ID: "5", MIME: "application/pdf", Filename: "a.pdf", Caption: "Segue"}).Body,
			stored: `{"kind":"document","text":"Segue","media":{"id":"5","mime":"application/pdf","filename":"a.pdf"}}`, read: "[Sent a document: name \"a.pdf\"]\nSegue"},
		{body: chat.Media(whatsapptest.Media{Kind: "audio", ID: "5", Voice: true}).Body, read: "[Sent a voice note that could not be transcribed]"},
		{body: inbound(`"type":"image","image":{"id":5},"context":{"frequently_forwarded":true}`), read: "[Forwarded]\n[Sent an image]"},
		{body: inbound(`"type":"text","text":{"body":"Tem?"},"context":{"referred_product":{"product_retailer_id":"V1"}}`), read: "[About catalog product \"V1\"]\nTem?"},
		{body: inbound(`"type":"location","location":{"latitude":"-25.4","longitude":0,"name":"Casa"}`), read: `[Shared the location -25.4, 0: name "Casa"]`},
		{body: inbound(`"type":"contacts","contacts":[{"name":{"formatted_name":"Jo"},"phones":[{"wa_id":"55"}],"emails":[{"email":"j@o.test"}],"origin":"contact_request"}]`),
			read: `[Shared their own contact card: name "Jo", phone "55", email "j@o.test"]`},
		{body: inbound(`"type":"order","order":{"text":"Com laço","product_items":[{"product_retailer_id":"V1","quantity":"3","item_price":1.15,"currency":"BRL"}]}`),
			read: "[Sent a cart: 3 x product \"V1\" at 1.15 BRL; total 3.45 BRL]\nCom laço"},
		{body: chat.React("t", "❤").Body, stored: `{"kind":"reaction","text":"❤","target_id":"t"}`, read: "[Reacted to a message]\n❤", silent: true},
		{body: chat.React("t", "").Body, read: "[Removed a reaction]", silent: true},
		{body: chat.Edit("t", "novo").Body, stored: `{"kind":"edit","text":"novo","target_id":"t"}`, read: "[Edited an earlier message]\nnovo", silent: true},
		{body: chat.Revoke("t").Body, stored: `{"kind":"revoke","target_id":"t"}`, read: "[Deleted an earlier message]", silent: true},
		{body: inbound(`"type":"unsupported","unsupported":{"type":"poll"}`), read: `[Sent something that cannot be read here: type "poll"]`},
		{body: inbound(`"type":"unsupported","unsupported":{"type":"edit"},"errors":[{"code":131051}]`),
			read: "[Edited an earlier message, but WhatsApp did not say which or deliver the new text]"},
		{body: inbound(`"type":"text","text":[1]`), stored: `{"kind":"unsupported","unsupported":"text"}`, read: `[Sent something that cannot be read here: type "text"]`},
		{body: inbound(`"type":"location","location":{"latitude":"NaN","longitude":1e999}`), read: `[Sent something that cannot be read here: type "location"]`},
		{body: inbound(`"type":"video","video":{"caption":"Veja"},"errors":[{"code":131052}]`), read: "[Sent a file that WhatsApp could not deliver, perhaps for its size]\nVeja"},
		{body: inbound(`"type":"text","text":{"body":"a\u0000b\ud83d\u00e9` + "\xff" + `c"}`), read: "ab\uFFFDé\uFFFDc"},
	} {
		content := parseOne(t, c.body).Messages[0].Content
		equal(t, content.Describe(), c.read)
		equal(t, content.WantsAnswer(), !c.silent)
		stored, err := json.Marshal(content)
		must(t, err)
		var loaded whatsapp.Content
		must(t, json.Unmarshal(stored, &loaded))
		equal(t, loaded, content)
		if c.stored != "" {
			equal(t, string(stored), c.stored)
		}
	}
	spoken := whatsapp.Content{Kind: whatsapp.KindAudio, Media: &whatsapp.Media{Voice: true}, Transcript: "Bom dia"}
	equal(t, spoken.Describe(), "[Sent a voice note, transcribed below]\nBom dia")
}

func TestWhoWrote(t *testing.T) {
	t.Parallel()
	past := chat
	past.At = time.Unix(1_700_000_000, 0).UTC()
	hook := past.Echo("Já vou")
	equal(t, parseOne(t, hook.Body).Messages, []whatsapp.Message{
		{ID: hook.MessageID, Customer: joana, At: past.At, Echo: true, Content: whatsapp.Content{Kind: whatsapp.KindText, Text: "Já vou"}}})
	equal(t, parseOne(t, past.Marketing("stop").Body).Preferences, []whatsapp.Preference{
		{Customer: whatsapp.Customer{Phone: joana.Phone, UserID: joana.UserID}, Stopped: true, At: past.At}})

	moved := parseOne(t, chat.ChangeNumber(whatsapptest.Customer{UserID: "BR.78"}).Body).Messages[0]
	equal(t, moved.Customer, whatsapp.Customer{Phone: joana.Phone, UserID: joana.UserID})
	equal(t, *moved.Content.NumberChange, whatsapp.NumberChange{Previous: moved.Customer, New: whatsapp.Customer{UserID: "BR.78"}})

	paired := parseOne(t, envelope("messages", `"messages":[{"id":"a","from_user_id":"BR.2"},{"id":"b","from":1},{"id":"c","from":"3"}],
		"contacts":[{"wa_id":"1","user_id":"BR.1","profile":{"name":"Um"}},{"user_id":"BR.2","profile":{"name":"Dois"}}]`))
	for i, want := range []whatsapp.Customer{{UserID: "BR.2", Name: "Dois"}, {Phone: "1", UserID: "BR.1", Name: "Um"}, {Phone: "3"}} {
		equal(t, paired.Messages[i].Customer, want)
	}
}

func TestStatuses(t *testing.T) {
	t.Parallel()
	send := whatsapptest.Send{ID: "w1", To: "BR.77", CallbackData: "out-1"}
	delivered := parseOne(t, shop.Status(send, "delivered").Body).Statuses[0]
	equal(t, delivered, whatsapp.Status{MessageID: "w1", CallbackData: "out-1", State: "delivered", At: delivered.At,
		Customer: whatsapp.Customer{UserID: "BR.77"}, Pricing: &whatsapp.Pricing{Category: "service", Billable: true}})
	equal(t, parseOne(t, shop.Status(send, "played").Body).Statuses[0].State, "read")
	failure(t, parseOne(t, shop.Failure(send, 131047).Body).Statuses[0].Error, whatsapp.WindowClosed, "24 hours")

	odd := parseOne(t, envelope("messages", `"statuses":[{"id":"p","type":"payment","status":"failed"},{"id":"d","status":"deleted"},
		{"id":"f","status":"failed","pricing":{"type":"free_entry_point"}}]`)).Statuses
	equal(t, len(odd), 1)
	equal(t, odd[0].Pricing.Billable, false)
	failure(t, odd[0].Error, whatsapp.Permanent, "no reason")
}

func TestAccountNews(t *testing.T) {
	t.Parallel()
	equal(t, parseOne(t, envelope("message_template_status_update", `"event":"PAUSED","message_template_id":9007199254740993,"message_template_name":"aviso"`)).Templates,
		[]whatsapp.TemplateUpdate{{ID: "9007199254740993", Name: "aviso", Event: "PAUSED"}})
	equal(t, parseOne(t, envelope("account_update", `"event":"PARTNER_REMOVED"`)).Accounts[0].Event, "PARTNER_REMOVED")
}

func TestTrafficThatIsNeverAnswered(t *testing.T) {
	t.Parallel()
	const message = `[{"id":"m","from":"1","to":"2","type":"text","text":{"body":"oi"}}]`
	for _, body := range [][]byte{
		envelope("history", `"messages":`+message+`,"message_echoes":`+message),
		envelope("standby", `"standby":{"messages":`+message+`}`),
		envelope("smb_message_echoes", `"messages":`+message),
		inbound(`"group_id":"g","type":"text","text":{"body":"oi"}`),
	} {
		equal(t, parseOne(t, body), whatsapp.Change{WABAID: shop.WABAID, PhoneNumberID: shop.ID})
	}
}

func TestMalformedPartsCostOnlyThemselves(t *testing.T) {
	t.Parallel()
	changes, err := whatsapp.Parse([]byte(`{"entry":[7,{"changes":[null,{"field":"messages","value":{"messages":[]}},
		{"field":"messages","value":{"metadata":{"phone_number_id":1},"contacts":"x","statuses":[{}],"errors":[{"code":131052}],
		"messages":["x",{"id":"nobody"},{"id":"` + strings.Repeat("x", 9000) + `","from":"1"},{"id":"good","from":"1","timestamp":1e30}]}}]}]}`))
	must(t, err)
	var malformed int
	for _, change := range changes {
		malformed += len(change.Malformed)
	}
	equal(t, malformed, 8)
	equal(t, len(changes[3].Messages), 1)
	equal(t, changes[3].Messages[0].At.Year() < 2200, true)
	for _, body := range []string{"", "{", `{"entry":[]}x`, strings.Repeat("[", 1<<20)} {
		if _, err := whatsapp.Parse([]byte(body)); err == nil {
			t.Errorf("%.20q was accepted", body)
		}
	}
}

func TestAnyContentIsKeptAndCanBeStored(t *testing.T) {
	t.Parallel()
	keys := rapid.SampledFrom(strings.Fields("type body id caption latitude longitude button_reply nfm_reply response_json product_items product_retailer_id item_price name formatted_name phones message wa_id"))
	var value *rapid.Generator[string]
	pair := rapid.Custom(func(t *rapid.T) string { return `"` + keys.Draw(t, "key") + `":` + value.Draw(t, "value") })
	value = rapid.OneOf(
		rapid.SampledFrom([]string{`null`, `true`, `-1e999`, `"nfm_reply"`, `"\u0000\ud800"`, "\"\xc3\"", `"{\"a\":\"\\u0000\"}"`}),
		rapid.SampledFrom([]string{`12`, `"x"`, `[]`, `[{"name":{"formatted_name":1}},2]`}),
		rapid.Map(rapid.SliceOfN(pair, 0, 3), func(pairs []string) string { return "{" + strings.Join(pairs, ",") + "}" }),
	)
	rapid.Check(t, func(t *rapid.T) {
		kind := rapid.SampledFrom(strings.Fields("text button interactive image location contacts order reaction edit revoke system other")).Draw(t, "kind")
		changes, err := whatsapp.Parse(inbound(fmt.Sprintf(`"type":%q,%[1]q:%s,"referral":%s`, kind, value.Draw(t, "content"), value.Draw(t, "referral"))))
		if err != nil || len(changes[0].Messages) != 1 {
			t.Fatalf("got %+v, %v", changes, err)
		}
		content := changes[0].Messages[0].Content
		stored, err := json.Marshal(content)
		if err != nil || strings.Contains(strings.ReplaceAll(string(stored), `\\`, ""), `\u0000`) || content.Describe() == "" {
			t.Fatalf("got %s, %v", stored, err)
		}
	})
}

func TestPhoneForms(t *testing.T) {
	t.Parallel()
	for _, forms := range [][]string{
		{"5541988887777", "554188887777"}, {"525512345678", "5215512345678"}, {"5491123456789", "541123456789"},
		{"554130001000"}, {"5541930001000"}, {"14155550100"},
	} {
		for _, form := range forms {
			equal(t, whatsapp.PhoneForms("+"+form[:2]+" ("+form[2:4]+") "+form[4:]), forms)
			equal(t, whatsapp.CanonicalPhone(form), forms[0])
		}
	}
	equal(t, whatsapp.CanonicalPhone("none"), "")
}

func BenchmarkParse(b *testing.B) {
	body := chat.Text("Vocês entregam amanhã cedo?").Body
	for b.Loop() {
		if _, err := whatsapp.Parse(body); err != nil {
			b.Fatal(err)
		}
	}
}
