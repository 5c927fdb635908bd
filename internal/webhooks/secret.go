package webhooks

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/prosahq/prosa/internal/id"
)

// Rotation asks for a new secret.
type Rotation struct {
	OverlapSeconds *int `json:"overlap_seconds,omitzero" minimum:"0" maximum:"604800" doc:"How long the old secret signs too. A day by default."`
}

const sqlRotate = `
UPDATE webhook_endpoints SET secret = $3, old_secret = secret, old_secret_until = now() + coalesce($4::int, 86400) * interval '1 second'
WHERE tenant_id = $1 AND id = $2 RETURNING ` + endpointColumns

// Rotate gives an endpoint a new secret, which the result has.
func (s *Store) Rotate(ctx context.Context, tenant id.Tenant, endpoint id.Endpoint, rotation Rotation) (Endpoint, error) {
	secret, sealed := s.newSecret(endpoint)
	rotated, err := s.change(ctx, tenant, sqlRotate, tenant, endpoint, sealed, rotation.OverlapSeconds)
	rotated.Secret = secret
	return rotated, err
}

func (s *Store) newSecret(endpoint id.Endpoint) (secret string, sealed []byte) {
	key := make([]byte, 32)
	rand.Read(key)
	return "whsec_" + base64.StdEncoding.EncodeToString(key), s.box.Seal(key, sealedFor(endpoint))
}

func sealedFor(endpoint id.Endpoint) string { return "webhook endpoint " + endpoint.String() }

// sign gives a webhook-signature, with one entry for each secret in force.
func (s *Store) sign(to target, event id.Event, at time.Time, payload []byte) (string, error) {
	signatures := make([]string, len(to.secrets))
	for i, sealed := range to.secrets {
		key, err := s.box.Open(sealed, sealedFor(to.endpoint))
		if err != nil {
			return "", err
		}
		signer, err := standardwebhooks.NewWebhookRaw(key)
		if err != nil {
			return "", err
		}
		if signatures[i], err = signer.Sign(event.String(), at, payload); err != nil {
			return "", err
		}
	}
	return strings.Join(signatures, " "), nil
}
