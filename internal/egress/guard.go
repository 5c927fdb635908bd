// Package egress is the one door out for URLs that tenants supply. It keeps
// them from reaching the operator's private network, and bounds what a slow or
// endless server can cost.
package egress

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"code.dny.dev/ssrf"
)

// lookupTimeout keeps a slow name server from holding up a set-up request.
const lookupTimeout = 3 * time.Second

// RefusedError reports a destination that was not contacted. Trying again does
// not help: the URL or the operator's settings must change.
type RefusedError struct {
	// Address is an IP address, a host, or a redirect's target without its query.
	Address string
	// Cause is the rule that the address breaks.
	Cause string

	allowable bool // PROSA_EGRESS_ALLOW would lift the refusal
}

func (e *RefusedError) Error() string {
	msg := "refused to connect to " + e.Address + ": " + e.Cause
	if e.allowable {
		msg += " (the operator can allow it with PROSA_EGRESS_ALLOW)"
	}
	return msg
}

// Guard decides which addresses a tenant's URL may reach: public ones over
// https on any port, and the allowed networks over https or plain http.
type Guard struct {
	allow    []netip.Prefix
	public   *ssrf.Guardian
	resolver *net.Resolver
	client   *http.Client
}

// New returns a Guard that also admits the given networks, though private.
func New(allow []netip.Prefix) *Guard {
	g := &Guard{allow: slices.Clone(allow), public: ssrf.New(), resolver: net.DefaultResolver}
	g.client = newClient(g.control("https"), g.control("http"))
	return g
}

// Client returns the Guard's one client, whose connections all callers share.
// It checks each address as it dials, so a name cannot change its answer after
// [Guard.CheckURL]. A refusal is a [*RefusedError] in the error's chain.
func (g *Guard) Client() *http.Client { return g.client }

// CheckURL tells someone who is saving a URL that [Guard.Client] would refuse
// it. A name that does not resolve yet passes. Errors never repeat the URL's
// password, path or query, which may be secret.
func (g *Guard) CheckURL(ctx context.Context, rawURL string) error {
	u, err := url.Parse(rawURL)
	if err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http") {
		return errors.New("not a valid https URL, such as https://example.com/path")
	}
	if u.User != nil {
		return errors.New("the URL must not contain a user name or password")
	}
	if u.Scheme == "http" && len(g.allow) == 0 {
		return refusePlainHTTP(u.Hostname())
	}

	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addrs, _ := g.resolver.LookupNetIP(ctx, "ip", u.Hostname())
	// The dialer tries each address of a name, so one that passes is enough.
	var refusal error
	for _, addr := range addrs {
		if refusal = g.check(u.Scheme, addr); refusal == nil {
			break
		}
	}
	return refusal
}

func (g *Guard) control(scheme string) dialControl {
	return func(_, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return fmt.Errorf("check address: %w", err)
		}
		return g.check(scheme, target.Addr())
	}
}

func (g *Guard) check(scheme string, addr netip.Addr) error {
	// A prefix contains no address that has a zone or is IPv4 written as IPv6.
	addr = addr.Unmap().WithZone("")
	switch {
	case slices.ContainsFunc(g.allow, func(p netip.Prefix) bool { return p.Contains(addr) }):
		return nil
	case g.public.SafeAddr(addr) != nil:
		return &RefusedError{Address: addr.String(), Cause: "it is a private or reserved address", allowable: true}
	case scheme != "https":
		return refusePlainHTTP(addr.String())
	}
	return nil
}

func refusePlainHTTP(address string) error {
	return &RefusedError{Address: address, Cause: "plain http is only for allowed private networks; use https", allowable: true}
}
