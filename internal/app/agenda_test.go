package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/agenda"
	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/toolkit"
)

// salon has the least set-up, and a day next week to book.
type salon struct {
	*apptest.App
	service, day string
}

func openSalon(t *testing.T) salon {
	t.Helper()
	app := apptest.New(t, apptest.Agent(object{"toolkit": []string{"agenda"}}))
	app.Patch("/tenant", object{"hours": object{"weekly": []object{{"days": strings.Fields("mon tue wed thu fri sat sun"), "from": "09:00", "to": "18:00"}}}})
	return salon{app, app.Post("/agenda/services", object{"name": "Corte", "minutes": 60, "price": 50}).Get("id").Str, time.Now().AddDate(0, 0, 7).Format(time.DateOnly)}
}

func (s salon) at(clock string) string { return s.day + "T" + clock + ":00-03:00" }

// uses has the model call a tool for a customer, and gives what it reads.
func (s salon) uses(customer *apptest.Customer, tool, arguments string, values ...any) string {
	s.Model.Next(calls(tool, fmt.Sprintf(arguments, values...)), says("Done."))
	customer.Asks("Please " + id.New[id.Message]().String())
	prompts := s.Model.Requests()
	return prompts[len(prompts)-1].Last(models.ToolResult)
}

func TestCustomerBooksMovesAndCancelsOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	s := openSalon(t)
	ana, rui := s.Customer, s.NewCustomer()
	wantIn(t, s.uses(ana, "list_services", `{}`), `"price":"R$ 50,00"`)
	wantIn(t, s.uses(ana, "find_slots", `{"date":%q}`, s.day), `"09:30"`, `"17:00"`)
	rows := s.WhatsApp.WantSent("Done.", "<list>", "Done.")[1].Body.Get("interactive.action.sections.0.rows")
	wantJSON(t, rows, "[#,0.id,9.id]", fmt.Sprintf(`[10,"%sT09:00","%[1]sT17:00"]`, s.day))
	wantIn(t, s.uses(ana, "book_slot", `{"start":%s}`, rows.Get("0.id").Raw), `"success":true`)
	booking := s.Get("/agenda/bookings").Get("items.0")
	wantJSON(t, booking, "[customer_name,phone,simulated]", `["Marina","`+ana.Phone+`",false]`)

	mine := booking.Get("id").Str
	for _, clock := range []string{"09:30", "17:30", "08:00", "11:07"} {
		wantIn(t, s.uses(rui, "book_slot", `{"start":"%sT%s"}`, s.day, clock), "is not free")
	}
	wantNotIn(t, s.uses(rui, "list_bookings", `{}`), mine)
	wantIn(t, s.uses(rui, "cancel_booking", `{"id":%q}`, mine), "not one of this customer's")
	wantIn(t, s.uses(rui, "move_booking", `{"id":%q,"start":"%sT12:00"}`, mine, s.day), "not one of this customer's")
	wantIn(t, s.uses(ana, "move_booking", `{"id":%q,"start":"%sT09:30"}`, mine, s.day), `"success":true`)
	wantIn(t, s.uses(ana, "list_bookings", `{}`), mine, "T09:30")
	wantIn(t, s.uses(ana, "cancel_booking", `{"id":%q}`, mine), `"cancelled":true`)
	wantIn(t, s.uses(rui, "book_slot", `{"start":"%sT09:30"}`, s.day), `"success":true`)
	s.Exec(`DELETE FROM contacts`)
	wantEqual(t, "bookings of erased contacts", s.Count("bookings"), 0)
}

func TestCopilotDraftsSlotsAndCannotUseWhatNeedsApproval(t *testing.T) {
	t.Parallel()
	s := openSalon(t)
	s.Patch("/agents/"+s.AgentID, object{"permission_mode": "ask_writes"})
	s.Customer.Asks("hi")
	s.Customer.SetStatus("human")
	s.Customer.Asks("any time next week?")
	s.Model.Next(calls("find_slots", `{}`).And("book_slot", fmt.Sprintf(`{"start":"%sT09:00"}`, s.day)), says("Here they are."))
	suggestion, _ := suggest(s.App, object{})
	s.Drain()
	wantJSON(t, suggestion, "drafts.#.element.type", `["list"]`)
	wantNotIn(t, lastPrompt(s.Model).Tools.Raw, "book_slot", "cancel_booking")
	wantEqual(t, "bookings", s.Count("bookings"), 0)
	s.WhatsApp.WantSent("Re: hi")
}

