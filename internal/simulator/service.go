package simulator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/conversions"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/reports"
	"github.com/prosahq/prosa/internal/tenants"
	"github.com/prosahq/prosa/internal/turns"
)

// Service keeps simulations, and plays each turn in the process that was asked for it.
type Service struct {
	DB      *db.DB
	Tenants *tenants.Store
	Loader  *agents.Loader
	Reports *reports.Store

	playing sync.WaitGroup
	// stops has the context.CancelFunc of each *record that is playing.
	stops sync.Map
}

// Contact is the pretend customer, as tools are told of them.
type Contact struct {
	Name   string            `json:"name,omitzero" maxLength:"200" example:"Maria"`
	Phone  string            `json:"phone,omitzero" pattern:"^[0-9]{0,15}$" example:"5511999990000" doc:"Digits. Leave it out for a customer who does not share it."`
	Fields map[string]string `json:"fields,omitzero" maxProperties:"100"`
}

// Patch replaces what is given, from the next message or decision on.
type Patch struct {
	Contact *Contact      `json:"contact,omitzero"`
	Draft   *agents.Patch `json:"draft,omitzero" doc:"Unsaved changes to the agent, checked as in an update of it. An empty object is the agent as it is saved."`
}

// Input describes a new simulation.
type Input struct {
	AgentID id.Agent `json:"agent_id"`
	Patch
}

// Simulation is a pretend conversation as it now stands.
type Simulation struct {
	ID           id.Simulation            `json:"id"`
	AgentID      id.Agent                 `json:"agent_id"`
	Contact      Contact                  `json:"contact"`
	State        string                   `json:"state" enum:"idle,running,paused" doc:"Poll while it is running. While it is paused, decide the pending approvals that have pause."`
	Status       inbox.Status             `json:"status" enum:"bot,waiting,human,resolved"`
	StatusName   string                   `json:"status_name,omitzero"`
	Reason       string                   `json:"reason,omitzero" doc:"Why it waits for a person."`
	ReasonDetail string                   `json:"reason_detail,omitzero"`
	Tags         []string                 `json:"tags"`
	Messages     []*inbox.Message         `json:"messages" doc:"The oldest first. A customer would see neither notes nor those by system."`
	Conversions  []conversions.Conversion `json:"conversions"`
	Approvals    []*Request               `json:"approvals" doc:"The oldest first, whatever their state."`
	Turns        []turns.Turn             `json:"turns" doc:"The oldest first."`
	Trace        *turns.Trace             `json:"trace,omitzero" doc:"That of the newest turn, as far as it has come."`
	ExpiresAt    time.Time                `json:"expires_at"`
}

// Create starts a simulation.
func (s *Service) Create(ctx context.Context, tenant id.Tenant, in Input) (Simulation, error) {
	draft, simulation := cmp.Or(in.Draft, &agents.Patch{}), id.New[id.Simulation]()
	if err := s.check(ctx, tenant, in.AgentID, *draft); fault.Is(err, fault.KindNotFound) {
		return Simulation{}, fault.Invalid("agent_id", "no such agent")
	} else if err != nil {
		return Simulation{}, err
	}
	err := s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		var batch pgx.Batch
		batch.Queue(sqlInsert, tenant, simulation, in.AgentID, db.JSON{Value: cmp.Or(in.Contact, &Contact{})}, db.JSON{Value: draft}, db.JSON{Value: encode(NewSession())}, lifetime)
		batch.Queue(sqlPushOut, tenant, maxSimulations)
		return tx.SendBatch(ctx, &batch).Close()
	})
	if err != nil {
		return Simulation{}, err
	}
	return s.Get(ctx, tenant, simulation)
}

// check refuses a draft that could not be saved.
func (s *Service) check(ctx context.Context, tenant id.Tenant, agent id.Agent, draft agents.Patch) error {
	_, err := s.Loader.Agents.Preview(ctx, tenant, agent, draft)
	if refused, ok := errors.AsType[*fault.Error](err); ok && refused.Field != "" {
		return fault.Invalid("draft."+refused.Field, "%s", refused.Message)
	}
	return err
}

// Update changes the contact or the draft. A turn that is running keeps those that it has.
func (s *Service) Update(ctx context.Context, tenant id.Tenant, simulation id.Simulation, patch Patch) (Simulation, error) {
	r, err := s.find(ctx, tenant, simulation)
	if err == nil && patch.Draft != nil {
		err = s.check(ctx, tenant, r.agent, *patch.Draft)
	}
	if err == nil {
		err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
			_, err := tx.Exec(ctx, sqlSetUp, tenant, simulation, db.JSON{Value: patch.Contact}, db.JSON{Value: patch.Draft})
			return err
		})
	}
	if err != nil {
		return Simulation{}, err
	}
	return s.Get(ctx, tenant, simulation)
}

func (s *Service) find(ctx context.Context, tenant id.Tenant, simulation id.Simulation) (r *record, err error) {
	err = s.DB.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		r, err = read(ctx, tx, sqlRead, tenant, simulation)
		return err
	})
	return r, err
}

// Get reads a simulation.
func (s *Service) Get(ctx context.Context, tenant id.Tenant, simulation id.Simulation) (Simulation, error) {
	r, err := s.find(ctx, tenant, simulation)
	if err != nil {
		return Simulation{}, err
	}
	session, c := r.session, r.session.Conversation
	view := Simulation{ID: r.id, AgentID: r.agent, Contact: r.contact, State: "idle", Status: c.Status, StatusName: c.StatusName, Reason: c.Reason, ReasonDetail: c.ReasonDetail,
		Tags: session.Tags, Messages: session.Messages, Conversions: session.Conversions, Approvals: session.Requests, Turns: session.Turns, ExpiresAt: r.expiresAt}
	if r.leased {
		view.State = running
	} else if session.paused() {
		view.State = "paused"
	}
	for _, request := range view.Approvals {
		request.ConversationID, request.ExpiresAt = id.Conversation(r.id), r.expiresAt
	}
	if n := len(view.Turns); n > 0 {
		view.Trace, err = s.trace(ctx, r, view.Turns[n-1])
	}
	return view, err
}

// Trace explains one of a simulation's turns.
func (s *Service) Trace(ctx context.Context, tenant id.Tenant, simulation id.Simulation, turn id.Turn) (*turns.Trace, error) {
	r, err := s.find(ctx, tenant, simulation)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(r.session.Turns, func(t turns.Turn) bool { return t.ID == turn })
	if i < 0 {
		return nil, fault.NotFound("turn")
	}
	return s.trace(ctx, r, r.session.Turns[i])
}

func (s *Service) trace(ctx context.Context, r *record, turn turns.Turn) (*turns.Trace, error) {
	var trace turns.Trace
	err := s.DB.InTenant(ctx, r.tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sqlReadTrace, r.tenant, r.id, turn.ID).Scan(db.JSON{Value: &trace})
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, fault.NotFound("simulation")
	} else if err != nil {
		return nil, err
	}
	prices, err := s.Reports.Prices(ctx, r.tenant)
	trace.Turn = turn // it may have been interrupted since
	trace.Price(prices)
	return &trace, err
}

// Estimate tells what an agent, with a draft's changes, adds to each request to its model.
func (s *Service) Estimate(ctx context.Context, tenant id.Tenant, agent id.Agent, draft agents.Patch) (agents.Estimate, error) {
	stage, err := s.stage(ctx, &record{tenant: tenant, agent: agent, draft: draft})
	if err != nil {
		return agents.Estimate{}, err
	}
	return stage.Agent.Estimate(), nil
}
