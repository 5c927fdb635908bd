package app

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"time"

	"github.com/caarlos0/env/v11"

	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/telemetry/monitor"
	"github.com/prosahq/prosa/internal/telemetry/otlp"
	"github.com/prosahq/prosa/internal/websearch"
)

// minOperatorToken keeps the token that rules every tenant from being guessed.
const minOperatorToken = 16

// Config is an installation's settings.
type Config struct {
	DatabaseURL string `env:"DATABASE_URL,notEmpty"`
	SecretKey   string `env:"PROSA_SECRET_KEY,notEmpty"`
	// LostKeys are the ids of keys that stored secrets may need and the process starts without.
	LostKeys []string `env:"PROSA_LOST_KEYS"`
	// OperatorToken is needed only by the API.
	OperatorToken string `env:"PROSA_OPERATOR_TOKEN"`
	Addr          string `env:"PROSA_ADDR" envDefault:"127.0.0.1:8080"`
	// StopDelay is how long a stopping API reports unready and still serves, so that a load balancer sees it go.
	StopDelay time.Duration `env:"PROSA_STOP_DELAY" envDefault:"5s"`
	// PublicURL defaults to the address listened on.
	PublicURL   string         `env:"PROSA_PUBLIC_URL"`
	GraphURL    string         `env:"PROSA_GRAPH_URL" envDefault:"https://graph.facebook.com"`
	EgressAllow []netip.Prefix `env:"PROSA_EGRESS_ALLOW"`
	// TrustedProxies are believed about X-Forwarded-For.
	TrustedProxies []netip.Prefix `env:"PROSA_TRUSTED_PROXIES" envDefault:"127.0.0.0/8,::1/128,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7"`
	SMTPURL        string         `env:"PROSA_SMTP_URL"`
	MailFrom       string         `env:"PROSA_MAIL_FROM"`
	// StdioServers is the path of the file that declares stdio MCP servers.
	StdioServers string         `env:"PROSA_STDIO_SERVERS"`
	S3           media.S3       `envPrefix:"PROSA_S3_"`
	WebSearch    websearch.URLs `envPrefix:"PROSA_"`

	LogLevel slog.Level `env:"PROSA_LOG_LEVEL"`
	Monitor  monitor.Config
	Traces   otlp.Config
}

// ConfigFrom reads a Config from environment variables, as [env.ToMap] gives them.
func ConfigFrom(environment map[string]string) (Config, error) {
	if level := environment["PROSA_LOG_LEVEL"]; level != "" && new(slog.Level).UnmarshalText([]byte(level)) != nil {
		return Config{}, fmt.Errorf("PROSA_LOG_LEVEL must be debug, info, warn or error, not %q", level)
	}
	config, err := env.ParseAsWithOptions[Config](env.Options{Environment: environment, FuncMap: map[reflect.Type]env.ParserFunc{
		reflect.TypeFor[[]netip.Prefix](): parsePrefixes,
	}})
	if err != nil {
		return config, err
	}
	for name, value := range map[string]string{"PROSA_PUBLIC_URL": config.PublicURL, "PROSA_GRAPH_URL": config.GraphURL} {
		if parsed, err := url.Parse(value); value != "" && (err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https") {
			return config, fmt.Errorf("%s must be an address such as https://prosa.example", name)
		}
	}
	return config, nil
}

func parsePrefixes(list string) (any, error) {
	var prefixes []netip.Prefix
	for field := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		prefix, err := netip.ParsePrefix(field)
		if err != nil {
			return nil, fmt.Errorf("PROSA_EGRESS_ALLOW and PROSA_TRUSTED_PROXIES take CIDRs such as 10.0.0.0/8, not %q", field)
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes, nil
}

func (c Config) checkForAPI() error {
	if len(c.OperatorToken) < minOperatorToken {
		return errors.New("PROSA_OPERATOR_TOKEN must be a secret of at least 16 characters; `openssl rand -hex 24` makes one")
	}
	return nil
}
