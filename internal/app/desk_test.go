package app_test

import (
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// attendant is a member at work in the inbox.
type attendant struct {
	*apptest.Browser
	id string
}

func hire(tenant *apptest.Tenant, name string) attendant {
	browser := tenant.NewMember("attendant", name+"@padaria.example")
	return attendant{browser, tenant.Get("/members").Get(fmt.Sprintf("items.#(name==%q).id", name)).Str}
}

func (a attendant) get(path string) gjson.Result { return a.ok(http.MethodGet, path, nil) }

func (a attendant) ok(method, path string, body any) gjson.Result {
	return a.Want(http.StatusOK, method, path, body)
}

func (a attendant) writes(to *apptest.Customer, text string) {
	a.Want(http.StatusAccepted, http.MethodPost, "/messages", object{"conversation_id": to.Conversation().Get("id").Str, "text": text})
}

func (a attendant) wantListed(t *testing.T, query, names string) {
	t.Helper()
	wantJSON(t, a.get("/conversations?"+query), "items.#.contact.name", names)
}

// arrive has a customer of each name write, and be answered.
func arrive(tenant *apptest.Tenant, names ...string) (customers []*apptest.Customer) {
	for _, name := range names {
		customer := tenant.NewCustomer()
		customer.Name = name
		customer.Asks("Oi")
		customers = append(customers, customer)
	}
	return customers
}

func TestCountsOwnUnreadConversations(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana, bia := hire(app.Tenant, "ana"), hire(app.Tenant, "bia")
	customer := arrive(app.Tenant, "A")[0]
	ana.ok("POST", customer.Path()+"/claim", nil)
	customer.Asks("Alguém aí?")
	wantJSON(t, ana.get("/inbox/counts"), "mine_unread", `1`)
	wantJSON(t, bia.get("/inbox/counts"), "mine_unread", `0`)
	ana.ok("POST", customer.Path()+"/read", nil)
	wantJSON(t, ana.get("/inbox/counts"), "mine_unread", `0`)
}

func TestQueuesFiltersAndCounts(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Charge.With(object{"permission": "ask"})))
	app.Patch("/tenant", object{"statuses": []object{{"name": "vip", "kind": "human"}}})
	ana, bia := hire(app.Tenant, "ana"), hire(app.Tenant, "bia")
	c := arrive(app.Tenant, "A", "B", "C", "D", "E", "F", "G")
	c[1].SetStatus("waiting")
	app.Model.Next(calls("charge", `{"item":"pão\u0000"}`))
	c[6].Asks("Cobre")
	c[0].SetStatus("waiting")
	ana.ok("POST", c[2].Path()+"/claim", nil)
	bia.ok("PATCH", c[3].Path(), object{"status": "vip", "add_tags": []string{"atacado"}})
	c[4].SetStatus("resolved")
	c[1].Asks("Alguém\naí?")
	c[1].Asks("Olá?")

	ana.wantListed(t, "queue=waiting", `["B","G","A"]`)
	ana.wantListed(t, "queue=mine", `["C"]`)
	ana.wantListed(t, "queue=human", `["D","C"]`)
	ana.wantListed(t, "queue=bot", `["G","F"]`)
	ana.wantListed(t, "queue=resolved", `["E"]`)
	ana.wantListed(t, "status=waiting", `["B","A"]`)
	for _, filter := range []string{"status=vip", "tag=atacado", "assignee_id=" + bia.id} {
		ana.wantListed(t, filter+"&channel_id="+app.ChannelID, `["D"]`)
	}
	ana.wantListed(t, "channel_id="+app.AgentID, `[]`)
	wantJSON(t, ana.get("/inbox/counts"), "@this", `{"mine":1,"waiting":3,"human":2,"bot":2,"snoozed":0,"resolved":1,"all":7,"mine_unread":0}`)
	wantJSON(t, bia.get("/inbox/counts?tag=atacado"), "[mine,waiting,all]", `[1,0,1]`)
	for queue, want := range map[string]string{"waiting": "BGA", "all": "BGFEDCA"} {
		got := ""
		for cursor, more := "", true; more; more = cursor != "" {
			page := ana.get("/conversations?limit=1&queue=" + queue + "&cursor=" + cursor)
			got, cursor = got+page.Get("items.0.contact.name").Str, page.Get("next_cursor").Str
		}
		wantEqual(t, "the pages of "+queue, got, want)
	}

	waiting := ana.get("/conversations?queue=waiting")
	wantJSON(t, waiting, "items.#.pending_approvals", `[0,1,0]`)
	wantJSON(t, waiting, "items.#.waiting_since|#", `3`)
	wantJSON(t, waiting, "items.0.[unread,last_message]", `[2,{"author":"customer","state":"received","kind":"text","text":"Olá?"}]`)
	wantJSON(t, ana.ok("POST", c[1].Path()+"/read", object{"seq": 3}), "unread", `1`)
	wantJSON(t, ana.ok("POST", c[1].Path()+"/read", nil), "unread", `0`)
	wantJSON(t, ana.get("/conversations?queue=mine"), "items.0.assignee.name", `"ana"`)
	ana.Want(http.StatusUnprocessableEntity, "GET", "/conversations?queue=theirs", nil)
}

