package knowledge_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

type object = apptest.JSON

func TestMain(m *testing.M) { apptest.Main(m) }

func file(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// upload gives the new source's path.
func upload(app *apptest.App, name, content string) string {
	return "/knowledge/sources/" + app.Post("/knowledge/files?filename="+name, []byte(content)).Get("id").Str
}

func addPage(app *apptest.App, url string) string {
	return "/knowledge/sources/" + app.Post("/knowledge/sources", object{"url": url}).Get("id").Str
}

func await(app *apptest.App, source, state string) (found gjson.Result) {
	app.Until("the source is "+state, func() bool {
		found = app.Get(source)
		return found.Get("state").Str == state
	})
	return found
}

func search(c apptest.Client, query string) gjson.Result {
	return c.Post("/knowledge/search", object{"query": query})
}

func has(t *testing.T, found gjson.Result, path, want string) {
	t.Helper()
	if got := found.Get(path).String(); got != want {
		t.Errorf("%s is %q, want %q in %.900s", path, got, want, found.Raw)
	}
}

func refused(t *testing.T, c apptest.Client, method, path string, body any, status int, cause string) {
	t.Helper()
	if got, reply := c.Try(method, path, body); got != status || !strings.Contains(reply.Raw, cause) {
		t.Errorf("%s %s: got %d %s, want %d %q", method, path, got, reply.Raw, status, cause)
	}
}

func site(t testing.TB, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestAnAgentAnswersFromAPDFAndIsToldItsSource(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	source := upload(app, "manual.pdf", file(t, "../document/testdata/manual.pdf"))
	has(t, await(app, source, "ready"), "[format,passages,blank_pages,progress]", `["pdf",3,1,1]`)
	app.Patch(source, object{"name": "Manual"})
	app.Patch("/agents/"+app.AgentID, object{"toolkit": []string{"knowledge"}})

	app.Model.Next(apptest.Calls("search_knowledge", `{"query":"vcs entregam no sabado de manha?"}`), apptest.Says("Sim (Manual, p. 2)."))
	app.Customer.Asks("vcs entregam no sabado de manha?")
	has(t, gjson.Parse(app.Model.Want(2)[1].Last(models.ToolResult)), "data.0.[source,heading,page]", `["Manual","Manual da Padaria Aurora › Entregas",2]`)
	app.WhatsApp.WantSent("Sim (Manual, p. 2).")

	has(t, search(app.NewTenant().Client, "entregas"), "items", "[]")
	has(t, app.Get(source+"/passages?limit=1&cursor="+app.Get(source+"/passages?limit=2").Get("next_cursor").Str), "[items.0.n,next_cursor]", "[2,null]")
	if app.Count("knowledge_sources WHERE content IS NOT NULL") != 0 {
		t.Error("the file was kept")
	}
}

func TestReplacingAndDeleting(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	source := upload(app, "taxa.txt", "A taxa \xe9 de oito reais.")
	await(app, source, "ready")

	app.Try(http.MethodPut, source+"/file?filename=foto.png", []byte("\x89PNG\r\n\x1a\n"))
	has(t, await(app, source, "failed"), "[cause,passages]", `["unsupported",1]`)
	has(t, search(app.Client, "TAXAS"), "items.0.[source,text]", `["taxa.txt","A taxa é de oito reais."]`)

	app.Try(http.MethodPut, source+"/file?filename=taxa-nova.txt", []byte("A taxa é de nove reais."))
	await(app, source, "ready")
	has(t, search(app.Client, "taxa oito"), "items.#.[source,text]", `[["taxa-nova.txt","A taxa é de nove reais."]]`)

	app.Delete(source)
	has(t, search(app.Client, "taxa"), "items", "[]")
	if left := app.Count("knowledge_passages") + app.Count("knowledge_terms"); left != 0 {
		t.Errorf("%d rows are left", left)
	}
}

func TestWebPages(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	var visits atomic.Int32
	url := site(t, func(w http.ResponseWriter, r *http.Request) {
		if visit := visits.Add(1); visit < 3 {
			fmt.Fprintf(w, "<html><title>Dúvidas</title><h2>Horário</h2><p>Abrimos às %d.", visit)
		} else {
			http.NotFound(w, r)
		}
	})
	source := addPage(app, url)
	await(app, source, "ready")
	refused(t, app.Client, http.MethodPost, "/knowledge/sources", object{"url": url}, 409, "already")
	refused(t, app.Client, http.MethodPut, source+"/file", []byte("a"), 409, "refresh")

	app.Post(source+"/refresh", nil)
	await(app, source, "ready")
	has(t, search(app.Client, "horario"), "items.#.[source,url,heading,text]", `[["Dúvidas","`+url+`","Horário","Abrimos às 2."]]`)

	app.Post(source+"/refresh", nil)
	has(t, await(app, source, "failed"), "[cause,error]", `["unreachable","the site answered 404 Not Found"]`)
}

func TestLimitsAndBadInput(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	refused(t, app.Client, http.MethodPost, "/knowledge/files", []byte{}, 422, "empty")
	refused(t, app.Client, http.MethodPost, "/knowledge/files", make([]byte, 25<<20+1), 422, "25 MB")
	refused(t, app.Client, http.MethodPost, "/knowledge/sources", object{"url": "padaria"}, 422, "body.url")
	refused(t, app.Client, http.MethodPost, "/knowledge/search", object{"query": " "}, 422, "blank")
	has(t, search(app.Client, `o que é & | ! ' \ ?`), "items", "[]")

	app.Exec(`INSERT INTO knowledge_sources (id, tenant_id, unread, due_at, passages) SELECT gen_random_uuid(), $1, false, NULL, 101 FROM generate_series(1, 999)`, app.ID)
	has(t, await(app, upload(app, "a.txt", "Mais um."), "failed"), "cause", "full")
	refused(t, app.Client, http.MethodPost, "/knowledge/files", []byte("a"), 409, "1000 sources")
}

func TestAKilledWorkersSourceIsReadByAnother(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	var visits atomic.Int32
	source := addPage(app, site(t, func(w http.ResponseWriter, r *http.Request) {
		if visits.Add(1) == 1 {
			<-r.Context().Done()
		}
		fmt.Fprint(w, "Abrimos cedo.")
	}))
	worker := app.StartProcess()
	app.Until("the page is asked for", func() bool { return visits.Load() == 1 })
	has(t, app.Get(source), "state", "reading")
	worker.Kill()

	fatal := upload(app, "fatal.txt", "It has brought four workers down.")
	app.Exec(`UPDATE knowledge_sources SET attempts = 4 WHERE filename = 'fatal.txt'`)
	app.StartWorker()
	has(t, await(app, source, "ready"), "passages", "1")
	has(t, await(app, fatal, "failed"), "cause", "damaged")
}

func TestDeletingStopsAReading(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	var started, abandoned atomic.Bool
	source := addPage(app, site(t, func(_ http.ResponseWriter, r *http.Request) {
		started.Store(true)
		<-r.Context().Done()
		abandoned.Store(true)
	}))
	app.Until("the page is asked for", started.Load)
	app.Delete(source)
	await(app, upload(app, "next.txt", "The next one."), "ready")
	app.Until("the page is given up", abandoned.Load)
	has(t, app.Get("/knowledge/sources"), "items.#.name", `["next.txt"]`)
}

// The floors are just under what is measured, which `go test -run Recall -v` prints.
func TestRecallOnModelLabelledQuestions(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, name := range []string{"loja.md", "inn.md"} {
		await(app, upload(app, name, file(t, "testdata/"+name)), "ready")
	}
	asked, first, found := map[string]int{}, map[string]int{}, map[string]int{}
	for line := range strings.Lines(file(t, "testdata/questions.tsv")) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 3 {
			continue
		}
		kind, rank := fields[0], 0
		for i, heading := range search(app.Client, fields[1]).Get("items.#.heading").Array() {
			if strings.HasSuffix(heading.Str, "› "+fields[2]) {
				rank = i + 1
			}
		}
		if asked[kind]++; rank > 0 {
			found[kind]++
		}
		if rank == 1 {
			first[kind]++
		} else {
			t.Logf("rank %d: %s", rank, fields[1])
		}
	}
	t.Logf("asked %v, first %v, in the first five %v", asked, first, found)
	if first["words"] < 48 || found["words"] < 49 {
		t.Error("recall is under its floor")
	}
}
