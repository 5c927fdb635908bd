package whatsapp_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func TestCheckNumber(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	meta.SetNumber(whatsapptest.Number{ID: "1102", WABAID: shop.WABAID, Token: shop.Token})
	meta.SetNumber(whatsapptest.Number{ID: "1103", WABAID: shop.WABAID, Token: shop.Token})
	meta.SetNumber(whatsapptest.Number{ID: "1104", WABAID: "2202", Token: "other"})
	meta.SetNumber(shop) // now on the second page
	info, err := client.CheckNumber(t.Context(), number)
	must(t, err)
	equal(t, info, whatsapp.NumberInfo{DisplayNumber: shop.DisplayNumber, VerifiedName: shop.VerifiedName, Status: "CONNECTED"})

	for words, n := range map[string]whatsapp.Number{
		"1101 (+55 41 3000-1000)": {ID: "1104", WABAID: shop.WABAID, Token: shop.Token},
		"does not reach":          {ID: shop.ID, WABAID: shop.WABAID, Token: "other"},
		"numeric id":              {ID: shop.DisplayNumber, WABAID: shop.WABAID, Token: shop.Token},
	} {
		_, err := client.CheckNumber(t.Context(), n)
		failure(t, err, whatsapp.Permanent, words)
	}
	_, err = client.CheckNumber(t.Context(), whatsapp.Number{ID: shop.ID, WABAID: shop.WABAID, Token: "stale"})
	failure(t, err, whatsapp.PauseNumber, "create a new one")
}

func TestSubscribeKeepsAnOverride(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	for _, before := range []whatsapptest.Subscription{{}, {OtherApp: true}, {Subscribed: true, OverrideURL: "https://ipe.test/hook", OtherApp: true}} {
		meta.SetSubscription(shop.WABAID, before)
		got, err := client.Subscribe(t.Context(), number)
		must(t, err)
		equal(t, got, whatsapp.Subscription{Subscribed: true, OverrideURL: before.OverrideURL})
		before.Subscribed = true
		equal(t, meta.Subscription(shop.WABAID), before)
	}
}

func TestDownload(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	id := meta.AddMedia("audio/ogg; codecs=opus", []byte("OggS"))
	data, mime, err := client.Download(t.Context(), number, id, 4)
	must(t, err)
	equal(t, string(data)+" "+mime, "OggS audio/ogg; codecs=opus")
	_, _, err = client.Download(t.Context(), number, id, 3)
	failure(t, err, whatsapp.Permanent, "limit of 3 bytes")
	_, _, err = client.Download(t.Context(), number, "2201/phone_numbers?", 4)
	failure(t, err, whatsapp.Permanent, "expired")
}

