package webhooks

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

const (
	sendTimeout = 15 * time.Second
	// keptBytes of an answer go in the log. Up to drainedBytes more are read, to keep the connection.
	keptBytes    = 500
	drainedBytes = 64 << 10
)

// Attempt is one request to an endpoint.
type Attempt struct {
	At         time.Time `json:"at"`
	OK         bool      `json:"ok" doc:"Whether the status was 2xx."`
	Status     int       `json:"status,omitzero" doc:"Absent if nothing answered."`
	DurationMS int64     `json:"duration_ms"`
	Response   string    `json:"response,omitzero" doc:"The first 500 bytes of the answer."`
	Error      string    `json:"error,omitzero" doc:"Why nothing answered."`

	retryAfter time.Duration
}

// target is what it takes to send to an endpoint.
type target struct {
	endpoint id.Endpoint
	url      string
	secrets  [][]byte
}

const targetColumns = `url, array_remove(ARRAY[secret, CASE WHEN old_secret_until > now() THEN old_secret END], NULL)`

// Ping sends an endpoint a "ping" event now, even if it is switched off. It is neither retried nor logged.
func (s *Store) Ping(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint) (Attempt, error) {
	to := target{endpoint: endpoint}
	err := s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, `SELECT `+targetColumns+` FROM webhook_endpoints WHERE tenant_id = $1 AND id = $2`, tenant, endpoint).Scan(&to.url, &to.secrets)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = errNoEndpoint
	}
	if err != nil {
		return Attempt{}, err
	}
	ping := Event{ID: id.New[id.Event](), Type: "ping", At: time.Now(), Data: map[string]any{"endpoint_id": endpoint}}
	payload, err := ping.payload().TextValue()
	if err != nil {
		return Attempt{}, err
	}
	return s.send(ctx, to, ping.ID, []byte(payload.String)), nil
}

func (s *Store) send(ctx context.Context, to target, event id.Event, payload []byte) Attempt {
	ctx, cancel := context.WithTimeout(ctx, sendTimeout)
	defer cancel()
	attempt := Attempt{At: time.Now()}
	response, err := s.post(ctx, to, event, attempt.At, payload)
	err = fault.WithoutURL(err)
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		attempt.Error = "no answer within " + sendTimeout.String()
	case err != nil:
		attempt.Error = db.Text(err.Error()[:min(len(err.Error()), keptBytes)])
	default:
		defer response.Body.Close()
		// The status decides, whatever becomes of the body.
		start, _ := io.ReadAll(io.LimitReader(response.Body, keptBytes))
		_, _ = io.CopyN(io.Discard, response.Body, drainedBytes)
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		attempt.OK, attempt.Status, attempt.Response = response.StatusCode/100 == 2, response.StatusCode, db.Text(string(start))
		attempt.retryAfter = time.Duration(seconds) * time.Second //nolint:gosec // 16 bits
	}
	attempt.DurationMS = time.Since(attempt.At).Milliseconds()
	return attempt
}

func (s *Store) post(ctx context.Context, to target, event id.Event, at time.Time, payload []byte) (*http.Response, error) {
	signature, err := s.sign(to, event, at, payload)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, to.url, bytes.NewReader(payload))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Prosa")
	request.Header.Set(standardwebhooks.HeaderWebhookID, event.String())
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(at.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return s.client.Do(request)
}
