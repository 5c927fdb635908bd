package monitor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
)

const (
	lookEvery = 15 * time.Second
	// postTimeout is also how long a process keeps its claim on an alert.
	postTimeout = 10 * time.Second
)

// alerter tells the operator when trouble starts and ends. Every process runs one, and
// the row of each alert lets only one of them speak.
type alerter struct {
	db                *db.DB
	client            *http.Client
	url, installation string

	// before is what the last look found. News must hold for two looks, which a restart does not.
	before map[string]bool
	// lostAt is when PostgreSQL stopped answering, and saidLost whether the operator knows.
	lostAt   time.Time
	saidLost bool
}

func newAlerter(database *db.DB, url, installation string) *alerter {
	return &alerter{db: database, client: egress.Trusted(), url: url, installation: installation, before: map[string]bool{}}
}

func (a *alerter) run(ctx context.Context) {
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for {
		if err := a.check(ctx); err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "the operator's alerts will be tried again", "error", err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// The first process to come back records the outage, so that only one reports its end.
const sqlWasLost = `
INSERT INTO operator_alerts AS a (name, firing) VALUES ($1, true)
ON CONFLICT (name) DO UPDATE SET firing = true WHERE a.changed_at < now() - $2::interval`

func (a *alerter) check(ctx context.Context) error {
	conditions, err := look(ctx, a.db)
	if err == nil && a.saidLost {
		_, err = a.db.AcrossTenants().Exec(ctx, sqlWasLost, databaseUnreachable, time.Since(a.lostAt))
	}
	if err != nil {
		return a.lost(ctx, err)
	}
	a.lostAt, a.saidLost = time.Time{}, false
	for _, c := range append(conditions, condition{databaseUnreachable, false, "PostgreSQL can be reached again."}) {
		before, looked := a.before[c.name]
		if a.before[c.name] = c.firing; looked && before == c.firing {
			if err := a.announce(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// lost speaks for this process alone, since there is no database to agree in.
func (a *alerter) lost(ctx context.Context, cause error) error {
	clear(a.before)
	switch {
	case ctx.Err() != nil, a.saidLost:
	case a.lostAt.IsZero():
		a.lostAt = time.Now()
	default:
		host, _ := os.Hostname()
		text := fmt.Sprintf("PostgreSQL cannot be reached from %s. Meta keeps the webhooks that are refused, and delivers them again.", host)
		if err := a.post(ctx, condition{databaseUnreachable, true, text}); err != nil {
			return err
		}
		a.saidLost = true
	}
	return cause
}

const (
	sqlClaim = `
INSERT INTO operator_alerts AS a (name, firing, claimed_until) SELECT $1, NOT $2, now() + $3::interval
WHERE $2 <> EXISTS (SELECT FROM operator_alerts WHERE name = $1 AND firing)
ON CONFLICT (name) DO UPDATE SET claimed_until = excluded.claimed_until WHERE a.firing <> $2 AND a.claimed_until <= now()`
	sqlAnnounced = `UPDATE operator_alerts SET firing = $2, changed_at = now(), claimed_until = now() WHERE name = $1`
)

// announce posts a condition that is news. If that fails, the claim lapses before the next look.
func (a *alerter) announce(ctx context.Context, c condition) error {
	// A post that was made must be recorded, even by a process that is stopping.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), postTimeout+queryTimeout)
	defer cancel()
	claimed, err := a.db.AcrossTenants().Exec(ctx, sqlClaim, c.name, c.firing, postTimeout)
	if err != nil || claimed.RowsAffected() == 0 {
		return err
	}
	if err := a.post(ctx, c); err != nil {
		return err
	}
	_, err = a.db.AcrossTenants().Exec(ctx, sqlAnnounced, c.name, c.firing)
	return err
}

func (a *alerter) post(ctx context.Context, c condition) error {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	status, heading := "resolved", "Resolved"
	if c.firing {
		status, heading = "firing", "Alert"
	}
	source := "Prosa"
	if a.installation != "" {
		source += " at " + a.installation
	}
	body, _ := json.Marshal(map[string]string{ // strings always encode
		"text":  fmt.Sprintf("%s (%s): %s", heading, source, c.text),
		"alert": c.name, "status": status, "installation": a.installation, "at": time.Now().UTC().Format(time.RFC3339),
	})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := a.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("PROSA_ALERT_URL answered %d", response.StatusCode)
	}
	slog.InfoContext(ctx, "the operator was alerted", "alert", c.name, "status", status)
	return nil
}
