package app_test

import (
	"net/http"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

var (
	allow, deny = object{"decision": "allow"}, object{"decision": "deny"}
	chargeCake  = calls("charge", `{"item":"cake","approval_reason":"Charge the cake?"}`)
)

// The places of a confirmation's buttons.
const confirmButton, cancelButton = 0, 1

// decisionPath is where the conversation's newest approval is decided.
func decisionPath(app *apptest.App) string {
	return "/approvals/" + app.Customer.Approvals().Get("@reverse|0.id").Str + "/decide"
}

// awaitingStaff gives a conversation in which a charge waits for an attendant.
func awaitingStaff(t *testing.T) (app *apptest.App, decide string) {
	t.Helper()
	app = apptest.New(t, apptest.Agent(object{"permission_mode": "ask_writes"}))
	app.Model.Next(chargeCake, says("Checking."))
	app.Model.Always(says("Done."))
	app.Customer.Asks("a cake")
	return app, decisionPath(app)
}

// awaitingCustomer gives one in which it waits for the customer.
func awaitingCustomer(t *testing.T) (app *apptest.App, buttons apptest.Send) {
	t.Helper()
	app = apptest.New(t, apptest.Agent(object{"permission_mode": "ask_writes", "approver": "customer"}))
	app.Model.Next(chargeCake)
	app.Model.Always(says("Done."))
	app.Customer.Asks("a cake")
	return app, app.WhatsApp.WantSent("<button>")[0]
}

func TestApprovedCallRunsOnceWithItsArgumentsAfterARestart(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	wantJSON(t, app.Get("/approvals"), "items.#.[kind,state,text,tool,arguments]", `[["call","pending","Charge the cake?","charge",{"item":"cake"}]]`)
	wantJSON(t, lastPrompt(app.Model).Tools, `#(name=="charge").parameters.required`, `["item","approval_reason"]`)
	app.MCP.Tool("charge").Want(0)
	app.Worker.Stop()
	app.MCP.Tool("charge").Next(sending("Your receipt", ""))
	app.Model.Next(chargeCake) // as a model that has just read of the approval may
	wantEqual(t, "statuses", statusesOfRace(app, decide, allow, allow, allow), []int{200, 200, 200})
	app.StartWorker()
	app.Drain()
	app.Post(decide, allow)
	app.Drain()

	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Arguments, "@this", `{"item":"cake"}`)
	app.WhatsApp.WantSent("Checking.", "Your receipt", "Done.")
	approval := app.Customer.Approvals()
	wantJSON(t, approval, "#.state", `["used"]`)
	wantJSON(t, app.Customer.Trace(), "steps.0.[approval_id,calls.0.status]", "["+approval.Get("0.id").Raw+`,"ok"]`)

	app.Model.Next(chargeCake)
	app.Customer.Asks("another")
	wantJSON(t, app.Customer.Approvals(), "#.state", `["used","pending"]`)
	app.MCP.Tool("charge").Want(1)
}

func TestOneOfTwoOpposedDecisionsWins(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	statuses := statusesOfRace(app, decide, allow, deny)
	app.Drain()
	wantEqual(t, "one is refused", statuses[0]+statuses[1], http.StatusOK+http.StatusConflict)
	wantEqual(t, "charged", len(app.MCP.Tool("charge").Requests()) == 1, statuses[0] == http.StatusOK)
	app.WhatsApp.WantSent("Checking.", "Done.")
}

func TestDenialIsExplainedAndTheSameCallWaitsOnce(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.Model.Next(chargeCake)
	thinking := app.Model.Hold()
	app.Customer.Says("well?")
	thinking.WaitStarted()
	wantJSON(t, app.Customer.Approvals(), "#", "1")
	app.Model.Next(chargeCake) // after the denial it is a new request
	app.Post(decide, object{"decision": "deny", "answer": "Out of stock."})
	app.Drain()
	wantIn(t, lastPrompt(app.Model).Last(models.User), "denied", "Out of stock.")
	wantJSON(t, app.Customer.Approvals(), "#.state", `["denied","pending"]`)
	app.MCP.Tool("charge").Want(0)
}

