package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
)

// DefaultModel is the model that is asked for when none is named.
const DefaultModel = "gpt-4.1"

// Model is a real model, at OpenAI unless BaseURL says otherwise.
type Model struct{ APIKey, BaseURL, Name string }

func (m Model) withDefaults() Model {
	m.BaseURL, m.Name = cmp.Or(m.BaseURL, "https://api.openai.com/v1"), cmp.Or(m.Name, DefaultModel)
	return m
}

// networks gives the private addresses that the shop may reach: loopback, and the
// model's own if it is on the local network, as Ollama often is.
func (m Model) networks(ctx context.Context) ([]netip.Prefix, error) {
	allowed := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}
	if m.APIKey == "" || m.BaseURL == "" {
		return allowed, nil
	}
	base, err := url.Parse(m.BaseURL)
	if err != nil || base.Hostname() == "" || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("OPENAI_BASE_URL must be an address such as http://localhost:11434/v1")
	}
	addresses, err := net.DefaultResolver.LookupNetIP(ctx, "ip", base.Hostname())
	if err != nil {
		return nil, fmt.Errorf("OPENAI_BASE_URL: %w", err)
	}
	for _, address := range addresses {
		if address = address.Unmap(); address.IsPrivate() {
			allowed = append(allowed, netip.PrefixFrom(address, address.BitLen()))
		}
	}
	return allowed, nil
}
