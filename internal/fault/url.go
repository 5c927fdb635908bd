package fault

import (
	"errors"
	"net/url"
)

// WithoutURL gives the cause of a failed HTTP request. The error of net/http
// quotes the URL, which may hold a token. Any other error is returned as it is.
func WithoutURL(err error) error {
	if quoting, ok := errors.AsType[*url.Error](err); ok {
		return quoting.Err
	}
	return err
}