func TestAlwaysAllowChangesOnlyItsBinding(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.Post(decide, object{"decision": "always_allow"})
	app.Drain()
	app.Model.Next(calls("charge", `{"item":"pie"}`).And("book", `{"approval_reason":"Book?"}`))
	app.Customer.Asks("a pie")
	app.MCP.Tool("charge").Want(2)
	wantJSON(t, app.Customer.Approvals(), "#.[tool,state]", `[["charge","used"],["book","pending"]]`)
}

func TestExpiredApprovalGoesToAPersonAndNeverRuns(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.ExpireApprovals()
	app.Customer.WantStatus("waiting", "unanswered_request")
	wantRefused(t, app.Client, "POST", decide, object{"decision": "allow", "hand_back": true}, 409, "expired")
	app.Customer.SetStatus("bot")
	app.Customer.Asks("well?")
	wantIn(t, lastPrompt(app.Model).String(), "was not made")
	app.MCP.Tool("charge").Want(0)
}

func TestApprovalAtTheLastMomentHasTimeToRun(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.Worker.Stop()
	app.Exec(`UPDATE approvals SET expires_at = now() + interval '1 minute'`)
	app.Post(decide, allow)
	app.Exec(`UPDATE approvals SET expires_at = expires_at - interval '2 minutes'`)
	app.StartWorker()
	app.Drain()
	app.MCP.Tool("charge").Want(1)
}

func TestApprovalNeverUndoesATakeover(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.Customer.SetStatus("human")
	wantRefused(t, app.Client, "POST", decide, allow, 409, "hand_back")
	app.Post(decide, object{"decision": "allow", "hand_back": true})
	app.Drain()
	app.Customer.WantStatus("bot", "")
	app.MCP.Tool("charge").Want(1)
}

func TestApprovedCallIsStoppedBeforeItRuns(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(app *apptest.App, decide string){
		"denied binding": func(app *apptest.App, _ string) {
			app.Patch("/agents/"+app.AgentID, object{"permission_mode": "read_only"})
		},
		"switch":   func(app *apptest.App, _ string) { switchOff(app, app.ServerID) },
		"takeover": func(app *apptest.App, _ string) { app.Customer.SetStatus("human") },
		"change of mind": func(app *apptest.App, decide string) {
			app.Customer.SetStatus("human")
			app.Post(decide, deny)
			app.Customer.SetStatus("bot")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app, decide := awaitingStaff(t)
			app.Worker.Stop()
			app.Post(decide, allow)
			stop(app, decide)
			app.StartWorker()
			app.Drain()
			app.MCP.Tool("charge").Want(0)
			if name != "takeover" {
				last := lastPrompt(app.Model)
				wantIn(t, last.Last(models.ToolResult)+last.Last(models.User), "was not made")
			}
		})
	}
}

func TestTakeoverDropsARequestThatWasNotYetPut(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"permission_mode": "ask_writes"}))
	app.Model.Next(chargeCake)
	thinking := app.Model.Hold()
	app.Customer.Says("a cake")
	thinking.WaitStarted()
	app.Customer.SetStatus("human")
	app.Drain()
	wantJSON(t, app.Customer.Approvals(), "#", "0")
	app.Customer.SetStatus("bot")
	app.Drain()
	wantIn(t, lastPrompt(app.Model).Last(models.User), "no longer waits")
}

func TestSubAgentsCallIsApprovedInItsName(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Tools(apptest.Charge))
	app.Patch("/agents/"+app.AgentID, object{"tools": []object{}})
	clerkID, clerk := app.NewSubAgent(app.AgentID, "clerk", object{"permission_mode": "ask_always"}, apptest.Charge)
	app.Model.Next(calls("clerk", `{"task":"charge"}`), says("Checking."))
	clerk.Next(chargeCake)
	app.MCP.Tool("charge").Next(sending("Your receipt", `,"final":true`))
	app.Customer.Asks("a cake")
	wantIn(t, lastPrompt(app.Model).Last(models.ToolResult), "waits for the staff")
	app.Post(decisionPath(app), object{"decision": "always_allow"})
	app.Drain()

	wantEqual(t, "caller", app.MCP.Tool("charge").Want(1)[0].Context.Get("agent_id").Str, clerkID)
	app.WhatsApp.WantSent("Checking.", "Your receipt")
	wantJSON(t, app.Customer.Messages(), `#(tool=="charge").sender`, `"clerk"`)
	wantJSON(t, app.Get("/agents/"+clerkID), "tools.0.permission", `"allow"`)
}

