package app_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

var (
	nudging   = apptest.Agent(object{"follow_ups": object{"quiet": object{"after_minutes": 30, "max_times": 2, "guidance": "Offer a tasting."}}})
	reminding = apptest.Agent(object{"follow_ups": object{"unpaid_pix": object{"after_minutes": 30, "max_times": 1}}})
)

// runJobs runs copies of a job at once, as several workers might, and waits for them.
func runJobs(app *apptest.App, copies int, kind, args string) {
	app.Exec(`INSERT INTO river_job (kind, args, max_attempts) SELECT $1, $2::text::jsonb, 1 FROM generate_series(1, $3)`, kind, args, copies)
	waitJobs(app, kind)
}

func waitJobs(app *apptest.App, kind string) {
	app.Until("the jobs have run", func() bool {
		app.Exec(`SELECT pg_notify('public.river_insert', '{"queue":"default"}')`)
		return app.Count("river_job WHERE kind = $1 AND state <> 'completed'", kind) == 0
	})
}

// sweepAfter lets d pass in silence, and then sweeps.
func sweepAfter(app *apptest.App, d time.Duration) {
	app.Drain()
	app.Elapse(d)
	app.Exec(`WITH e AS (UPDATE episodes SET moved_at = moved_at - $1::interval) UPDATE conversations SET last_message_at = last_message_at - $1::interval`, d)
	runJobs(app, 4, "follow_up", "{}")
}

func chargePix(app *apptest.App) {
	app.Model.Next(calls("charge", `{}`), says("Here it is."))
	app.MCP.Tool("charge").Next(returns(`{"atalia":{"send":` + pix + `}}`))
	app.Customer.Asks("I'll take it")
}

func payPix(app *apptest.App) { app.Post("/events", object{"reference": "ped-42", "paid": true}) }

func TestQuietCustomerIsNudgedABoundedNumberOfTimes(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, nudging)
	app.StartWorker()
	app.Customer.Asks("cake?")
	app.Model.Next(says("Still there?"), says("Last call."))
	sweepAfter(app, 29*time.Minute)
	app.WhatsApp.WantSent("Re: cake?")
	for range 3 {
		sweepAfter(app, 31*time.Minute)
	}
	app.Drain()
	app.WhatsApp.WantSent("Re: cake?", "Still there?", "Last call.")
	wantIn(t, app.Model.Want(3)[2].Last(models.User), "number 2 of at most 2", "Offer a tasting.")

	app.Customer.Asks("no, thanks")
	app.Model.Next(says("[skip]"))
	sweepAfter(app, time.Hour)
	sweepAfter(app, time.Hour)
	app.Model.Want(5)
	app.WhatsApp.Want(4)
	app.Customer.WantStatus("bot", "")
}

func TestNobodyIsNudgedOutOfPlace(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, nudging)
	off, closed := app.NewTenant(), app.NewTenant(nudging)
	closed.Patch("/tenant", object{"time_zone": "UTC", "hours": object{"weekly": []object{
		{"days": []string{[]string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}[(time.Now().UTC().Weekday()+3)%7]}, "from": "09:00", "to": "18:00"}}}})
	optedOut, takenOver, late := app.NewCustomer(), app.NewCustomer(), app.NewCustomer()
	for _, customer := range []*apptest.Customer{off.Customer, closed.Customer, takenOver, late, app.Customer} {
		customer.Asks("hello")
	}
	optedOut.Asks("parar")
	takenOver.SetStatus("human")
	app.Exec(`UPDATE conversations SET window_until = now() + interval '62 minutes' WHERE phone = $1`, late.Phone)
	sweepAfter(app, time.Hour)
	wantEqual(t, "cues", app.Count("messages WHERE author = 'system'"), 1)
	wantJSON(t, app.Customer.Messages(), "2.sender", `"Follow-up"`)

	closed.Patch("/tenant", object{"hours": object{}})
	sweepAfter(app, 0)
	wantJSON(t, closed.Customer.Messages(), "2.sender", `"Follow-up"`)
}

func TestUnpaidPixIsRemindedAndAPaidOneIsNot(t *testing.T) {
	t.Parallel()
	for name, paid := range map[string]bool{"unpaid": false, "paid": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, reminding)
			chargePix(app)
			app.Model.Next(says("Your Pix is waiting."))
			if paid {
				payPix(app)
			}
			sweepAfter(app, time.Hour)
			sweepAfter(app, time.Hour)
			if app.WhatsApp.Want(3); paid {
				app.Model.Want(2)
			} else {
				wantIn(t, app.Model.Want(3)[2].Last(models.User), "R$ 55,00", "ped-42")
			}
		})
	}
}

