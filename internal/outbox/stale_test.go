package outbox

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/whatsapp"
)

func TestClaimThatGoesStaleWhileConnectingIsNotSent(t *testing.T) {
	t.Parallel()
	for _, http2 := range []bool{false, true} {
		for _, paused := range []time.Duration{0, time.Minute} {
			var received atomic.Bool
			meta := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				_, err := io.ReadAll(r.Body)
				received.Store(err == nil)
				_, _ = io.WriteString(w, `{"messages":[{"id":"wamid.1"}]}`)
			}))
			meta.EnableHTTP2 = http2
			meta.StartTLS()
			send := &Send{claimedAt: time.Now(), outgoing: whatsapp.Outgoing{To: whatsapp.Customer{Phone: "5531988887777"}, Element: elements.Text("hi")}}
			client := meta.Client()
			transport, _ := client.Transport.(*http.Transport)
			transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
				send.claimedAt = send.claimedAt.Add(-paused)
				return new(net.Dialer).DialContext(ctx, network, address)
			}

			(&Sender{Graph: whatsapp.NewClient(client, meta.URL)}).Do(t.Context(), send, whatsapp.Number{ID: "1", Token: "token"})
			meta.Close()
			if stale := paused > 0; received.Load() == stale || (send.refusal == refusedStale) != stale {
				t.Errorf("HTTP/2 %t, paused for %s: received %t, refusal %v", http2, paused, received.Load(), send.refusal)
			}
		}
	}
}
