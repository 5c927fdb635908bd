package outreach

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
)

// Receipt says what a request did.
type Receipt struct {
	ConversationID id.Conversation  `json:"conversation_id"`
	Messages       []*inbox.Message `json:"messages" nullable:"false" doc:"What it queued, each in its present state. A long text becomes several."`
	Repeated       bool             `json:"repeated" doc:"The request had been made before, and did nothing this time."`
	Warnings       []string         `json:"warnings,omitzero" doc:"What was asked for and left undone, and why."`
}

// done is what is stored of a request.
type done struct {
	Conversation id.Conversation `json:"conversation"`
	// First and Last are the places of the messages that it added.
	First    int      `json:"first"`
	Last     int      `json:"last"`
	Warnings []string `json:"warnings,omitzero"`
	Repeated bool     `json:"repeated,omitzero"`
	// Attempt tells the request's own record, met again after a commit whose outcome was unknown.
	Attempt string `json:"attempt"`
}

// plan is a request that has been checked and is ready to apply.
type plan struct {
	ref   inbox.Ref
	needs []inbox.Need
	apply func(*inbox.Change, *done) error
}

// once applies a request's plan and records that it did, in one commit. If the caller's
// key has been used, it answers as it did then, however things have changed since.
func (s *Service) once(ctx context.Context, caller Caller, request any, prepare func() (plan, error)) (Receipt, error) {
	encoded, err := json.Marshal(request)
	if err != nil {
		return Receipt{}, err
	}
	digest, attempt, key := sha256.Sum256(encoded), rand.Text(), caller.Key
	if key == "" {
		key = attempt
	}
	var result *done
	lookUp := func(q *db.Queue) {
		result = nil
		q.Query(`SELECT digest, reply FROM requests WHERE tenant_id = $1 AND key = $2`, func(row pgx.Rows) error {
			var stored []byte
			if err := row.Scan(&stored, db.JSON{Value: &result}); err != nil || bytes.Equal(stored, digest[:]) {
				return err
			}
			return errKeyReused
		}, caller.Tenant, key)
	}
	if caller.Key != "" {
		if err := s.DB.Run(ctx, db.Step{Tenant: caller.Tenant, Read: lookUp}); err != nil {
			return Receipt{}, err
		}
	}
	if result == nil {
		p, err := prepare()
		if err != nil {
			return Receipt{}, err
		}
		err = s.Inbox.Apply(ctx, p.ref, func(c *inbox.Change) error {
			if result != nil {
				return nil
			}
			result = &done{Conversation: c.ID, First: c.LastSeq + 1, Attempt: attempt}
			c.By = inbox.Actor{Author: caller.Author, Name: caller.Name, User: caller.User}
			err := p.apply(c, result)
			result.Last = c.LastSeq
			c.Exec(`INSERT INTO requests (tenant_id, key, digest, reply) VALUES ($1, $2, $3, $4::text::json)`, c.Tenant, key, digest[:], db.JSON{Value: result})
			return err
		}, append(p.needs, func(c *inbox.Change) { lookUp(c.Queue) })...)
		if db.Violates(err, "one_request_per_key") { // at the same moment, for another conversation
			err = errKeyReused
		}
		if err != nil {
			return Receipt{}, err
		}
	}

	receipt := Receipt{ConversationID: result.Conversation, Repeated: result.Repeated || result.Attempt != attempt, Warnings: result.Warnings}
	err = s.DB.Run(ctx, db.Step{Tenant: caller.Tenant, Read: func(q *db.Queue) {
		inbox.ReadMessages(q, inbox.Ref{Tenant: caller.Tenant, ID: result.Conversation}, result.First, result.Last, &receipt.Messages)
	}})
	if receipt.Messages == nil {
		receipt.Messages = []*inbox.Message{}
	}
	return receipt, err
}

var errKeyReused = fault.Invalid("header.Idempotency-Key", "was used for a different request")

// ForgetRequests removes the keys of all tenants that are over 30 days old.
func (s *Service) ForgetRequests(ctx context.Context) error {
	_, err := s.DB.AcrossTenants().Exec(ctx, `DELETE FROM requests WHERE created_at < now() - interval '30 days'`)
	return err
}
