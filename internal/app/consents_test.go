package app_test

import (
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

// supervised is a tenant whose customer has been answered "Hi", with an assistant and an attendant.
type supervised struct {
	*apptest.App
	helper assistant
	staff  *apptest.Browser
	chat   string
}

func newSupervised(t *testing.T, options ...apptest.Option) supervised {
	t.Helper()
	app := apptest.New(t, options...)
	app.Model.Next(apptest.Says("Hi"))
	app.Customer.Asks("Hello")
	return supervised{app, newAssistant(t, app, object{}), app.NewMember("attendant", "ana@aurora.example"), app.Customer.Conversation().Get("id").Str}
}

func (s supervised) saying(text string) object {
	return justified(object{"conversation_id": s.chat, "text": text})
}

func (s supervised) decide(status int, asked gjson.Result, decision string) gjson.Result {
	return s.staff.Want(status, http.MethodPost, decidePath(asked), object{"decision": decision, "detail": "Not today"})
}

func (s supervised) outcome(asked gjson.Result) gjson.Result {
	return s.helper.call("get_consent", object{"consent_id": asked.Get("consent_id").Str})
}

func decidePath(asked gjson.Result) string {
	return "/consents/" + asked.Get("consent_id").Str + "/decide"
}

func TestSendWaitsForConsentAndGoesOnce(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	request := app.saying("Your cake is ready")
	request["elements"] = []object{{"type": "buttons", "text": "Deliver it?", "buttons": []object{{"id": "yes", "title": "Yes"}}}}
	asked := app.helper.call("send_message", request)
	wantAt(t, asked, "state", "pending")
	wantAt(t, app.helper.call("send_message", request), "consent_id", asked.Get("consent_id").Str)
	wantAt(t, app.helper.ask("send_message", object{"conversation_id": app.chat, "text": request["text"], "elements": request["elements"]}), "consent_id", asked.Get("consent_id").Str)
	app.helper.refused("send_message", object{"conversation_id": app.chat, "text": "Other", "reason": "x", "request_id": request["request_id"]}, "different request")
	wantAt(t, app.Get("/consents"), "items.#", "1", "items.0.key_name", "Helper", "items.0.reason", "The owner asked.", "items.0.preview.elements.1.buttons.0.title", "Yes")
	app.Drain()
	app.WhatsApp.Want(1)

	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() { app.decide(http.StatusOK, asked, "allow") })
	}
	clicks.Wait()
	app.decide(http.StatusConflict, asked, "deny")
	app.Drain()
	wantAt(t, app.helper.call("send_message", request), "state", "done", "messages.#", "2", "messages.0.sender", "Helper", "messages.0.state", "delivered")
	app.Drain()
	app.WhatsApp.Want(3)
	wantAt(t, app.Get("/audit-log?actor_id="+app.helper.key.Get("id").Str), "items.#.operation", `["send-message","ask-consent"]`)
}

func TestRequestsThatNeverRun(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	denied := app.helper.call("send_message", app.saying("Denied"))
	app.decide(http.StatusOK, denied, "deny")
	wantAt(t, app.outcome(denied), "state", "denied", "detail", "Not today")

	withdrawn := app.helper.call("send_message", app.saying("Withdrawn"))
	other, own := newAssistant(t, app.App, object{}), object{"consent_id": withdrawn.Get("consent_id").Str}
	other.refused("get_consent", own, "no such consent")
	other.refused("withdraw_consent", own, "no such consent")
	wantAt(t, app.helper.call("withdraw_consent", own), "state", "withdrawn")

	expired := app.helper.call("send_message", app.saying("Expired"))
	app.Exec(`UPDATE consents SET expires_at = now() WHERE state = 'pending'`)
	wantAt(t, app.outcome(expired), "state", "expired")

	void := other.call("send_message", app.saying("Void"))
	app.Delete("/api-keys/" + other.key.Get("id").Str)
	for _, asked := range []gjson.Result{denied, withdrawn, expired, void} {
		app.decide(http.StatusConflict, asked, "allow")
	}
	wantAt(t, app.Get("/consents"), "items.#", "0")
	wantAt(t, app.Get("/consents?all=true"), "items.#.state", `["void","expired","withdrawn","denied"]`)

	app.helper.refused("send_message", object{"conversation_id": app.chat, "text": "Why?", "request_id": "no-reason"}, "reason")
	app.helper.refused("send_message", justified(object{"conversation_id": app.chat, "elements": []object{{"type": "buttons"}}}), "elements[0]")
	late := app.helper.call("send_message", app.saying("Late"))
	app.Exec(`UPDATE conversations SET window_until = now() - interval '1 hour'`)
	wantAt(t, app.decide(http.StatusOK, late, "allow"), "state", "failed")
	app.helper.refused("send_message", app.saying("Later"), "only a template")
	app.Drain()
	app.WhatsApp.WantSent("Hi")
}

func TestPendingRequestsAreBounded(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	for i := range 50 {
		app.helper.call("send_message", app.saying(strconv.Itoa(i)))
	}
	app.helper.refused("send_message", app.saying("One more"), "already waiting")
}

func TestAutonomousKeySendsAtOnceAndCanCancel(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	helper := connectAssistant(t, app.App, app.NewMember("admin", "admin@aurora.example").
		Want(http.StatusCreated, http.MethodPost, "/api-keys", object{"name": "Free", "assistant": true, "autonomous": true}))
	app.Worker.Stop()
	request := app.saying("Once")
	var retries sync.WaitGroup
	for range 4 {
		retries.Go(func() { helper.try("send_message", request) })
	}
	retries.Wait()
	queued := helper.call("send_message", app.saying("Never mind"))
	wantAt(t, queued, "state", "done", "messages.0.state", "queued")
	wantAt(t, helper.call("cancel_message", object{"message_id": queued.Get("messages.0.id").Str}), "state", "cancelled")
	app.StartWorker()
	app.Drain()
	app.WhatsApp.WantSent("Hi", "Once")
}

