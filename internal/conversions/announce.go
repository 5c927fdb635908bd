package conversions

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/webhooks"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// The states of a conversion on its way to Meta.
const (
	// Pending has certainly not been taken, and will be tried again.
	Pending = "pending"
	// Unconfirmed may have been taken. Meta would count it twice, so it is never sent again.
	Unconfirmed = "unconfirmed"
	Sent        = "sent"
	Failed      = "failed"
	Skipped     = "skipped"
)

const sendTimeout = 20 * time.Second

// Delivery is how far a conversion has come on its way to Meta.
type Delivery struct {
	State string `json:"state" enum:"pending,unconfirmed,sent,failed,skipped" doc:"One that stays unconfirmed may have reached Meta, and is not sent again."`
	Event string `json:"event,omitzero" doc:"Meta's name for it."`
	Error string `json:"error,omitzero"`
}

// Job announces a conversion. That of a duplicate finds no row, and does nothing.
type Job struct {
	Tenant     id.Tenant     `json:"tenant"`
	Conversion id.Conversion `json:"conversion"`
}

// Kind implements [river.JobArgs].
func (Job) Kind() string { return "announce_conversion" }

// InsertOpts implements [river.JobArgsWithInsertOpts]. River spreads the attempts over about a day.
func (Job) InsertOpts() river.InsertOpts { return river.InsertOpts{MaxAttempts: 14} }

// Announce tells the tenant's webhooks of a conversion, and then Meta. Running it again repeats neither.
func (s *Store) Announce(ctx context.Context, job *river.Job[Job]) error {
	tenant := job.Args.Tenant
	c, err := s.Get(ctx, tenant, job.Args.Conversion)
	if fault.Is(err, fault.KindNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	err = s.db.Share(ctx, db.Step{Tenant: tenant, Write: func(q *db.Queue) error {
		webhooks.Publish(q, tenant, webhooks.Event{ID: id.Event(c.ID), Type: webhooks.EventConversionCreated, At: c.CreatedAt, Data: c})
		return nil
	}})
	if err != nil || c.Ad == nil {
		return err
	}
	return s.tellMeta(ctx, tenant, c, job.Attempt >= job.MaxAttempts)
}

// tellMeta fails only if it should be called again.
func (s *Store) tellMeta(ctx context.Context, tenant id.Tenant, c Conversion, lastTry bool) error {
	settings, err := s.settings(ctx, tenant, c.ChannelID)
	if err != nil || !settings.Enabled && c.Meta.State == "" {
		return err
	}
	live, err := s.channels.Live(ctx, tenant, c.ChannelID)
	if err != nil {
		return err
	}
	event, known := settings.eventName(c.Name)
	unclaimed := []string{"", Pending}
	move := func(from []string, state, why string) (moved bool, err error) {
		return s.move(context.WithoutCancel(ctx), tenant, c.ID, from, Delivery{state, event, why})
	}
	settle := func(from []string, state string, cause error) error {
		var why string
		if cause != nil {
			why = cause.Error()
		}
		if state == Pending && lastTry {
			state = Failed
		}
		if moved, err := move(from, state, why); !moved || state != Pending {
			return err
		}
		return cause
	}

	switch {
	case !settings.Enabled, live.Disconnected:
		return settle(unclaimed, Skipped, errors.New("the channel no longer reports to Meta"))
	case !known:
		return settle(unclaimed, Skipped, errors.New("this name is mapped to none of Meta's events"))
	case c.Ad.ClickID == "":
		return settle(unclaimed, Skipped, errors.New("the ad came with no click id"))
	case settings.account != live.Number.WABAID:
		if settings.DatasetID, err = s.graph.Dataset(ctx, live.Number); stateAfter(err) == Failed {
			return settle(unclaimed, Failed, err)
		} else if err != nil {
			return settle(unclaimed, Pending, err)
		}
	}
	if claimed, err := move(unclaimed, Unconfirmed, ""); !claimed {
		return err
	}
	sent := whatsapp.Conversion{Name: event, At: c.CreatedAt, ClickID: c.Ad.ClickID, Currency: c.Currency}
	if c.Value != nil {
		sent.Value = *c.Value
	}
	// What has been claimed is seen through, even by a worker that is stopping.
	sending, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendTimeout)
	defer cancel()
	err = s.graph.SendConversion(sending, live.Number, settings.DatasetID, sent)
	return settle([]string{Unconfirmed}, stateAfter(err), err)
}

// stateAfter is warier than the outbox, which has status webhooks to learn from: a
// failure inside Meta may have come after the event was counted.
func stateAfter(err error) string {
	refusal, ok := errors.AsType[*whatsapp.Error](err)
	switch {
	case err == nil:
		return Sent
	case !ok, refusal.Action == whatsapp.Unknown:
		return Unconfirmed
	case refusal.Action == whatsapp.SlowNumber:
		return Pending
	case refusal.Action != whatsapp.Retry:
		return Failed
	case refusal.HTTPStatus == 0, refusal.HTTPStatus == http.StatusTooManyRequests:
		return Pending
	}
	return Unconfirmed
}

const sqlMove = `
UPDATE conversions SET meta_state = $4, meta_event = $5, meta_error = $6 WHERE tenant_id = $1 AND id = $2 AND meta_state = ANY ($3)`

// move changes a conversion's Delivery if its state is one of from.
func (s *Store) move(ctx context.Context, tenant id.Tenant, conversion id.Conversion, from []string, to Delivery) (moved bool, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		result, err := tx.Exec(ctx, sqlMove, tenant, conversion, from, to.State, to.Event, db.Text(to.Error))
		moved = result.RowsAffected() == 1
		return err
	})
	return moved && err == nil, err
}
