package httpapi

import (
	"context"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/internal/agenda"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

func (a *api) registerAgenda() {
	r := a.resource(forAdmins, "/agenda", "agenda", "Agenda",
		"What agents with the group `agenda` can book. It takes the tenant's `hours` and one service; staff are optional.")
	under := func(path, noun string) resource {
		part := r
		part.path, part.noun = r.path+path, noun
		return part
	}

	handle(r.with(forAttendants), r.standard(http.MethodGet, "/settings", "Get", "agenda settings", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (agenda.Settings, error) {
			return a.Agenda.Settings(ctx, tenant)
		})
	handle(r, r.standard(http.MethodPatch, "/settings", "Update", "agenda settings", nil),
		func(ctx context.Context, tenant id.Tenant, in *withBody[agenda.SettingsPatch]) (agenda.Settings, error) {
			return a.Agenda.UpdateSettings(ctx, tenant, in.Body)
		})

	services := under("/services", "service")
	create(services, a.Agenda.CreateService)
	handle(services.with(forAttendants), r.standard(http.MethodGet, "", "List", "services", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (db.List[agenda.Service], error) {
			return a.Agenda.Services(ctx, tenant)
		})
	update(services, a.Agenda.UpdateService)
	remove(services, a.Agenda.DeleteService, "Its bookings stay.")

	staff := under("/staff", "staff member")
	create(staff, a.Agenda.CreateStaff, "The first takes over the bookings made until then.")
	handle(staff.with(forAttendants), r.standard(http.MethodGet, "", "List", "staff", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (db.List[agenda.Staff], error) {
			return a.Agenda.Staff(ctx, tenant)
		})
	update(staff, a.Agenda.UpdateStaff)
	remove(staff, a.Agenda.DeleteStaff, "Answers 409 while they have bookings to come.")

	off := under("/time-off", "time off").with(forAttendants)
	create(off, a.Agenda.CreateTimeOff, "Bookings already made in that time stay.")
	handle(off, r.standard(http.MethodGet, "", "List", "time off", nil),
		func(ctx context.Context, tenant id.Tenant, window *agenda.Window) (db.List[agenda.TimeOff], error) {
			return a.Agenda.TimeOff(ctx, tenant, *window)
		})
	remove(off, a.Agenda.DeleteTimeOff)

	handle(r.with(forAttendants), r.standard(http.MethodGet, "/slots", "List", "free slots", []string{"What a customer would be offered on one day."}),
		func(ctx context.Context, tenant id.Tenant, query *agenda.SlotQuery) (db.List[agenda.Slot], error) {
			return a.Agenda.Slots(ctx, tenant, *query)
		})

	bookings := under("/bookings", "booking").with(forAttendants)
	create(bookings, a.Agenda.Book, "Opening hours, notice and horizon bind only customers. A time that is taken answers 409.")
	handle(bookings, r.standard(http.MethodGet, "", "List", "bookings", nil),
		func(ctx context.Context, tenant id.Tenant, filter *agenda.BookingFilter) (db.List[agenda.Booking], error) {
			return a.Agenda.Bookings(ctx, tenant, *filter)
		})
	read(bookings, a.Agenda.Booking)
	update(bookings, a.Agenda.UpdateBooking, "Moves, cancels or restores it. The customer is not told.")
	remove(bookings, a.Agenda.DeleteBooking)
	handle(r.with(forAttendants), r.standard(http.MethodDelete, "/simulated-bookings", "Delete", "simulated bookings", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (nothing, error) {
			return nothing{}, a.Agenda.DeleteSimulated(ctx, tenant)
		})

	// The feed has customers' names, which a key that is only for set-up may not read.
	handle(r.with(forFullAdmins), r.standard(http.MethodPost, "/feed", "Reset", "calendar feed", []string{"Gives the iCalendar feed a new address. The old one stops working."}),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (agenda.Feed, error) {
			return a.Agenda.ResetFeed(ctx, tenant)
		})
	handle(r.with(forFullAdmins), r.standard(http.MethodDelete, "/feed", "Delete", "calendar feed", nil),
		func(ctx context.Context, tenant id.Tenant, _ *nothing) (nothing, error) {
			return nothing{}, a.Agenda.DeleteFeed(ctx, tenant)
		})
}

// mountCalendars serves a feed to whoever has its address.
func (a *api) mountCalendars(router chi.Router) {
	feed := func(w http.ResponseWriter, r *http.Request) {
		calendar, err := a.Agenda.Calendar(r.Context(), r.PathValue("token"))
		if err != nil {
			writeProblem(w, explain(r.Context(), "get-calendar", err))
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		serve("text/calendar; charset=utf-8", []byte(calendar))(w, r)
	}
	router.Get(agenda.FeedPath+"{token}", feed)
	router.Head(agenda.FeedPath+"{token}", feed)
}