func TestOneOfTwoClaimsWins(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	team := []attendant{hire(app.Tenant, "ana"), hire(app.Tenant, "bia")}
	app.Customer.Asks("Oi")
	path := app.Customer.Path()
	for range 10 {
		var (
			claims   sync.WaitGroup
			statuses [2]int
			replies  [2]gjson.Result
		)
		for i, member := range team {
			claims.Go(func() { statuses[i], replies[i] = member.Try("POST", path+"/claim", nil) })
		}
		claims.Wait()
		winner := 0
		if statuses[0] != http.StatusOK {
			winner = 1
		}
		wantEqual(t, "statuses", []int{statuses[winner], statuses[1-winner]}, []int{200, 409})
		wantIn(t, replies[1-winner].Get("detail").Str, []string{"ana", "bia"}[winner]+" already has")
		team[winner].ok("POST", path+"/claim", nil)
		wantJSON(t, team[winner].ok("DELETE", path+"/assignee", nil), "[status,reason,assignee]", `["waiting","unassigned"]`)
	}
	status, _ := app.Try("POST", path+"/claim", nil)
	wantEqual(t, "a key's claim", status, http.StatusConflict)
}

func TestConversationPassesThroughManyHands(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana, bia, stranger := hire(app.Tenant, "ana"), hire(app.Tenant, "bia"), hire(app.NewTenant(), "caio")
	updates := newReceiver(t, app, app.Tenant, http.StatusOK, "conversation.updated")
	app.Customer.Asks("Oi")
	path := app.Customer.Path()

	ana.writes(app.Customer, "Aqui é a Ana")
	bia.writes(app.Customer, "E a Bia")
	wantJSON(t, ana.get(path), "[status,assignee.name]", `["human","ana"]`)
	ana.Want(http.StatusUnprocessableEntity, "PUT", path+"/assignee", object{"user_id": stranger.id})
	stranger.Want(http.StatusNotFound, "POST", path+"/claim", nil)
	wantJSON(t, ana.ok("PUT", path+"/assignee", object{"user_id": bia.id, "note": "Segredo: quer desconto"}), "assignee.name", `"bia"`)
	updates.wait(2)
	ana.Want(http.StatusCreated, "POST", path+"/notes", object{"text": "Segredo: já comprou"})
	ana.Want(http.StatusUnprocessableEntity, "POST", path+"/notes", object{"text": " "})
	wantJSON(t, ana.get(path), "last_message.text", `"E a Bia"`)

	app.Delete("/members/" + bia.id)
	wantJSON(t, ana.get(path), "[status,reason,assignee]", `["waiting","unassigned"]`)
	ana.ok("PATCH", path, object{"status": "human"})
	wantJSON(t, ana.ok("PATCH", path, object{"status": "bot"}), "[assignee,waiting_since]", `[]`)
	ana.ok("POST", path+"/claim", nil)
	wantJSON(t, ana.ok("PATCH", path, object{"status": "resolved"}), "[assignee]", `[]`)
	app.Customer.Asks("Voltei")

	app.WhatsApp.WantSent("Re: Oi", "Aqui é a Ana", "E a Bia", "Re: Voltei")
	wantEqual(t, "notes that the model read", gjson.Get(app.Model.Want(2)[1].Body.Raw, `messages.#(content%"*Segredo*")`).Exists(), false)
	wantJSON(t, ana.get(path+"/messages"), "activities|@reverse|#.[kind,after_seq,by.name,assignee.name]", `[
		["claimed",2,"ana","ana"], ["assigned",4,"ana","bia"], ["unassigned",6], ["claimed",6,"ana","ana"],
		["handed_back",6,"ana"], ["claimed",6,"ana","ana"], ["resolved",6,"ana"], ["reopened",6]]`)
	ana.Want(http.StatusForbidden, "DELETE", path, nil)
}

