package webhooks

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/id"
)

const (
	// An endpoint gets one more request at once with each success, and half as many with each failure.
	minWindow, maxWindow = 8, 64
	// readAhead is how many deliveries a lane holds, and so the most that a killed worker repeats.
	readAhead = 256
	syncEvery = 100 * time.Millisecond
)

// backOff is the wait after each failure, about a day in all.
var backOff = []time.Duration{5 * time.Second, 30 * time.Second, 2 * time.Minute, 10 * time.Minute, 30 * time.Minute,
	time.Hour, 2 * time.Hour, 4 * time.Hour, 8 * time.Hour, 8 * time.Hour}

// lane delivers to one endpoint under its lease, which spares a write to claim each delivery.
type lane struct {
	store  *Store
	tenant id.Tenant
	target target
	lease  [16]byte

	window, flying int
	// taken are the deliveries that are waiting, flying, or finished and not yet saved.
	taken             map[id.Event]bool
	waiting, finished []*parcel
}

// parcel is a delivery in a lane.
type parcel struct {
	event   id.Event
	payload []byte
	tries   int
	attempt Attempt
}

// run returns when nothing is due, the lease is lost or stop is closed, once its requests have ended.
func (l *lane) run(ctx context.Context, stop <-chan struct{}) error {
	answers := make(chan *parcel, maxWindow)
	ticker := time.NewTicker(syncEvery)
	defer ticker.Stop()
	for open, due := true, true; ; {
		if due || len(l.waiting) == 0 && (l.flying == 0 || len(l.finished) >= maxWindow) {
			held, err := l.sync(ctx, open)
			if err != nil {
				return err
			}
			if open, due = open && held, false; !open {
				l.waiting = nil
			}
		}
		for ; l.flying < l.window && len(l.waiting) > 0; l.flying++ {
			p, to := l.waiting[0], l.target
			l.waiting = l.waiting[1:]
			go func() {
				p.attempt = l.store.send(ctx, to, p.event, p.payload)
				answers <- p
			}()
		}
		if l.flying == 0 {
			return l.release(ctx)
		}
		select {
		case p := <-answers:
			l.flying, l.finished = l.flying-1, append(l.finished, p)
			if l.window = min(l.window+1, maxWindow); !p.attempt.OK {
				l.window = max(l.window/2, minWindow)
			}
		case <-ticker.C:
			due = true
		case <-stop:
			open, stop, l.waiting = false, nil, nil
		}
	}
}

const sqlRenew = `
UPDATE webhook_endpoints
SET leased_until = now() + $4::interval, failing_since = CASE WHEN $5 THEN NULL WHEN $6 THEN coalesce(failing_since, now()) ELSE failing_since END
WHERE tenant_id = $1 AND id = $2 AND lease = $3 RETURNING enabled, ` + targetColumns

// NOT IN on a subquery is hashed, where <> ALL on a parameter is not.
const sqlDue = `
SELECT event_id, payload, tries FROM webhook_deliveries
WHERE tenant_id = $1 AND endpoint_id = $2 AND state = 'pending' AND due_at <= now() AND event_id NOT IN (SELECT unnest($3::uuid[]))
ORDER BY due_at LIMIT $4`

// sync saves what has finished, renews the lease and reads more, in one commit.
// It reports whether the lane may go on.
func (l *lane) sync(ctx context.Context, more bool) (held bool, err error) {
	var succeeded, gone bool
	for _, p := range l.finished {
		succeeded, gone = succeeded || p.attempt.OK, gone || p.attempt.Status == http.StatusGone
	}
	var read []*parcel
	err = l.store.db.Share(ctx, db.Step{
		Tenant: l.tenant,
		Read: func(q *db.Queue) {
			held, read, l.target.secrets = false, nil, nil
			q.Query(sqlRenew, func(row pgx.Rows) error { return row.Scan(&held, &l.target.url, &l.target.secrets) },
				l.tenant, l.target.endpoint, l.lease, leaseFor, succeeded, len(l.finished) > 0)
			if room := readAhead - len(l.waiting) - l.flying; more && room > 0 {
				q.Query(sqlDue, func(row pgx.Rows) error {
					p := new(parcel)
					read = append(read, p)
					return row.Scan(&p.event, &p.payload, &p.tries)
				}, l.tenant, l.target.endpoint, slices.Collect(maps.Keys(l.taken)), room)
			}
		},
		Write: func(q *db.Queue) error {
			for _, p := range l.finished {
				l.save(q, p)
			}
			return nil
		},
	})
	for _, p := range l.finished {
		delete(l.taken, p.event)
	}
	for _, p := range read {
		l.taken[p.event] = true
	}
	l.waiting, l.finished = append(l.waiting, read...), nil
	if err == nil && gone {
		return false, l.store.switchOff(ctx, l.tenant, l.target.endpoint, "it answered 410 Gone")
	}
	return held, err
}

// The log keeps a delivery's last 20 attempts. Matching tries makes a second run harmless.
// A plain join, if planned while the table was tiny, would go on reading all of it.
const sqlSave db.Bulk = `
UPDATE webhook_deliveries d
SET state = s.state, tries = s.tries + 1, due_at = now() + s.wait,
    attempts = CASE WHEN jsonb_array_length(d.attempts) < 20 THEN d.attempts ELSE d.attempts - 0 END || s.attempt
FROM unnest($1::uuid[], $2::uuid[], $3::int[], $4::text[], $5::interval[], $6::text[]::jsonb[]) AS s (endpoint_id, event_id, tries, state, wait, attempt)
CROSS JOIN LATERAL (SELECT ctid FROM webhook_deliveries WHERE endpoint_id = s.endpoint_id AND event_id = s.event_id AND tries = s.tries LIMIT 1) found
WHERE d.ctid = found.ctid`

func (l *lane) save(q *db.Queue, p *parcel) {
	state, wait := Failed, time.Duration(0)
	switch {
	case p.attempt.OK:
		state = Delivered
	case p.tries < len(backOff):
		state, wait = Pending, max(backOff[p.tries], min(p.attempt.retryAfter, time.Hour))
		wait += rand.N(wait / 10) //nolint:gosec // jitter
	}
	q.Add(sqlSave, l.target.endpoint, p.event, p.tries, string(state), wait, db.JSON{Value: p.attempt})
}

func (l *lane) release(ctx context.Context) error {
	return l.store.db.Share(ctx, db.Step{Tenant: l.tenant, Write: func(q *db.Queue) error {
		q.Exec(`UPDATE webhook_endpoints SET lease = NULL, leased_until = now() WHERE id = $1 AND lease = $2`, l.target.endpoint, l.lease)
		return nil
	}})
}

func (s *Store) switchOff(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, reason string) error {
	_, err := s.change(ctx, tenant,
		`UPDATE webhook_endpoints SET enabled = false, disabled_reason = $3 WHERE tenant_id = $1 AND id = $2 RETURNING `+endpointColumns, tenant, endpoint, reason)
	if errors.Is(err, errNoEndpoint) {
		return nil
	}
	return err
}