func TestDownloadDistrustsWhatItIsTold(t *testing.T) {
	t.Parallel()
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a host other than Meta's was called") }))
	defer stranger.Close()
	mux := http.NewServeMux()
	graph := httptest.NewServer(mux)
	defer graph.Close()
	urls := map[string]string{"foreign": stranger.URL, "hop": graph.URL + "/hop", "big": graph.URL + "/big", "gone": graph.URL + "/gone"}
	mux.HandleFunc("/{version}/{id}", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"url":%q,"file_size":1}`, urls[r.PathValue("id")])
	})
	mux.Handle("/hop", http.RedirectHandler(stranger.URL, http.StatusFound))
	mux.HandleFunc("/big", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, 11)) })
	client := whatsapp.NewClient(graph.Client(), graph.URL)
	for id, words := range map[string]string{"foreign": "Meta's hosts", "hop": "HTTP 302", "big": "limit of 10"} {
		_, _, err := client.Download(t.Context(), number, id, 10)
		failure(t, err, whatsapp.Permanent, words)
	}
	_, _, err := client.Download(t.Context(), number, "gone", 10)
	failure(t, err, whatsapp.Retry, "expired")
}

func TestTemplates(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	for _, template := range []whatsapptest.Template{
		{Name: "plain", Components: []byte(`[{"type":"HEADER","format":"TEXT","text":"{{1}}"},{"type":"BODY","text":"{{2}}, {{1}} e {{1}}"}]`)},
		{Name: "rich", ParameterFormat: "NAMED", Components: []byte(`[{"type":"HEADER","format":"DOCUMENT"},{"type":"BODY","text":"Oi {{nome}}"},
			{"type":"BUTTONS","buttons":[{"type":"QUICK_REPLY"},{"type":"URL","url":"https://ipe.test/{{1}}"},{"type":"COPY_CODE"}]}]`)},
		{Name: "paused", Status: "PAUSED"},
	} {
		template.Language = "pt_BR"
		meta.SetTemplate(shop.WABAID, template)
	}
	templates, err := client.Templates(t.Context(), number)
	must(t, err)
	equal(t, len(templates), 3)
	for _, c := range []struct {
		template               int
		fields, text, problems string
	}{
		{template: 0, fields: `"parameters":["a","b"],"header_parameters":["h"]`, text: "b, a e a"},
		{template: 1, text: "Oi Jo", fields: `"parameters":{"nome":"Jo"},"header_media":{"kind":"document","url":"https://ipe.test/a.pdf","filename":"a.pdf"},
			"button_parameters":[{"index":0,"type":"quick_reply","value":"p"},{"index":1,"type":"url","value":"7"},{"index":2,"type":"copy_code","value":"X"}]`},
		{template: 0, fields: `"parameters":["a"],"header_parameters":{"a":"b"},"button_parameters":[{"index":0,"type":"url","value":"7"}]`,
			problems: "parameters header_parameters button_parameters[0]"},
		{template: 1, fields: `"parameters":{"name":"Jo"},"button_parameters":[{"index":2,"type":"url","value":"7"}]`,
			problems: "parameters.nome parameters.name header_media button_parameters[0] button_parameters"},
		{template: 2, fields: `"parameters":["a"]`, problems: "name parameters"},
	} {
		template := templates[c.template]
		e := element(t, `{"type":"template","language":"pt_BR","name":"`+template.Name+`",`+c.fields+`}`)
		var paths []string
		for _, problem := range template.Check(e) {
			paths = append(paths, problem.Path)
		}
		equal(t, strings.Join(paths, " "), c.problems)
		equal(t, whatsapp.Fallback(e), nil)
		if c.problems == "" {
			equal(t, template.Text(e), c.text)
			_, err := client.Send(t.Context(), number, whatsapp.Outgoing{To: joana, Element: e})
			must(t, err)
		}
	}
	_, err = client.Send(t.Context(), number, whatsapp.Outgoing{To: joana, Element: element(t, `{"type":"template","name":"paused","language":"pt_BR"}`)})
	failure(t, err, whatsapp.RefreshTemplates, "paused")
}

func TestConversions(t *testing.T) {
	t.Parallel()
	client, meta := connect(t)
	dataset, err := client.Dataset(t.Context(), number)
	must(t, err)
	now := time.Now()
	must(t, client.SendConversion(t.Context(), number, dataset, whatsapp.Conversion{Name: "Pix_pago", At: now, ClickID: "c", Value: 3050}))
	must(t, client.SendConversion(t.Context(), number, dataset, whatsapp.Conversion{Name: "lead", At: now, ClickID: "c"}))
	for words, conversion := range map[string]whatsapp.Conversion{
		"no event like": {Name: "sorriso", At: now, ClickID: "c"},
		"no click id":   {Name: "add_to_cart", At: now},
		"seven days":    {Name: "purchase", At: now.AddDate(0, 0, -8), ClickID: "c"},
	} {
		failure(t, client.SendConversion(t.Context(), number, dataset, conversion), whatsapp.Permanent, words)
	}
	failure(t, client.SendConversion(t.Context(), number, "404", whatsapp.Conversion{Name: "lead", At: now, ClickID: "c"}), whatsapp.Permanent, "manage_events")
	equal(t, meta.Conversions(), []whatsapptest.Conversion{{Name: "Purchase", ClickID: "c", Currency: "BRL", Value: 30.5}, {Name: "LeadSubmitted", ClickID: "c"}})
}