func TestSnoozeEndsByItselfOrWhenTheCustomerWrites(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana := hire(app.Tenant, "ana")
	c := arrive(app.Tenant, "A", "B")
	in := func(d time.Duration) object { return object{"until": time.Now().Add(d)} }
	ana.Want(http.StatusConflict, "PUT", c[0].Path()+"/snooze", in(time.Hour))
	for i, customer := range c {
		ana.ok("POST", customer.Path()+"/claim", nil)
		ana.Want(http.StatusUnprocessableEntity, "PUT", customer.Path()+"/snooze", in(-time.Hour))
		ana.ok("PUT", customer.Path()+"/snooze", in(time.Duration(2-i)*time.Hour))
	}
	ana.wantListed(t, "queue=snoozed", `["B","A"]`)
	ana.wantListed(t, "queue=mine", `[]`)
	c[0].Asks("E então?")
	ana.wantListed(t, "queue=mine", `["A"]`)
	app.Exec(`UPDATE conversations SET snoozed_until = now() WHERE snoozed_until IS NOT NULL`)
	app.Until("the snooze has ended", func() bool { return ana.get("/inbox/counts").Get("mine").Int() == 2 })
	wantJSON(t, ana.get(c[1].Path()+"/messages"), "activities.#.kind", `["woke","snoozed","claimed"]`)
}

func TestTagsAddedAtOnceAreAllKept(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana := hire(app.Tenant, "ana")
	c := arrive(app.Tenant, "A", "B")
	path := c[0].Path()
	var adds sync.WaitGroup
	for _, tag := range []string{"Promoção", "100%", "atacado", "novo"} {
		adds.Go(func() { ana.Try("PATCH", path, object{"add_tags": []string{tag}}) })
	}
	adds.Wait()
	wantJSON(t, ana.ok("PATCH", path, object{"remove_tags": []string{"novo"}}), "tags.#", `3`)
	ana.ok("PATCH", c[1].Path(), object{"tags": []string{"atacado"}})
	first := ana.get("/inbox/tags?limit=1")
	wantJSON(t, first, "items", `[{"name":"atacado","conversations":2}]`)
	wantJSON(t, ana.get("/inbox/tags?cursor="+first.Get("next_cursor").Str), "items.#.name", `["100%","Promoção"]`)
	wantJSON(t, ana.get("/inbox/tags?q=PROMOCAO"), "items.#.name", `["Promoção"]`)
	wantJSON(t, ana.get("/inbox/tags?q=%25"), "items.#.name", `["100%"]`)
	ana.ok("PATCH", path, object{"tags": []string{}})
	ana.wantListed(t, "tag=atacado", `["B"]`)
}

