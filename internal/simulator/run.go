package simulator

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/approvals"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/safe"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

// A process holds a simulation for lease at a time, and renews that each heartbeat.
const (
	lease     = 15 * time.Second
	heartbeat = 2 * time.Second
)

var errNotLeased = errors.New("the simulation is gone, or another process has it")

// Say adds the pretend customer's message, and starts the agent's turn.
func (s *Service) Say(ctx context.Context, tenant id.Tenant, simulation id.Simulation, said Utterance) (Simulation, error) {
	return s.advance(ctx, tenant, simulation, func(session *Session) error { return session.Say(said) })
}

// Decide answers a request, and has the agent go on.
func (s *Service) Decide(ctx context.Context, tenant id.Tenant, simulation id.Simulation, approval id.Approval, by string, decision approvals.Decision) (Simulation, error) {
	return s.advance(ctx, tenant, simulation, func(session *Session) error { return session.Decide(approval, by, decision) })
}

// advance changes a simulation at rest, and starts the turn that is then due.
func (s *Service) advance(ctx context.Context, tenant id.Tenant, simulation id.Simulation, change func(*Session) error) (Simulation, error) {
	r, err := s.find(ctx, tenant, simulation)
	if err != nil {
		return Simulation{}, err
	}
	stage, err := s.stage(ctx, r)
	if fault.Is(err, fault.KindInvalid) {
		return Simulation{}, fault.Conflict("the draft no longer fits the agent; give another: %v", err)
	} else if err = cmp.Or(err, stage.Halt.Err()); err != nil {
		return Simulation{}, err
	}
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) (err error) {
		if r, err = read(ctx, tx, sqlLock, tenant, simulation); err != nil {
			return err
		}
		switch {
		case r.leased:
			return fault.Conflict("the agent is still answering")
		case !r.session.paused() && (len(r.session.Messages) >= maxMessages || r.bytes > maxSessionBytes):
			return fault.Conflict("a simulation holds %d messages, or %d MiB with the tools' results; start another", maxMessages, maxSessionBytes>>20)
		}
		if err := change(r.session); err != nil {
			return err
		}
		if r.fence, r.leased = r.fence+1, r.session.Due(); r.leased {
			if err := r.saveTrace(ctx, tx, r.session.Begin(stage)); err != nil {
				return err
			}
		}
		_, err = tx.Exec(ctx, sqlTake, tenant, simulation, db.JSON{Value: encode(r.session)}, r.leased, lease, lifetime)
		return err
	})
	if err != nil {
		return Simulation{}, err
	}
	if r.leased {
		playing, stop := context.WithCancel(context.WithoutCancel(ctx))
		s.stops.Store(r, stop)
		s.playing.Go(func() { s.renew(playing, stop, r) })
		s.playing.Go(func() {
			defer s.stops.Delete(r)
			defer stop()
			s.play(playing, r, stage)
		})
	}
	return s.Get(ctx, tenant, simulation)
}

const sqlPix = `SELECT pix FROM channels WHERE tenant_id = $1 AND agent_id = $2 AND disconnected_at IS NULL ORDER BY id LIMIT 1`

func (s *Service) stage(ctx context.Context, r *record) (Stage, error) {
	return s.Stage(ctx, r.tenant, r.id, r.contact, func(tenant tenants.Tenant) (*agents.Agent, error) {
		return s.Loader.LoadDraft(ctx, tenant, r.agent, r.draft)
	})
}

// Stage sets the scene for the agent that load gives. If it answers on a number, a Pix follows that number's settings.
func (s *Service) Stage(ctx context.Context, tenantID id.Tenant, simulation id.Simulation, contact Contact, load func(tenants.Tenant) (*agents.Agent, error)) (Stage, error) {
	tenant, err := s.Tenants.Get(ctx, tenantID)
	if err != nil {
		return Stage{}, err
	}
	stage := Stage{db: s.DB, Halt: tenant.Halt, Locale: tenant.Locale, Context: agents.Context{Tenant: tenantID, Conversation: id.Conversation(simulation),
		Contact: agents.Contact{ID: id.Contact(simulation), Name: contact.Name, Phone: contact.Phone, Fields: contact.Fields}}}
	if stage.Agent, err = load(tenant); err != nil {
		return stage, err
	}
	err = s.DB.Run(ctx, db.Step{Tenant: tenantID, Read: func(q *db.Queue) {
		q.Query(sqlPix, func(row pgx.Rows) error { return row.Scan(db.JSON{Value: &stage.Pix}) }, tenantID, stage.Agent.ID)
	}})
	return stage, err
}

// play saves each step as it happens, so that any replica can show it. If the last
// save fails, the lease runs out and the turn is read as interrupted.
func (s *Service) play(ctx context.Context, r *record, stage Stage) {
	save := func(trace turns.Trace, keepLease bool) error {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lease)
		defer cancel()
		return s.DB.InTenant(ctx, r.tenant, func(tx pgx.Tx) error {
			if err := r.fenced(ctx, tx, sqlSave, db.JSON{Value: encode(r.session)}, keepLease); err != nil {
				return err
			}
			return r.saveTrace(ctx, tx, trace)
		})
	}
	err := safe.Call(func() error {
		trace, err := r.session.Play(ctx, stage, func(trace turns.Trace) error { return save(trace, true) })
		if err != nil {
			r.session.Interrupt()
		}
		return errors.Join(err, save(trace, false))
	})
	if err != nil && ctx.Err() == nil && !errors.Is(err, errNotLeased) {
		slog.ErrorContext(ctx, "a simulated turn broke down", "simulation", r.id, "error", err)
	}
}

// renew keeps the lease until ctx ends, and stops the turn if it is lost.
func (s *Service) renew(ctx context.Context, stop context.CancelFunc, r *record) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
		}
		if errors.Is(s.DB.InTenant(ctx, r.tenant, func(tx pgx.Tx) error { return r.fenced(ctx, tx, sqlRenew, lease) }), errNotLeased) {
			stop()
		}
	}
}

// fenced runs a statement that ends in whereLeased.
func (r *record) fenced(ctx context.Context, tx pgx.Tx, sql string, args ...any) error {
	done, err := tx.Exec(ctx, sql, append([]any{r.tenant, r.id, r.fence}, args...)...)
	if err == nil && done.RowsAffected() == 0 {
		return errNotLeased
	}
	return err
}

// Close interrupts the turns that this process is playing, once it takes no more requests.
func (s *Service) Close() {
	for _, stop := range s.stops.Range {
		stop.(context.CancelFunc)() //nolint:forcetypeassert // all that advance stores
	}
	s.playing.Wait()
}
