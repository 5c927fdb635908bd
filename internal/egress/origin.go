package egress

import (
	"net/url"
	"strings"
)

// Origin gives a URL's scheme, host and port, written so that equal origins are equal
// strings: in lower case, and without the scheme's default port.
func Origin(u *url.URL) string {
	host := strings.ToLower(u.Host)
	if port := u.Port(); port == "" || u.Scheme == "https" && port == "443" || u.Scheme == "http" && port == "80" {
		host = strings.TrimSuffix(host, ":"+port)
	}
	return u.Scheme + "://" + host
}
