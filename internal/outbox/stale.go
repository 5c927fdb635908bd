package outbox

import (
	"context"
	"net"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"github.com/prosahq/prosa/internal/whatsapp"
)

// staleClaim is under the time after which a frozen worker loses its leases and another sends in its place.
const staleClaim = 8 * time.Second

var refusedStale = &whatsapp.Error{Action: whatsapp.Retry, Message: "The worker paused before it could send."}

func (s *Send) stale() bool { return time.Since(s.claimedAt) > staleClaim }

// cutIfStale has a request cut off before its body if the claim is stale by then, and gives
// whether it was. A worker can freeze while it connects, long after it last looked at the time.
func (s *Send) cutIfStale(ctx context.Context) (_ context.Context, cut *atomic.Bool) {
	var conn net.Conn
	cut = new(atomic.Bool)
	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { conn = info.Conn },
		WroteHeaders: func() {
			if s.stale() {
				cut.Store(true)
				_ = conn.Close()
			}
		},
	}), cut
}
