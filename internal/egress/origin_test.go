package egress_test

import (
	"net/url"
	"testing"

	"github.com/prosahq/prosa/internal/egress"
)

func TestOrigin(t *testing.T) {
	t.Parallel()
	for address, want := range map[string]string{
		"HTTPS://ana@Shop.example:443/mcp?a=1": "https://shop.example",
		"https://shop.example:/":               "https://shop.example",
		"https://shop.example:80":              "https://shop.example:80",
		"http://shop.example:80":               "http://shop.example",
		"https://[2001:DB8::443]":              "https://[2001:db8::443]",
	} {
		if parsed, err := url.Parse(address); err != nil || egress.Origin(parsed) != want {
			t.Errorf("the origin of %s is not %s (%v)", address, want, err)
		}
	}
}