func TestMovesAskOnlyIfTheCustomerWouldHear(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	member := app.helper.call("list_members", nil).Get("items.0")
	assignment := object{"conversation_id": app.chat, "user_id": member.Get("id").Str}
	wantAt(t, app.helper.ask("assign_conversation", assignment), "state", "done")
	app.helper.refused("assign_conversation", justified(object{"conversation_id": app.chat, "user_id": app.chat}), "no such member")

	back := app.helper.ask("set_status", object{"conversation_id": app.chat, "status": "bot"})
	app.Customer.WantStatus("human", "")
	app.decide(http.StatusOK, back, "allow")
	app.Customer.WantStatus("bot", "")

	app.Patch("/inbox/settings", object{"notices": object{"human": "Ana is coming"}})
	asked := app.helper.ask("assign_conversation", assignment)
	wantAt(t, app.Get("/consents"), "items.0.preview.elements.0.text", "Ana is coming", "items.0.preview.assignee", member.Get("name").Str)
	app.decide(http.StatusOK, asked, "allow")
	wantAt(t, app.helper.ask("set_status", object{"conversation_id": app.chat, "status": "resolved"}), "state", "done")
	app.Drain()
	app.WhatsApp.WantSent("Hi", "Ana is coming")
}

func TestMoveThatAskedNobodySendsNoNotice(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	app.Patch("/inbox/settings", object{"notices": object{"resolved": "Goodbye"}})
	app.Exec(`UPDATE conversations SET window_until = now() - interval '1 hour'`)
	// The window opens between the request's check and its run, as when the customer writes just then.
	app.Exec(`CREATE FUNCTION reopen() RETURNS trigger LANGUAGE plpgsql AS
		'BEGIN UPDATE conversations SET window_until = now() + interval ''1 hour''; RETURN NEW; END'`)
	app.Exec(`CREATE TRIGGER reopen AFTER INSERT ON consents FOR EACH ROW EXECUTE FUNCTION reopen()`)
	wantAt(t, app.helper.ask("set_status", object{"conversation_id": app.chat, "status": "resolved"}), "state", "done")
	app.Drain()
	app.WhatsApp.WantSent("Hi")
}

func TestAssistantAnswersQuestionsButApprovesNoCall(t *testing.T) {
	t.Parallel()
	app := newSupervised(t, apptest.Agent(object{"ask_colleague": true, "permission_mode": "ask_writes"}))
	app.Model.Next(apptest.Calls("ask_colleague", `{"question":"A discount?"}`), apptest.Says("One moment"))
	app.Customer.Asks("Any discount?")
	question := app.helper.call("list_questions", nil).Get("items.0")
	wantAt(t, question, "text.untrusted", "A discount?")
	asked := app.helper.ask("answer_question", object{"question_id": question.Get("id").Str, "answer": "Five percent"})
	wantAt(t, app.Customer.Approvals(), "0.state", "pending")

	app.Model.Always(apptest.Calls("charge", `{"approval_reason":"To pay"}`))
	app.decide(http.StatusOK, asked, "allow")
	app.Drain()
	wantAt(t, app.Get("/approvals/"+question.Get("id").Str), "answer", "Five percent", "decided_by", "Helper")
	call := app.helper.call("list_questions", nil).Get("items.0")
	app.helper.refused("answer_question", justified(object{"question_id": call.Get("id").Str, "answer": "allow"}), "only a person")
	app.MCP.Tool("charge").Want(0)
}

func TestErasureNeedsAnAdminsConsent(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	admin, contact := app.NewMember("admin", "admin@aurora.example"), app.Customer.Conversation().Get("contact.id").Str
	app.helper.call("send_message", app.saying("Erased with it"))
	for _, asked := range []gjson.Result{
		app.helper.ask("erase_conversation", object{"conversation_id": app.chat}),
		app.helper.ask("erase_contact", object{"contact_id": contact}),
	} {
		app.decide(http.StatusForbidden, asked, "allow")
		admin.Want(http.StatusOK, http.MethodPost, decidePath(asked), object{"decision": "allow"})
		wantAt(t, app.outcome(asked), "state", "done")
	}
	wantAt(t, app.Get("/consents?all=true"), "items.#.tool", `["erase_contact","erase_conversation"]`, "items.0.contact.name", "")
	wantAt(t, app.Get("/contacts"), "items.#", "0")
}

func TestConsentsOutliveACrash(t *testing.T) {
	t.Parallel()
	app := newSupervised(t)
	sent := app.helper.call("send_message", app.saying("Queued before the crash"))
	app.decide(http.StatusOK, sent, "allow")
	unsent := app.helper.call("send_message", app.saying("Allowed before the crash"))
	move := app.helper.ask("set_status", object{"conversation_id": app.chat, "status": "bot"})
	app.Exec(`UPDATE consents SET state = 'running', message_ids = '{}', decided_at = now() - interval '1 minute'`)
	app.helper.call("send_message", app.saying("Lapses"))
	app.Exec(`UPDATE consents SET expires_at = now()`)
	app.Until("the worker has seen to them", func() bool { return app.Count("consents WHERE state IN ('pending', 'running')") == 0 })
	app.Drain()
	app.WhatsApp.WantSent("Hi", "Queued before the crash", "Allowed before the crash")
	wantAt(t, app.outcome(sent), "state", "done", "messages.#", "1")
	wantAt(t, app.outcome(unsent), "state", "done")
	wantAt(t, app.outcome(move), "state", "unknown")
}