func TestPaymentStopsAReminderUnderWay(t *testing.T) {
	t.Parallel()
	for name, payDuring := range map[string]func(*apptest.App){
		"its turn": func(app *apptest.App) {
			turn := app.Model.Hold()
			sweepAfter(app, time.Hour)
			turn.WaitStarted()
			payPix(app)
			turn.Answer(says("Please pay."))
		},
		"a wait in the outbox": func(app *apptest.App) {
			app.Model.Next(says("Please pay."))
			app.WhatsApp.Next(apptest.Fate{Code: 131057})
			sweepAfter(app, time.Hour)
			app.Until("it is parked", func() bool { return app.Count("messages WHERE state = 'parked'") == 1 })
			payPix(app)
		},
		"a send that Meta refuses": func(app *apptest.App) {
			app.Model.Next(says("Please pay."))
			send := app.WhatsApp.Hold()
			sweepAfter(app, time.Hour)
			send.WaitStarted()
			payPix(app)
			send.Answer(apptest.Fate{Code: 131016})
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.New(t, reminding)
			chargePix(app)
			payDuring(app)
			app.Drain()
			wantJSON(t, app.Customer.Messages(), `#(state=="delivered")#.element.type`, `["pix","text","paid"]`)
			app.Customer.Asks("thanks")
			wantNotIn(t, app.Model.Want(4)[3].String(), "reminder")
			app.Customer.WantStatus("bot", "")
		})
	}
}

func TestPaymentDuringAReminderStillAnswersTheCustomer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, reminding)
	chargePix(app)
	reminder, both := app.Model.Hold(), app.Model.Hold()
	app.Model.Next(says("At noon."))
	sweepAfter(app, time.Hour)
	reminder.WaitStarted()
	app.Customer.Says("when does it ship?")
	reminder.Answer(says("Please pay."))
	both.WaitStarted()
	payPix(app)
	both.Answer(says("Pay first."))
	app.Drain()
	app.WhatsApp.WantSent("<order_details>", "Here it is.", "<order_status>", "At noon.")
}

func TestIdleConversationsResolveUnlessSomeoneIsOwedAnAnswer(t *testing.T) {
	t.Parallel()
	app := apptest.New(t)
	never := app.NewTenant()
	never.Patch("/tenant", object{"resolve_after_hours": 0})
	waiting, served, owed := app.NewCustomer(), app.NewCustomer(), app.NewCustomer()
	for _, customer := range []*apptest.Customer{app.Customer, never.Customer, waiting, served, owed} {
		customer.Asks("hello")
	}
	waiting.SetStatus("waiting")
	served.SetStatus("human")
	owed.SetStatus("human")
	owed.Asks("anyone?")
	sweepAfter(app, 71*time.Hour)
	wantEqual(t, "resolved early", app.Count("conversations WHERE status = 'resolved'"), 0)
	sweepAfter(app, 2*time.Hour)
	for customer, status := range map[*apptest.Customer]string{app.Customer: "resolved", served: "resolved", never.Customer: "bot", waiting: "waiting", owed: "human"} {
		wantJSON(t, customer.Conversation(), "status", `"`+status+`"`)
	}
	wantJSON(t, app.Get("/reports"), "total.[conversations,needed_person,resolved_alone,resolved_share]", `[4,3,1,0.25]`)

	served.SetStatus("human")
	sweepAfter(app, time.Hour)
	served.WantStatus("human", "")
}

func TestBadFollowUpsAndHoursAreRefused(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker(), nudging)
	status, reply := app.Try(http.MethodPatch, "/agents/"+app.AgentID, object{"follow_ups": object{"quiet": object{"after_minutes": 1440, "max_times": 1}}})
	wantEqual(t, "status", status, http.StatusUnprocessableEntity)
	wantIn(t, reply.Raw, "follow_ups.quiet.after_minutes", "24 hours")
	_, reply = app.Try(http.MethodPatch, "/tenant", object{"hours": object{"holidays": []string{"25/12"}}})
	wantIn(t, reply.Raw, "hours.holidays[0]")
	wantJSON(t, app.Patch("/agents/"+app.AgentID, object{"name": "Bia"}), "follow_ups.quiet.max_times", `2`)
	wantJSON(t, app.Patch("/agents/"+app.AgentID, object{"follow_ups": object{}}), "follow_ups", `{}`)
}
