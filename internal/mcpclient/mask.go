package mcpclient

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	redacted = "[redacted]"
	// minSecretBytes spares values such as "1" or "v2", which guard nothing and
	// whose masking would garble every message.
	minSecretBytes = 4
	// maxLearned is how many recent tokens and session ids are remembered.
	maxLearned = 16
)

// secrets masks a client's credentials wherever a server echoes them.
type secrets struct {
	fixed []string

	mu      sync.Mutex
	learned []string
}

func newSecrets(cfg Config) *secrets {
	var values []string
	for _, list := range cfg.Header {
		for _, v := range list {
			_, afterScheme, _ := strings.Cut(strings.TrimSpace(v), " ")
			values = append(values, strings.TrimSpace(v), afterScheme)
		}
	}
	if u, err := url.Parse(cfg.URL); err == nil {
		values = append(values, u.RawQuery)
		for pair := range strings.SplitSeq(u.RawQuery, "&") {
			_, raw, _ := strings.Cut(pair, "=")
			plain, _ := url.QueryUnescape(raw)
			values = append(values, raw, plain)
		}
		if u.User != nil {
			password, _ := u.User.Password()
			basic := base64.StdEncoding.EncodeToString([]byte(u.User.Username() + ":" + password))
			values = append(values, u.User.String(), u.User.Username(), password, basic)
		}
	}
	if cfg.Command != nil {
		for _, v := range cfg.Command.Env {
			values = append(values, v)
		}
	}
	return &secrets{fixed: values}
}

// learn adds a secret that was not in the Config.
func (s *secrets) learn(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.learned, value) {
		s.learned = append(s.learned[max(0, len(s.learned)-maxLearned+1):], value)
	}
}

// mask replaces each secret, as it is and as JSON or a URL would write it.
func (s *secrets) mask(message string) string {
	s.mu.Lock()
	values := slices.Concat(s.fixed, s.learned)
	s.mu.Unlock()

	var forms []string
	for _, v := range values {
		if len(v) >= minSecretBytes {
			quoted := appendString(nil, v)
			inJSON := string(quoted[1 : len(quoted)-1])
			forms = append(forms, v, inJSON, strings.ReplaceAll(inJSON, "/", `\/`), url.QueryEscape(v))
		}
	}
	// Longest first, since one secret may begin with another.
	slices.SortFunc(forms, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, redacted)
	}
	pairs = append(pairs, "\x00", "") // which no database takes as text
	return strings.NewReplacer(pairs...).Replace(strings.ToValidUTF8(message, "\uFFFD"))
}

// excerpt is the start of a body, masked and on one line, for an error message.
func (c *Client) excerpt(body []byte) string {
	start := plain.Clip(c.secrets.mask(string(body)), 2000)
	return cmp.Or(plain.Clip(plain.OneLine(start), 200), "(empty)")
}