func TestFiftyBookingsOfOneSlotLeaveOne(t *testing.T) {
	t.Parallel()
	s := openSalon(t)
	var group sync.WaitGroup
	statuses := make(chan int, 50)
	for range 50 {
		group.Go(func() {
			status, _ := s.Try(http.MethodPost, "/agenda/bookings", object{"service_id": s.service, "starts_at": s.at("10:00"), "customer_name": "Rui"})
			statuses <- status
		})
		// These take no lock, so only the constraint stands in their way.
		group.Go(func() {
			s.Exec(`INSERT INTO bookings (tenant_id, id, service_id, customer_name, notes, starts_at, ends_at)
				VALUES ($1, gen_random_uuid(), $2, '', '', $3, $4) ON CONFLICT DO NOTHING`, s.ID, s.service, s.at("14:00"), s.at("15:00"))
		})
	}
	group.Wait()
	counts := map[int]int{}
	for range 50 {
		counts[<-statuses]++
	}
	wantEqual(t, "answers", counts, map[int]int{201: 1, 409: 49})
	wantEqual(t, "bookings", s.Count("bookings"), 2)
}

func TestStaffShareTheAgenda(t *testing.T) {
	t.Parallel()
	s := openSalon(t)
	book := func(clock string) (int, string) {
		status, b := s.Try(http.MethodPost, "/agenda/bookings", object{"service_id": s.service, "starts_at": s.at(clock), "customer_name": "Rui"})
		return status, "/agenda/bookings/" + b.Get("id").Str
	}
	refused := func(method, path string, body any) {
		t.Helper()
		status, _ := s.Try(method, path, body)
		wantEqual(t, method+" "+path, status, http.StatusConflict)
	}
	_, first := book("10:00")
	joana := s.Post("/agenda/staff", object{"name": "Joana Lima"}).Get("id").Str
	bia := s.Post("/agenda/staff", object{"name": "Bia", "service_ids": []string{s.service}}).Get("id").Str
	s.Post("/agenda/staff", object{"name": "Caio", "service_ids": []string{}})
	_, second := book("10:30")
	status, _ := book("10:00")
	wantEqual(t, "who has them", []any{s.Get(first).Get("staff_id").Str, s.Get(second).Get("staff_id").Str, status}, []any{joana, bia, 409})
	refused(http.MethodPatch, second, object{"staff_id": joana})
	refused(http.MethodDelete, "/agenda/staff/"+joana, nil)
	s.Patch(first, object{"cancelled": true})
	s.Patch(second, object{"staff_id": joana, "starts_at": s.at("09:30")})
	refused(http.MethodPatch, first, object{"cancelled": false})

	s.Post("/agenda/time-off", object{"starts_at": s.at("12:00"), "ends_at": s.at("18:00")})
	s.Post("/agenda/time-off", object{"staff_id": bia, "starts_at": s.at("09:00"), "ends_at": s.at("11:00")})
	s.Patch("/agenda/settings", object{"step_minutes": 60})
	wantJSON(t, s.Get("/agenda/slots?service_id="+s.service+"&date="+s.day), "items.#.[starts_at,staff_ids.#]", fmt.Sprintf(`[[%q,1],[%q,2]]`, s.at("10:30"), s.at("11:00")))
	wantIn(t, s.uses(s.Customer, "book_slot", `{"staff":"Caio","start":"%sT11:00"}`, s.day), "Bia; Joana Lima")
	wantIn(t, s.uses(s.Customer, "book_slot", `{"staff":"joana","start":"%sT11:00"}`, s.day), `"staff":"Joana Lima"`)
	wantIn(t, s.uses(s.Customer, "book_slot", `{"start":"%sT11:00"}`, s.day), "already has")

	old, feed := s.Post("/agenda/feed", nil).Get("url").Str, s.Post("/agenda/feed", nil).Get("url").Str
	wantIn(t, transferFile(t, feed, "", "").body, "SUMMARY:Rui · Corte · Joana Lima", "DTSTART:"+strings.ReplaceAll(s.day, "-", "")+"T123000Z")
	wantIn(t, transferFile(t, old, "", "").body, "no such calendar")
}

func TestSimulatedBookingHappensOnceAndIsEasyToRemove(t *testing.T) {
	t.Parallel()
	s := openSalon(t)
	database, err := db.Open(t.Context(), s.DB.Config().ConnString())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	book, _ := toolkit.Groups{(&agenda.Store{DB: database, Tenants: tenants.NewStore(database)}).Group()}.Tool("book_slot")
	call := toolkit.Call{Contact: id.New[id.Contact](), Simulated: true, Key: "one", Arguments: []byte(`{"start":"` + s.day + `T10:00"}`)}
	call.Tenant, _ = id.Parse[id.Tenant](s.ID)
	for range 2 {
		result, err := book.Call(t.Context(), call)
		wantIn(t, fmt.Sprint(result.Text, err), `"success":true`)
	}
	s.Post("/agenda/bookings", object{"service_id": s.service, "starts_at": s.at("11:00"), "customer_name": "Rui"})
	wantJSON(t, s.Get("/agenda/bookings"), "items.#.simulated", "[true,false]")
	s.Delete("/agenda/simulated-bookings")
	wantJSON(t, s.Get("/agenda/bookings"), "items.#.simulated", "[false]")
}
