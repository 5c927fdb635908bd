package channels

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

const (
	checkTimeout = 20 * time.Second
	maxChannels  = 1000
)

// ErrMetaUnavailable means that Meta could not say whether a number is in order.
// The errors that wrap it are fit to show.
var ErrMetaUnavailable = errors.New("the number could not be checked with Meta; try again shortly")

const sqlCount = `SELECT count(*) FROM channels WHERE tenant_id = $1 AND disconnected_at IS NULL`

const sqlConnect = `
INSERT INTO channels AS c (tenant_id, id, name, waba_id, display_number, verified_name, secrets, agent_id, pix, copilot_agent_id, copilot_ahead, phone_number_id)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)
ON CONFLICT (tenant_id, phone_number_id) DO UPDATE
SET name = $3, waba_id = $4, display_number = $5, verified_name = $6, secrets = $7, agent_id = $8, pix = $9,
    copilot_agent_id = $10, copilot_ahead = $11, disconnected_at = NULL
WHERE c.disconnected_at IS NOT NULL
RETURNING id`

// Create connects a number, once Meta confirms that the token reaches it. A number
// that the tenant had before gets its old channel back, with its conversations.
func (s *Store) Create(ctx context.Context, tenant id.Tenant, in Input) (Channel, error) {
	r := &record{ID: id.New[id.Channel](), PhoneNumberID: strings.TrimSpace(in.PhoneNumberID), tenant: tenant}
	err := r.apply(Patch{Name: &in.Name, WABAID: &in.WABAID, AccessToken: &in.AccessToken, AppSecret: &in.AppSecret,
		VerifyToken: &in.VerifyToken, AgentID: in.AgentID, Pix: &in.Pix, CopilotPatch: in.CopilotPatch})
	if err == nil {
		err = s.confirm(ctx, r)
	}
	if err == nil {
		err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
			if err := tx.QueryRow(ctx, sqlConnect, append(s.arguments(r), r.PhoneNumberID)...).Scan(&r.ID); err != nil {
				return err
			}
			// The insert locked the tenant's revision, so the count is exact.
			var count int
			if err := tx.QueryRow(ctx, sqlCount, tenant).Scan(&count); err != nil || count <= maxChannels {
				return err
			}
			return fault.Conflict("a tenant can have %d channels; delete one first", maxChannels)
		})
	}
	if errors.Is(err, pgx.ErrNoRows) || db.Violates(err, "channels_number") {
		return Channel{}, fault.Conflict("this number is already connected to a channel; delete that one first")
	}
	return s.saved(ctx, r, err, true)
}

const sqlUpdate = `
UPDATE channels SET name = $3, waba_id = $4, display_number = $5, verified_name = $6, secrets = $7, agent_id = $8, pix = $9,
                    copilot_agent_id = $10, copilot_ahead = $11
WHERE tenant_id = $1 AND id = $2`

// Update changes a channel. A new token or account is confirmed with Meta first.
func (s *Store) Update(ctx context.Context, tenant id.Tenant, channel id.Channel, patch Patch) (Channel, error) {
	return s.update(ctx, tenant, channel, patch, patch.AccessToken != nil || patch.WABAID != nil)
}

// Check asks Meta again about the token, the number and the app's subscription.
func (s *Store) Check(ctx context.Context, tenant id.Tenant, channel id.Channel) (Channel, error) {
	return s.update(ctx, tenant, channel, Patch{}, true)
}

func (s *Store) update(ctx context.Context, tenant id.Tenant, channel id.Channel, patch Patch, ask bool) (Channel, error) {
	asked, err := s.connected(ctx, tenant, channel)
	if err == nil {
		err = asked.apply(patch)
	}
	if err == nil {
		if asked.Warnings = nil; ask {
			err = s.confirm(ctx, asked)
		}
	}
	if err != nil {
		return Channel{}, err
	}
	// Read again under a lock, which must not be held while Meta is asked.
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		r, err := s.one(ctx, tx, sqlConnected+` FOR NO KEY UPDATE OF c`, tenant, channel)
		if err == nil {
			err = r.apply(patch)
		}
		if err != nil {
			return err
		}
		if ask {
			if r.number() != asked.number() {
				return fault.Conflict("the channel's token or account changed while Meta was being asked; try again")
			}
			r.DisplayNumber, r.VerifiedName = asked.DisplayNumber, asked.VerifiedName
		}
		_, err = tx.Exec(ctx, sqlUpdate, s.arguments(r)...)
		return err
	})
	return s.saved(ctx, asked, err, ask)
}

// confirm proves that the token reaches the number, and notes what Meta says of it.
func (s *Store) confirm(ctx context.Context, r *record) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	info, err := s.graph.CheckNumber(ctx, r.number())
	if e, ok := errors.AsType[*whatsapp.Error](err); ok && (e.Action == whatsapp.Retry || e.Action == whatsapp.SlowNumber) {
		return fmt.Errorf("%w (%w)", ErrMetaUnavailable, err)
	}
	if err != nil {
		return fault.Invalid("", "Meta did not confirm the number: %v", err)
	}
	r.DisplayNumber, r.VerifiedName = db.Text(info.DisplayNumber), db.Text(info.VerifiedName)
	if info.Status != "" && info.Status != "CONNECTED" {
		r.Warnings = append(r.Warnings, "Meta gives the number's status as "+info.Status+". It can send only when CONNECTED: register it in WhatsApp Manager.")
	}
	return nil
}

// saved gives the reply to a write that ended in err, after subscribing the app if told to.
func (s *Store) saved(ctx context.Context, r *record, err error, subscribe bool) (Channel, error) {
	if db.Violates(err, "channels_agent") {
		return Channel{}, fault.Invalid("agent_id", "no such agent")
	} else if db.Violates(err, "channels_copilot") {
		return Channel{}, fault.Invalid("copilot_agent_id", "no such agent")
	} else if err != nil {
		return Channel{}, err
	}
	channel, err := s.Get(ctx, r.tenant, r.ID)
	if channel.Warnings = r.Warnings; err != nil || !subscribe {
		return channel, err
	}
	if s.Confirmed != nil {
		if err := s.Confirmed(ctx, r.tenant, r.ID); err != nil {
			return channel, err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	switch subscription, err := s.graph.Subscribe(ctx, r.number()); {
	case err != nil:
		channel.Warnings = append(channel.Warnings, "No messages arrive until the app is subscribed to the WhatsApp Business Account, which failed: "+err.Error())
	case subscription.OverrideURL != "" && !strings.HasPrefix(subscription.OverrideURL, s.webhookURL):
		channel.Warnings = append(channel.Warnings, "Meta sends this account's messages to "+subscription.OverrideURL+". Change that override_callback_uri to the webhook_url, or remove it.")
	}
	return channel, nil
}

// Delete disconnects a channel. Its conversations stay.
func (s *Store) Delete(ctx context.Context, tenant id.Tenant, channel id.Channel) error {
	return s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		changed, err := tx.Exec(ctx, `
UPDATE channels SET disconnected_at = now(), secrets = NULL, agent_id = NULL, copilot_agent_id = NULL
 WHERE tenant_id = $1 AND id = $2 AND disconnected_at IS NULL`, tenant, channel)
		if err == nil && changed.RowsAffected() == 0 {
			return errNotFound
		}
		return err
	})
}
