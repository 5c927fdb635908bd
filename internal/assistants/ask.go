package assistants

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

const (
	timeToDecide = time.Hour
	// maxPending bounds one key's share of the staff's attention.
	maxPending = 50
)

// Justification is embedded in the arguments of a tool that may need consent.
type Justification struct {
	Reason    string `json:"reason" minLength:"1" maxLength:"1000" doc:"Why, for the person who decides, in their language."`
	RequestID string `json:"request_id" minLength:"8" maxLength:"100" doc:"Make up a unique one for each new request, and repeat it when you retry: the same request_id never acts twice."`
}

func (j Justification) justification() Justification { return j }

// action is the arguments of a tool that may need consent.
type action interface {
	justification() Justification
	// plan refuses what could not be done, so that nobody is asked about it.
	plan(context.Context, call) (plan, error)
	run(context.Context, call, Consent) ([]id.Message, error)
}

// plan is what an action would do.
type plan struct {
	conversation id.Conversation
	contact      id.Contact
	needsConsent bool
	preview      Preview
}

func planFor(to inbox.Summary, needsConsent bool, preview Preview) plan {
	preview.ChannelID = to.ChannelID
	return plan{to.ID, to.Contact.ID, needsConsent, preview}
}

// guarded completes a tool whose every use is stored as a consent, even one that waits for nobody.
func guarded[A action](t tool) *tool {
	t.idempotent = true
	t.run = func(ctx context.Context, c call, consent Consent) ([]id.Message, error) {
		var stored A
		if err := json.Unmarshal(consent.Arguments, &stored); err != nil {
			return nil, err
		}
		return stored.run(ctx, c, consent)
	}
	return define(t, func(ctx context.Context, c call, asked A) (any, error) {
		consent, err := c.ask(ctx, &t, asked)
		if err != nil {
			return nil, err
		}
		return c.viewConsent(ctx, consent)
	})
}

// request is an action as it is stored.
type request struct {
	Justification
	tool string
	// arguments leave out the justification, which a retry may word differently.
	arguments jsontext.Value
	digest    []byte
}

func newRequest(t *tool, asked action) (r request, err error) {
	r = request{Justification: asked.justification(), tool: t.name}
	if strings.TrimSpace(r.Reason) == "" {
		return r, fault.Invalid("reason", "must not be blank")
	}
	var fields map[string]jsontext.Value
	if r.arguments, err = json.Marshal(asked); err == nil {
		err = json.Unmarshal(r.arguments, &fields)
	}
	if err != nil {
		return r, err
	}
	delete(fields, "reason")
	delete(fields, "request_id")
	if r.arguments, err = json.Marshal(fields, json.Deterministic(true), jsontext.ReorderRawObjects(true)); err != nil {
		return r, err
	}
	digest := sha256.Sum256(append([]byte(t.name), r.arguments...))
	r.digest = digest[:]
	return r, nil
}

// earlier finds the request that r repeats: the one with its request_id, or an equal one that still waits.
func (c call) earlier(q *db.Queue, r request, found *id.Consent) {
	*found = id.Consent{}
	q.Query(`
SELECT id, digest FROM (SELECT id, digest, 1 AS rank FROM consents WHERE tenant_id = $1 AND key_id = $2 AND request_id = $3
                        UNION ALL
                        SELECT id, digest, 2 FROM consents WHERE tenant_id = $1 AND key_id = $2 AND digest = $4 AND state = 'pending' AND expires_at > now()) c
ORDER BY rank LIMIT 1`, func(row pgx.Rows) error {
		var digest []byte
		if err := row.Scan(found, &digest); err != nil || bytes.Equal(digest, r.digest) {
			return err
		}
		return fault.Invalid("request_id", "was used for a different request; make up another")
	}, c.Tenant, c.Key, r.RequestID, r.digest)
}

const (
	sqlCountPending = `SELECT count(*) FROM consents WHERE tenant_id = $1 AND key_id = $2 AND state = 'pending' AND expires_at > now()`
	sqlInsert       = `
INSERT INTO consents (tenant_id, id, key_id, key_name, request_id, digest, tool, arguments, reason, preview, conversation_id, contact_id, state, expires_at, decided_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8::text::json, $9, $10::text::json, $11, $12, $13, now() + $14, CASE $13 WHEN 'running' THEN now() END)`
)

// ask stores a request, and carries it out at once if it needs nobody's consent.
func (c call) ask(ctx context.Context, t *tool, asked action) (Consent, error) {
	r, err := newRequest(t, asked)
	if err != nil {
		return Consent{}, err
	}
	var found id.Consent
	if err := c.DB.Run(ctx, db.Step{Tenant: c.Tenant, Read: func(q *db.Queue) { c.earlier(q, r, &found) }}); err != nil {
		return Consent{}, err
	} else if !found.IsZero() {
		return c.Get(ctx, c.Tenant, found)
	}
	p, err := asked.plan(ctx, c)
	if err != nil {
		return Consent{}, err
	}
	fresh, state, pending := id.New[id.Consent](), Running, 0
	if p.needsConsent && !c.Autonomous {
		state = Pending
	}
	err = c.DB.Run(ctx, db.Step{Tenant: c.Tenant, Lock: c.Key.Lock(), Read: func(q *db.Queue) {
		c.earlier(q, r, &found)
		q.Query(sqlCountPending, func(row pgx.Rows) error { return row.Scan(&pending) }, c.Tenant, c.Key)
	}, Write: func(q *db.Queue) error {
		if !found.IsZero() {
			return nil
		}
		if state == Pending && pending >= maxPending {
			return fault.Conflict("%d of your requests are already waiting for consent", maxPending)
		}
		found = fresh
		q.Exec(sqlInsert, c.Tenant, fresh, c.Key, c.Name, r.RequestID, r.digest, r.tool, string(r.arguments), r.Reason,
			db.JSON{Value: p.preview}, p.conversation, p.contact, state, timeToDecide)
		publish(q, c.Tenant, fresh, state)
		return nil
	}})
	if err != nil {
		return Consent{}, err
	}
	consent, err := c.Get(ctx, c.Tenant, found)
	switch {
	case err != nil || found != fresh:
		return consent, err
	case state == Pending:
		c.record(ctx, "ask-consent", "consent", fresh)
		return consent, nil
	}
	return c.carryOut(ctx, t, consent, c.Address)
}
