// Package webpage fetches a URL through the guarded client and gives its readable text.
// It runs no scripts. Every failure that the URL causes is a [fault.Error] on "url".
package webpage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/fault"
)

const (
	// MaxBytes is the size of the largest page, after decompression.
	MaxBytes = 5 << 20

	timeout      = 25 * time.Second
	maxRedirects = 8
)

// Page is what a person would read at an address.
type Page struct {
	// URL is where the redirects ended.
	URL   string
	Title string
	// Text is valid UTF-8 with a blank line between blocks. As in Markdown, a heading starts
	// with "#", an item with "- ", and a table's cells are separated by " | ".
	Text string
}

// Download is the body of a response.
type Download struct {
	// URL is where the redirects ended.
	URL         string
	ContentType string
	Body        []byte
}

// Read fetches an HTML or text page.
func Read(ctx context.Context, guard *egress.Guard, address string) (Page, error) {
	download, err := Get(ctx, guard, address, MaxBytes)
	if err != nil {
		return Page{}, err
	}
	return download.Page()
}

// Get fetches up to limit bytes of any type, within 25 seconds.
func Get(ctx context.Context, guard *egress.Guard, address string, limit int) (Download, error) {
	if err := guard.CheckURL(ctx, address); err != nil {
		return Download{}, refuse("%v", err)
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	download, err := get(limited, guard, address, limit)
	switch {
	case err == nil || fault.Is(err, fault.KindInvalid):
		return download, err
	case errors.Is(ctx.Err(), context.Canceled):
		return Download{}, ctx.Err()
	case limited.Err() != nil:
		return Download{}, refuse("the site did not answer in time")
	}
	return Download{}, refuse("the site could not be reached: %v", fault.WithoutURL(err))
}

func get(ctx context.Context, guard *egress.Guard, address string, limit int) (Download, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return Download{}, err
	}
	request.Header.Set("User-Agent", "Mozilla/5.0 (compatible; Prosa)")
	request.Header.Set("Accept", "text/html, text/*;q=0.9, */*;q=0.5")
	// Sites redirect to their www name, and this request has no credentials to leak.
	// The guard still checks the address of every hop.
	client := *guard.Client()
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return fmt.Errorf("more than %d redirects", maxRedirects)
		}
		next.Header.Del("Referer")
		return nil
	}
	response, err := client.Do(request)
	if err != nil {
		return Download{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return Download{}, refuse("the site answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, int64(limit)+1))
	if len(body) > limit {
		return Download{}, tooLarge(limit)
	}
	return Download{URL: response.Request.URL.String(), ContentType: response.Header.Get("Content-Type"), Body: body}, err
}

// IsHTML reports whether the download is HTML, by its header or else by its first bytes.
func (d Download) IsHTML() bool { return strings.Contains(d.mediaType(), "html") }

func (d Download) mediaType() string {
	name, _, _ := mime.ParseMediaType(d.ContentType)
	if name == "" || name == "application/octet-stream" {
		name, _, _ = strings.Cut(http.DetectContentType(d.Body), ";")
	}
	return name
}

// Page reads an HTML or text download of at most [MaxBytes].
func (d Download) Page() (Page, error) {
	if kind := d.mediaType(); !d.IsHTML() && !strings.HasPrefix(kind, "text/") && !strings.HasSuffix(kind, "json") {
		return Page{}, refuse("this is not a web page but a file of type %.80s", kind)
	}
	if len(d.Body) > MaxBytes {
		return Page{}, tooLarge(MaxBytes)
	}
	page := Page{URL: d.URL, Text: d.decode()}
	if d.IsHTML() {
		var err error
		if page.Title, page.Text, err = readable(page.Text); err != nil {
			return Page{}, refuse("the page could not be read: %v", err)
		}
	}
	if page.Text = strings.TrimSpace(page.Text); page.Text == "" {
		return Page{}, refuse("the page has no text; it may need JavaScript or a sign-in")
	}
	return page, nil
}

// decode believes bytes that are valid UTF-8 over any label: servers mislabel them, and other encodings are never valid by chance.
func (d Download) decode() string {
	body := d.Body
	if !utf8.Valid(body) {
		encoding, _, _ := charset.DetermineEncoding(body, d.ContentType)
		body, _ = encoding.NewDecoder().Bytes(body) // these decoders replace what they cannot read
	}
	text := strings.TrimPrefix(strings.ToValidUTF8(string(body), "\uFFFD"), "\uFEFF")
	return strings.ReplaceAll(text, "\x00", "")
}

func tooLarge(limit int) error {
	return refuse("the page is larger than the limit of %d MB", limit>>20)
}

func refuse(format string, args ...any) error { return fault.Invalid("url", format, args...) }
