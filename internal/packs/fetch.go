package packs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/fault"
)

const fetchTimeout = 20 * time.Second

// gitPages turn the page that shows a file into the file's own address.
var gitPages = []struct {
	page *regexp.Regexp
	raw  string
}{
	{regexp.MustCompile(`^https://(?:www\.)?github\.com/([^/]+/[^/]+)/(?:blob|raw)/([^?#]+).*`), "https://raw.githubusercontent.com/$1/$2"},
	{regexp.MustCompile(`^https://gist\.github\.com/([^/]+/[0-9a-f]+)/?(?:#.*)?$`), "https://gist.githubusercontent.com/$1/raw"},
	{regexp.MustCompile(`^(https://bitbucket\.org/[^/]+/[^/]+)/src/`), "$1/raw/"},
	{regexp.MustCompile(`^([^?#]+)/-/blob/`), "$1/-/raw/"},                                       // GitLab, on any host
	{regexp.MustCompile(`^(https?://[^/]+/[^/]+/[^/]+)/src/(branch|tag|commit)/`), "$1/raw/$2/"}, // Gitea and Forgejo
}

func rawAddress(address string) string {
	for _, host := range gitPages {
		if host.page.MatchString(address) {
			return host.page.ReplaceAllString(address, host.raw)
		}
	}
	return address
}

// fetch reads a file. Its errors repeat neither the address's query nor the reply.
func (s *Service) fetch(ctx context.Context, address string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	address = rawAddress(strings.TrimSpace(address))
	if err := s.Guard.CheckURL(ctx, address); err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", cannotFetch(err)
	}
	response, err := s.Guard.Client().Do(request)
	if err != nil {
		return "", cannotFetch(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("the address answered %d; if the file is private, download it and install it as a file", response.StatusCode)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxBytes+1))
	if err != nil {
		return "", cannotFetch(err)
	}
	if strings.HasPrefix(http.DetectContentType(body), "text/html") {
		return "", errors.New("this is a web page, not a pack; open the file there and use the address of its Raw button")
	}
	return string(body), nil
}

func cannotFetch(err error) error {
	err = fault.WithoutURL(err)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the file did not arrive in %v", fetchTimeout)
	}
	return fmt.Errorf("cannot fetch the file: %w", err)
}
