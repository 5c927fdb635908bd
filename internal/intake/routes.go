package intake

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/prosahq/prosa/internal/channels"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/whatsapp"
)

// maxSecrets bounds the work that an unsigned body can cause by naming many numbers.
const maxSecrets = 16

var errSignature = errors.New("bad signature")

// webhook is one POST, not yet trusted.
type webhook struct {
	addressed id.Channel
	body      []byte
	signature string
	changes   []whatsapp.Change
}

// signer is the Meta app that signed a webhook.
type signer struct {
	// channel is one that was connected with its secret.
	channel *channels.Live
	// numbers are those of the webhook that were. Any other is ignored.
	numbers map[string]*channels.Live
	// sealed, unless nil, is why one of the webhook's numbers could not be told. Meta must deliver it again.
	sealed error
}

// routes remembers the channel of each number. What it remembers is only ever
// acted on in a step, which refuses it if the tenant's settings have changed.
type routes struct {
	store    *channels.Store
	byNumber sync.Map // phone number id to *channels.Live
}

// verify finds the app that signed a webhook. An app has one callback for all its
// numbers, so the numbers in the body decide, and the URL only when they do not.
func (r *routes) verify(ctx context.Context, hook *webhook, fresh bool) (*signer, error) {
	var numbers []string
	for _, change := range hook.changes {
		numbers = append(numbers, change.PhoneNumberID)
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)

	if !fresh {
		var known []*channels.Live
		for _, number := range numbers {
			if channel, ok := r.byNumber.Load(number); ok {
				known = append(known, channel.(*channels.Live)) //nolint:forcetypeassert // all that is stored
			}
		}
		if found := hook.signerAmong(known); found != nil && len(found.numbers) == len(numbers) {
			return found, nil
		}
	}

	candidates, sealed := r.store.RouteNumbers(ctx, numbers)
	if sealed != nil && !errors.Is(sealed, channels.ErrSealed) {
		return nil, sealed
	}
	for _, number := range numbers {
		r.byNumber.Delete(number)
	}
	for _, channel := range candidates {
		r.byNumber.Store(channel.Number.ID, channel)
	}
	refusal := errSignature
	switch addressed, err := r.store.Route(ctx, hook.addressed); {
	case err == nil:
		candidates = slices.Insert(candidates, 0, addressed)
	case errors.Is(err, channels.ErrSealed):
		refusal = err
	case !fault.Is(err, fault.KindNotFound):
		return nil, err
	}
	if found := hook.signerAmong(candidates); found != nil {
		found.sealed = sealed
		return found, nil
	}
	return nil, cmp.Or(sealed, refusal)
}

func (hook *webhook) signerAmong(candidates []*channels.Live) *signer {
	var tried []string
	for _, candidate := range candidates {
		secret := candidate.AppSecret
		if slices.Contains(tried, secret) || len(tried) == maxSecrets {
			continue
		}
		if tried = append(tried, secret); !whatsapp.Verify(hook.body, hook.signature, secret) {
			continue
		}
		found := &signer{channel: candidate, numbers: map[string]*channels.Live{}}
		for _, channel := range candidates {
			if channel.AppSecret == secret {
				found.numbers[channel.Number.ID] = channel
			}
		}
		return found
	}
	return nil
}
