package localpg

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
)

// FreePort finds a loopback port for another process to listen on. It is below those
// that the system hands out, one of which could be taken before that process starts.
func FreePort(ctx context.Context) (port string, err error) {
	for range 100 {
		port = strconv.Itoa(20_000 + rand.N(12_000)) //nolint:gosec // no secret
		var listener net.Listener
		if listener, err = new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return port, listener.Close()
		}
	}
	return "", fmt.Errorf("find a free port: %w", err)
}
