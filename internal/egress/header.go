package egress

import (
	"net/http"
	"slices"

	"golang.org/x/net/http/httpguts"

	"github.com/prosahq/prosa/internal/fault"
)

const (
	maxHeaderNameBytes  = 100
	maxHeaderValueBytes = 16 << 10
)

// ownHeaders describe the connection or the body, which are not a tenant's to choose.
var ownHeaders = []string{
	"Accept-Encoding", "Connection", "Content-Encoding", "Content-Length", "Content-Type", "Expect", "Host",
	"Keep-Alive", "Proxy-Authorization", "Proxy-Connection", "Te", "Trailer", "Transfer-Encoding", "Upgrade",
}

// CheckHeaderName refuses, as the fault of field, a header that a tenant may not add to requests.
func CheckHeaderName(field, name string) error {
	switch {
	case !httpguts.ValidHeaderFieldName(name) || len(name) > maxHeaderNameBytes:
		// Not quoted: it may be a whole header line, secret and all.
		return fault.Invalid(field, "a header's name has 1 to %d letters, digits and hyphens, and no space or colon", maxHeaderNameBytes)
	case slices.Contains(ownHeaders, http.CanonicalHeaderKey(name)):
		return fault.Invalid(field, "Prosa sets %s itself", name)
	}
	return nil
}

// CheckHeaderValue refuses, as the fault of field, a value that no header can carry.
func CheckHeaderValue(field, value string) error {
	switch {
	case len(value) > maxHeaderValueBytes:
		return fault.Invalid(field, "%d bytes, limit %d", len(value), maxHeaderValueBytes)
	case !httpguts.ValidHeaderFieldValue(value):
		return fault.Invalid(field, "has a line break or another control character")
	}
	return nil
}
