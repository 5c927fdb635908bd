package httpapi

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/accounts"
)

const (
	sessionCookie = "prosa_session"
	passCookie    = "prosa_browser"
	passLife      = 365 * 24 * time.Hour
)

// browsers is how the API deals with them: cookies, origins and addresses.
type browsers struct {
	secure  bool
	origins *http.CrossOriginProtection
	proxies []netip.Prefix
}

func newBrowsers(publicURL string, proxies []netip.Prefix) browsers {
	b := browsers{origins: http.NewCrossOriginProtection(), proxies: proxies}
	if public, err := url.Parse(publicURL); err == nil {
		b.secure = public.Scheme == "https"
		// A proxy may rewrite Host. An address with no origin just adds none.
		_ = b.origins.AddTrustedOrigin(public.Scheme + "://" + public.Host)
	}
	return b
}

// cookieName has, under https, the prefix that keeps other subdomains from setting the cookie.
func (b browsers) cookieName(name string) string {
	if b.secure {
		return "__Host-" + name
	}
	return name
}

func (b browsers) cookie(request *http.Request, name string) string {
	found, err := request.Cookie(b.cookieName(name))
	if err != nil {
		return ""
	}
	return found.Value
}

// setCookie with a negative life deletes it.
func (b browsers) setCookie(w http.ResponseWriter, name, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure follows the public address
		Name: b.cookieName(name), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		Secure: b.secure, HttpOnly: true, SameSite: http.SameSiteLaxMode,
	})
}

func (b browsers) client(request *http.Request) accounts.Client {
	return accounts.Client{Address: b.address(request), Pass: b.cookie(request, passCookie)}
}

// address reads X-Forwarded-For from the right, for as long as a trusted proxy
// vouches for the next entry. What is further left, the client may have written.
func (b browsers) address(request *http.Request) netip.Addr {
	nearest := parseAddress(request.RemoteAddr)
	for _, hop := range slices.Backward(strings.Split(strings.Join(request.Header.Values("X-Forwarded-For"), ","), ",")) {
		next := parseAddress(strings.TrimSpace(hop))
		if !next.IsValid() || !slices.ContainsFunc(b.proxies, func(proxy netip.Prefix) bool { return proxy.Contains(nearest) }) {
			break
		}
		nearest = next
	}
	return nearest
}

// parseAddress takes an address with a port or without.
func parseAddress(text string) netip.Addr {
	address, err := netip.ParseAddr(text)
	if err != nil {
		withPort, _ := netip.ParseAddrPort(text)
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}
