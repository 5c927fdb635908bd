package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"testing"
)

var loopback = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}

// wantError fails unless err contains want, or is nil when want is empty.
func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if (err == nil) != (want == "") || (err != nil && !strings.Contains(err.Error(), want)) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func TestCheckAddress(t *testing.T) {
	t.Parallel()
	guard := New([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16"), netip.MustParsePrefix("fd00:1::/32")})
	for _, tc := range []struct{ scheme, addr, want string }{
		{"https", "11.0.0.1", ""},
		{"https", "2a00::1", ""},
		{"http", "11.0.0.1", "use https"},
		{"http", "10.1.2.3", ""},
		{"https", "::ffff:10.1.2.3", ""},
		{"http", "fd00:1::5%eth0", ""},
		{"https", "10.2.0.1", "10.2.0.1: it is a private or reserved address (the operator can allow it with PROSA_EGRESS_ALLOW)"},
		{"https", "127.0.0.1", "private"},
		{"https", "0.0.0.0", "private"},
		{"https", "100.64.0.1", "private"},
		{"https", "169.254.1.1", "private"},
		{"https", "172.16.0.1", "private"},
		{"https", "192.168.0.1", "private"},
		{"https", "::1", "private"},
		{"https", "::ffff:127.0.0.1", "private"},
		{"https", "64:ff9b::a00:1", "private"},
		{"https", "2002:a00:1::1%eth0", "private"},
		{"https", "fe80::1%eth0", "private"},
	} {
		t.Run(tc.scheme+" "+tc.addr, func(t *testing.T) {
			t.Parallel()
			wantError(t, guard.check(tc.scheme, netip.MustParseAddr(tc.addr)), tc.want)
		})
	}
}

func TestCheckURL(t *testing.T) {
	t.Parallel()
	noDNS := &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return nil, errors.New("no name server")
	}}
	for _, tc := range []struct {
		url   string
		allow []netip.Prefix
		want  string
	}{
		{"https://not-yet.invalid:8443/mcp", nil, ""},
		{"http://not-yet.invalid/mcp", nil, "use https"},
		{"https://127.0.0.1/mcp?key=hunter2", nil, "private"},
		{"https://[::1]/mcp", loopback, "private"},
		{"https://localhost/mcp", nil, "private"},
		{"http://localhost:3000/mcp", loopback, ""},
		{"https://ana:hunter2@shop.invalid", nil, "user name or password"},
		{"https://ana:hunter2@shop.invalid:port", nil, "not a valid https URL"},
		{"file:///schema.json", nil, "not a valid https URL"},
		{"shop.invalid/mcp", nil, "not a valid https URL"},
		{"", nil, "not a valid https URL"},
	} {
		t.Run(tc.url, func(t *testing.T) {
			t.Parallel()
			guard := New(tc.allow)
			guard.resolver = noDNS
			err := guard.CheckURL(t.Context(), tc.url)
			wantError(t, err, tc.want)
			if err != nil && strings.Contains(err.Error(), "hunter2") {
				t.Errorf("the error shows a secret: %v", err)
			}
		})
	}
}
