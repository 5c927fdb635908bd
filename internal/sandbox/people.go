package sandbox

import (
	"context"
	"net/http"
	"net/http/cookiejar"
	"strings"

	"github.com/prosahq/prosa/internal/accounts"
)

// member is someone who works at the shop.
type member struct {
	name, email string
	role        accounts.Role
}

var (
	// owner is whoever runs the demo, and so the installation's operator too.
	owner     = member{"Helena Prado", "helena@ipe.example", accounts.Owner}
	attendant = member{"Marina Costa", "marina@ipe.example", accounts.Attendant}
)

// signInLink makes the member's account if need be, and gives a link that signs in to it.
func (s *Sandbox) signInLink(ctx context.Context, m member) (string, error) {
	var link struct{ URL string }
	err := s.operator.call(ctx, http.MethodPost, "/links/sign-in", object{
		"email": m.email, "name": m.name, "tenant_id": s.tenantID, "role": m.role, "operator": m == owner,
	}, &link)
	return link.URL, err
}

// session signs a member in, as their browser would.
func (s *Sandbox) session(ctx context.Context, m member) (client, error) {
	link, err := s.signInLink(ctx, m)
	if err != nil {
		return client{}, err
	}
	_, token, _ := strings.Cut(link, "#")
	cookies, _ := cookiejar.New(nil) // it never fails
	browser := client{origin: s.URL, cookies: cookies, tenant: s.tenantID}
	return browser, browser.call(ctx, http.MethodPost, "/auth/redeem", object{"token": token}, nil)
}