func TestNoticesGoOutOncePerChangeInsideTheWindow(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana := hire(app.Tenant, "ana")
	notices := object{"notices": object{"waiting": "Aguarde", "human": "Chegou alguém", "resolved": "Até logo"}}
	ana.Want(http.StatusForbidden, "PATCH", "/inbox/settings", notices)
	app.Patch("/inbox/settings", notices)

	app.Model.Next(calls("lookup", `{}`), says("Vou chamar"))
	app.MCP.Tool("lookup").Next(returns(`{"atalia":{"status":"waiting"}}`))
	app.Customer.Asks("Quero uma pessoa")
	app.Customer.SetStatus("waiting")
	app.Customer.Asks("Alô")
	ana.writes(app.Customer, "Oi, é a Ana")
	ana.writes(app.Customer, "Tudo bem?")
	app.Drain()
	app.Customer.Asks("Tudo")
	app.Customer.SetStatus("waiting")
	app.Drain()
	app.Customer.SetStatus("bot") // a notice is no answer
	app.Drain()
	app.Customer.SetStatus("resolved")
	app.Drain()
	app.Elapse(25 * time.Hour)
	app.Customer.SetStatus("human")
	app.Drain()
	app.WhatsApp.WantSent("Vou chamar", "Aguarde", "Chegou alguém", "Oi, é a Ana", "Tudo bem?", "Aguarde", "Re: Tudo", "Até logo")
	wantJSON(t, ana.get(app.Customer.Path()+"/messages"), "activities|@reverse|0.[kind,by.author]", `["handed_over","agent"]`)
	wantJSON(t, app.Patch("/inbox/settings", object{"notices": object{}}), "@this", `{"notices":{},"contact_fields":[]}`)
}

func TestSwitchTurnsAServerOffInOneConversation(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	ana := hire(app.Tenant, "ana")
	c := arrive(app.Tenant, "A", "B")
	offered := func(customer *apptest.Customer) bool {
		customer.Asks("De novo")
		prompts := app.Model.Requests()
		return prompts[len(prompts)-1].Tools.Get(`#(name=="lookup")`).Exists()
	}
	path := c[0].Path() + "/switches/"
	wantJSON(t, ana.get(c[0].Path()), "switches.0.[name,label,on,pinned]", fmt.Sprintf(`[%q,"Shop",true,false]`, app.ServerID))
	ana.Want(http.StatusNotFound, "PUT", path+app.AgentID, object{"on": false})
	wantJSON(t, ana.ok("PUT", path+app.ServerID, object{"on": false}), "switches.0.[on,pinned]", `[false,true]`)
	wantEqual(t, "offered", []bool{offered(c[0]), offered(c[1])}, []bool{false, true})
	wantJSON(t, ana.ok("DELETE", path+app.ServerID, nil), "switches.0.[on,pinned]", `[true,false]`)
	wantEqual(t, "offered again", offered(c[0]), true)
}

func TestQuickReplies(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := hire(app.Tenant, "ana")
	path := "/quick-replies/" + ana.Want(http.StatusCreated, "POST", "/quick-replies", object{"shortcut": "/Pix", "text": "Nossa chave"}).Get("id").Str
	ana.Want(http.StatusCreated, "POST", "/quick-replies", object{"shortcut": "horario", "text": "Das 7 às 19"})
	ana.Want(http.StatusConflict, "PATCH", path, object{"shortcut": "HORARIO"})
	ana.Want(http.StatusUnprocessableEntity, "PATCH", path, object{"shortcut": "duas palavras"})
	wantJSON(t, ana.ok("PATCH", path, object{"text": "Outra chave"}), "[shortcut,text]", `["pix","Outra chave"]`)
	wantJSON(t, ana.get("/quick-replies"), "items.#.shortcut", `["horario","pix"]`)
	ana.Want(http.StatusNoContent, "DELETE", path, nil)
	ana.Want(http.StatusNotFound, "GET", path, nil)
}
