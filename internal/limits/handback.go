package limits

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/inbox"
	"github.com/prosahq/prosa/internal/tenants"
)

// together is how many conversations are handed back at once, so that they share commits.
const together = 32

// The limit spreads a long halt's backlog over several runs of the job.
const sqlFreed = `
SELECT t.id, c.id FROM tenants t,
LATERAL (SELECT id FROM conversations WHERE tenant_id = t.id AND reason IN ('suspended', 'budget') AND reason <> t.halt
                                        AND (snoozed_until > now()) IS NOT TRUE LIMIT 500) c
WHERE t.halt <> 'suspended' AND ($1::uuid IS NULL OR t.id = $1)`

// sqlTranscribeLater has the coming turn transcribe the voice notes that a halt left unheard.
const sqlTranscribeLater = `
UPDATE files SET pending = true WHERE tenant_id = $1 AND kind = 'audio' AND size IS NOT NULL
AND message_id IN (SELECT id FROM messages WHERE conversation_id = $2 AND seq > $3)`

// handBack gives their agents the conversations that wait only for a halt that has ended.
// A person who takes one clears its reason, and so keeps it.
func (s *Service) handBack(ctx context.Context, only id.Tenant) error {
	rows, _ := s.DB.AcrossTenants().Query(ctx, sqlFreed, only)
	freed, err := pgx.CollectRows(rows, pgx.RowToStructByPos[inbox.Ref])
	if err != nil {
		return fmt.Errorf("find conversations that a halt held: %w", err)
	}
	var group errgroup.Group
	group.SetLimit(together)
	for _, ref := range freed {
		group.Go(func() error {
			var back inbox.HandBack
			err := s.Inbox.Share(ctx, ref, func(c *inbox.Change) error {
				if held := tenants.Halt(c.Reason); held != c.Halt && held.Err() != nil {
					back.Apply(c, "")
					c.Exec(sqlTranscribeLater, c.Tenant, c.ID, c.AnsweredSeq)
				}
				return nil
			}, back.Read)
			if fault.Is(err, fault.KindNotFound) {
				return nil
			}
			return err
		})
	}
	return group.Wait()
}