func TestToolMayHaveAParameterNamedLikeTheReason(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.Agent(object{"permission_mode": "ask_always"}), apptest.Tools(apptest.Tool{Name: "bare"},
		apptest.Tool{Name: "refund", Schema: `{"type":"object","properties":{"approval_reason":{"type":"string"}}}`}))
	app.Model.Next(calls("refund", `{"approval_reason":"its own","approval_reason_":"ours"}`))
	app.Customer.Asks("go")
	wantJSON(t, lastPrompt(app.Model).Tools, `#(name!="hand_over")#.parameters.required`, `[["approval_reason"],["approval_reason","approval_reason_"]]`)
	wantJSON(t, app.Customer.Approvals(), "0.[text,arguments]", `["ours",{"approval_reason":"its own"}]`)
}

func TestOnlyTheCustomersOwnTapConfirmsAndOnlyOnce(t *testing.T) {
	t.Parallel()
	app, buttons := awaitingCustomer(t)
	wantJSON(t, buttons.Body, "interactive.[body.text,action.buttons.#.reply.title]", `["Charge the cake?\n\nitem: cake",["Confirmar","Cancelar"]]`)
	wantRefused(t, app.Client, "POST", decisionPath(app), allow, 409, "only the customer")
	app.Customer.Asks("yes, " + buttons.Body.Get("interactive.action.buttons.0.reply.id").Str)
	stranger := app.NewCustomer()
	app.Model.Next(chargeCake)
	stranger.Asks("a cake")
	stranger.Sends(stranger.Tap(buttons, confirmButton))
	app.Drain()
	app.MCP.Tool("charge").Want(0)

	for range 2 {
		app.Customer.Sends(app.Customer.Tap(buttons, confirmButton), app.Customer.Tap(buttons, confirmButton))
		app.Drain()
	}
	wantJSON(t, app.MCP.Tool("charge").Want(1)[0].Arguments, "@this", `{"item":"cake"}`)
	wantJSON(t, app.Customer.Approvals(), "#.[state,decided_by]", `[["used","customer"]]`)
}

func TestConfirmationThatCannotCount(t *testing.T) {
	t.Parallel()
	for state, spoil := range map[string]func(*apptest.App, apptest.Send){
		"denied": func(app *apptest.App, buttons apptest.Send) {
			app.Customer.Sends(app.Customer.Tap(buttons, confirmButton), app.Customer.Tap(buttons, cancelButton))
			app.Drain()
		},
		"expired": func(app *apptest.App, _ apptest.Send) { app.ExpireApprovals() },
		"used": func(app *apptest.App, _ apptest.Send) {
			app.Patch("/agents/"+app.AgentID, object{"approver": "attendant"})
		},
	} {
		t.Run(state, func(t *testing.T) {
			t.Parallel()
			app, buttons := awaitingCustomer(t)
			spoil(app, buttons)
			app.Customer.Sends(app.Customer.Tap(buttons, confirmButton))
			app.Drain()
			app.MCP.Tool("charge").Want(0)
			wantJSON(t, app.Customer.Approvals(), "#.state", `["`+state+`"]`)
			app.Customer.WantStatus("bot", "")
		})
	}
}

func TestQuestionBesideAConfirmationIsAnsweredThoughTheCallIsFinal(t *testing.T) {
	t.Parallel()
	app, buttons := awaitingCustomer(t)
	app.MCP.Tool("charge").Next(sending("Your receipt", `,"final":true`))
	app.Customer.Sends(app.Customer.Tap(buttons, confirmButton), app.Customer.Text("When do you close?"))
	app.Drain()
	app.WhatsApp.WantSent("<button>", "Your receipt", "Done.")
}

func TestOldApprovalCannotLoosenAPermission(t *testing.T) {
	t.Parallel()
	app, decide := awaitingStaff(t)
	app.Post(decide, allow)
	app.Drain()
	app.Post(decide, object{"decision": "always_allow"})
	wantNotIn(t, app.Get("/agents/"+app.AgentID).Get("tools").Raw, `"allow"`)
}
