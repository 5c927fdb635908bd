package app_test

import (
	"maps"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

func TestEveryKindReachesTheAgentAndTheAPIWithItsMeaning(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for _, sample := range []struct {
		kind       string
		body       any
		beside     object
		told       []string
		path, want string
	}{
		{"interactive", object{"type": "button_reply", "button_reply": object{"id": "pay-now", "title": "Pay"}}, nil,
			[]string{`id "pay-now"`, `"Pay"`}, "choice", `{"id":"pay-now","title":"Pay"}`},
		{"interactive", object{"type": "list_reply", "list_reply": object{"id": "slot-9", "title": "9h", "description": "With Ana"}}, nil,
			[]string{`id "slot-9"`, "With Ana"}, "choice.id", `"slot-9"`},
		{"button", object{"payload": "confirm-7", "text": "Confirm"}, nil, []string{`id "confirm-7"`}, "choice.id", `"confirm-7"`},
		{"interactive", object{"type": "nfm_reply", "nfm_reply": object{"response_json": `{"flavour":"corn","slices":8}`}}, nil,
			[]string{"form", `"flavour" "corn"`}, "form", `{"flavour":"corn","slices":"8"}`},
		{"location", object{"latitude": -19.92, "longitude": -43.94, "name": "Home"}, nil,
			[]string{"-19.92, -43.94", "Home"}, "location", `{"latitude":-19.92,"longitude":-43.94,"name":"Home"}`},
		{"order", object{"product_items": []object{{"product_retailer_id": "cake", "quantity": 2, "item_price": 19.9, "currency": "BRL"}}}, nil,
			[]string{`2 x product "cake"`, "39.80 BRL"}, "order.items.0.price_cents", "1990"},
		{"contacts", []object{{"name": object{"formatted_name": "Rui"}, "phones": []object{{"phone": "+55 31 97777-0000"}}}}, nil,
			[]string{"contact card", "Rui", "97777-0000"}, "contacts.0.name", `"Rui"`},
		{"text", object{"body": "how much?"}, object{"referral": object{"source_type": "ad", "source_id": "77", "headline": "Warm bread", "ctwa_clid": "click-1"}},
			[]string{"Warm bread", "how much?"}, "referral.ctwa_clid", `"click-1"`},
		{"text", object{"body": "this"}, object{"context": object{"id": "wamid.unknown"}}, []string{"this"}, "quoted_id", `"wamid.unknown"`},
		{"text", object{"body": "look"}, object{"context": object{"forwarded": true}}, []string{"[Forwarded]"}, "forwarded", "true"},
	} {
		customer := app.NewCustomer()
		message := customer.Message(sample.kind, sample.body)
		maps.Copy(message, sample.beside)
		customer.Sends(message)
		app.Drain()
		requests := app.Model.Requests()
		wantIn(t, requests[len(requests)-1].Last(models.User), sample.told...)
		wantJSON(t, customer.Messages(), "0.content."+sample.path, sample.want)
		wantJSON(t, customer.Messages(), "1.author", `"agent"`)
	}
}

func TestDeletingAMessageErasesItsQuotesToo(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	customer := app.Customer
	secret, quoting := customer.Text("my card is 4111"), customer.Text("use this")
	quoting["context"] = object{"id": secret["id"]}
	app.Model.Always(says("Noted."))
	customer.Sends(secret, quoting)
	app.Drain()
	customer.Sends(customer.Message("revoke", object{"original_message_id": secret["id"]}))
	customer.Asks("forget it")
	wantNotIn(t, app.Model.Want(2)[1].Body.Raw+customer.Messages().Raw, "4111")
}

func TestReplyCanBeQuotedAndReactedToButNotEditedOrDeleted(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	customer := app.Customer
	customer.Asks("hello")
	reply := app.WhatsApp.Want(1)[0].Wamid
	quoting := customer.Text("why?")
	quoting["context"] = object{"id": reply}
	customer.Sends(customer.Message("reaction", object{"message_id": reply, "emoji": "❤"}))
	customer.Sends(customer.Message("reaction", object{"message_id": reply}), customer.Message("revoke", object{"original_message_id": reply}),
		customer.Message("edit", object{"original_message_id": reply, "message": object{"text": object{"body": "It is free."}}}), quoting)
	app.Drain()
	wantEqual(t, "asked", app.Model.Want(2)[1].Last(models.User), "[In reply to: Re: hello]\nwhy?")
	wantJSON(t, customer.Messages(), "1.[element.text,reaction,edited]", `["Re: hello"]`)
}

func TestCustomerWithNoPhoneIsAnsweredByID(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	app.Customer.Phone, app.Customer.UserID = "", "BR.501"
	app.Customer.Asks("hello")
	wantJSON(t, app.WhatsApp.Want(1)[0].Body, "{to,recipient}", `{"recipient":"BR.501"}`)
}

func TestNinthDigitIsOneCustomerAnsweredAsGiven(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	for i, phone := range []string{"5531988887777", "553188887777"} {
		app.Customer.Phone = phone
		app.Customer.Asks("hello")
		wantIn(t, app.WhatsApp.Want(i + 1)[i].To, phone)
	}
	wantEqual(t, "contacts", app.Count("contacts"), 1)
}

func TestNumberChangeKeepsTheHistoryAndFreesTheOldPhone(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	customer, stranger := app.Customer, app.NewCustomer()
	customer.UserID = "BR.601"
	stranger.Phone, stranger.UserID = customer.Phone, "BR.699"
	customer.Asks("before")
	customer.Sends(customer.Message("system", object{"type": "user_changed_user_id", "wa_id": "5511977770000", "user_id": "BR.602", "previous_user_id": "BR.601"}))
	customer.Phone, customer.UserID = "5511977770000", "BR.602"
	customer.Asks("after")
	stranger.Asks("who is this?")

	wantIn(t, app.WhatsApp.WantSent("Re: before", "Re: after", "Re: who is this?")[1].To, customer.Phone)
	requests := app.Model.Want(3)
	wantEqual(t, "the customer", requests[1].Texts(models.User), []string{"before", "after"})
	wantEqual(t, "the stranger", requests[2].Texts(models.User), []string{"who is this?"})
	wantJSON(t, customer.Messages(), "#", "4")
}

func TestOwnersPhotoIsKeptAndPausesTheAgent(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	echo := fileMessage(app, "image", "image/jpeg", "the cake")
	echo["to"] = app.Customer.Phone
	change := app.Change(object{"message_echoes": []object{echo}})
	change["field"] = "smb_message_echoes"
	app.Deliver(app.Webhook(change))
	app.Customer.Asks("lovely")
	waitFiles(app, 1)
	app.Model.Want(0)
	app.Customer.WantStatus("human", "")
	wantJSON(t, app.Customer.Messages(), "#.author", `["owner","customer"]`)
	wantEqual(t, "photo", transferFile(t, mediaURL(app, 0), app.Key, "").body, "the cake")
}

func TestHistoryAndStandbyAreNeverAnswered(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	history, standby := app.Customer.Change(app.Customer.Text("last year")), app.Customer.Change(app.Customer.Text("for another app"))
	history["field"], standby["field"] = "history", "standby"
	app.Deliver(app.Webhook(history, standby))
	app.Drain()
	app.Model.Want(0)
	app.Customer.Asks("today")
	app.WhatsApp.WantSent("Re: today")
}

func TestUnreadableContentIsAnsweredOnceInAWhile(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	poll := func() {
		app.Customer.Sends(app.Customer.Message("unsupported", object{"type": "poll_creation"}))
		app.Drain()
	}
	poll()
	poll()
	wantIn(t, app.Model.Want(1)[0].Last(models.User), "cannot be read", "poll_creation")
	app.Elapse(11 * time.Minute)
	poll()
	app.WhatsApp.Want(2)
}

func TestOneCustomerHasAConversationWithEachNumberOfAnApp(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	sibling := app.NewTenant(apptest.Channel(object{"app_secret": app.AppSecret}))
	sibling.Customer.Phone = app.Customer.Phone
	app.Deliver(app.Webhook(app.Customer.Change(app.Customer.Text("bread")), sibling.Customer.Change(sibling.Customer.Text("shoes"))))
	app.Drain()
	wantJSON(t, app.Customer.Messages(), "[#,1.element.text]", `[2,"Re: bread"]`)
	wantJSON(t, sibling.Customer.Messages(), "[#,1.element.text]", `[2,"Re: shoes"]`)
}

func TestEditAndDeletionThatComeFirstWaitForTheirMessage(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	customer := app.Customer
	edit := func(m object, text string) object {
		return customer.Message("edit", object{"original_message_id": m["id"], "message": object{"type": "text", "text": object{"body": text}}})
	}
	typo, regret, beside := customer.Text("order 1024"), customer.Text("my password"), customer.Text("tody")
	customer.Sends(edit(typo, "order 1042"), customer.Message("revoke", object{"original_message_id": regret["id"]}))
	customer.Sends(edit(regret, "my other password"))
	for range 2 {
		customer.Sends(typo, regret, edit(beside, "today"), beside)
		app.Drain()
	}
	wantEqual(t, "what the model read", app.Model.Want(1)[0].Texts(models.User), []string{"order 1042", "today"})
	wantNotIn(t, customer.Messages().Raw, "password")
	wantEqual(t, "amendments still kept", app.Count("receipts WHERE early IS NOT NULL"), 0)
}

func TestRecycledPhoneIsANewContactAndLeavesTheOldOne(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	former, holder := app.Customer, app.NewCustomer()
	former.UserID = "BR.701"
	holder.Phone, holder.UserID = former.Phone, "BR.702"
	former.Asks("my address")
	old := former.Conversation().Get("id").Str
	holder.Asks("hello")
	wantEqual(t, "the new holder's history", app.Model.Want(2)[1].Texts(models.User), []string{"hello"})

	app.Post("/messages", object{"conversation_id": old, "text": "your order"})
	app.Drain()
	wantEqual(t, "recipient", app.WhatsApp.Want(3)[2].To, former.UserID)
	wantEqual(t, "by phone", app.Post("/messages", textTo(holder, "hi")).Get("conversation_id").Str, holder.Conversation().Get("id").Str)
	wantJSON(t, app.Get("/conversations/"+old), "contact.phone", `""`)
}
