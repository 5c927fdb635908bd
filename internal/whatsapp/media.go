package whatsapp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
)

// Download fetches a customer's file and returns it with its MIME type, which
// may have parameters. A file of more than maxBytes is a [Permanent] error. The
// token goes only to Meta's hosts and to the client's Graph host.
func (c *Client) Download(ctx context.Context, n Number, mediaID string, maxBytes int64) (data []byte, mime string, err error) {
	about, err := c.get(ctx, n, mediaID, "?phone_number_id="+url.QueryEscape(n.ID))
	if e, ok := errors.AsType[*Error](err); ok && e.Code == codeBadParameter {
		// Here the code is about the file, and no reason to pause the number.
		return nil, "", &Error{Code: e.Code, HTTPStatus: e.HTTPStatus, Action: Permanent, Message: "the file is unknown or has expired; Meta keeps files for seven days"}
	}
	if err != nil {
		return nil, "", err
	}
	tooLarge := permanent("the file is over the limit of %d bytes", maxBytes)
	if about.Get("file_size").Int() > maxBytes {
		return nil, "", tooLarge
	}
	location, err := url.Parse(field(about, "url"))
	if err != nil || !c.trusts(location) {
		return nil, "", permanent("the file's address is not on one of Meta's hosts")
	}
	response, err := c.open(ctx, n, http.MethodGet, location.String(), nil)
	if e, ok := errors.AsType[*Error](err); ok && e.HTTPStatus == http.StatusNotFound {
		return nil, "", unsent("the file's address has expired") // the next try asks for a new one
	}
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close()
	data, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, maxBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, "", tooLarge
	}
	if err != nil {
		return nil, "", unsent("the download was interrupted: " + err.Error())
	}
	return data, cmp.Or(field(about, "mime_type"), clean(response.Header.Get("Content-Type"))), nil
}
