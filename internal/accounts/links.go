package accounts

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// The kinds of link. Each is also the path of the panel's page that takes it.
const (
	inviteLink = "invite"
	resetLink  = "reset"
	setupLink  = "setup"
	signInLink = "sign-in"
)

var linkLife = map[string]time.Duration{inviteLink: 7 * 24 * time.Hour, resetLink: time.Hour, setupLink: time.Hour, signInLink: time.Hour}

// link is a row of links.
type link struct {
	ID                id.Link
	Kind, Email, Name string
	Tenant            id.Tenant
	Role              Role
	Operator, Mailed  bool
}

// private reports whether no tenant's admin saw the link: it went by mail, or to an operator.
func (l link) private() bool {
	return l.Mailed || l.Kind == setupLink || l.Kind == signInLink || l.Tenant.IsZero()
}

// Issued is a new one-time link.
type Issued struct {
	ID        id.Link   `json:"id"`
	Email     string    `json:"email"`
	Mailed    bool      `json:"mailed"`
	URL       string    `json:"url,omitzero" doc:"Given, only here, unless it was mailed. Pass it to its person and nobody else."`
	ExpiresAt time.Time `json:"expires_at"`
}

// Recipient names who a link is for.
type Recipient struct {
	Email string `json:"email" maxLength:"254" example:"ana@padaria.example"`
}

const sqlIssue = `
INSERT INTO links (id, hash, kind, email, name, tenant_id, role, operator, mailed, issuer_user, issuer_key, expires_at)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, now() + $12) RETURNING expires_at`

// issue stores a link. Its token goes in the URL's fragment, which browsers send to no server and so to no log.
func (s *Store) issue(ctx context.Context, by Caller, l link) (Issued, error) {
	token := secrets.Token("")
	issued := Issued{ID: id.New[id.Link](), Email: l.Email, Mailed: l.Mailed, URL: s.publicURL + "/" + l.Kind + "#" + token}
	err := s.db.AcrossTenants().QueryRow(ctx, sqlIssue, issued.ID, secrets.Hash(token), l.Kind, l.Email, l.Name, l.Tenant, l.Role,
		l.Operator, l.Mailed, by.User, by.Key, linkLife[l.Kind]).Scan(&issued.ExpiresAt)
	return issued, err
}

// mail issues a link that only its recipient sees. With no mailer, or one that
// fails, it issues nothing and the result is not Mailed.
func (s *Store) mail(ctx context.Context, by Caller, l link, note letter) (Issued, error) {
	if s.mailer == nil {
		return Issued{}, nil
	}
	l.Mailed = true
	issued, err := s.issue(ctx, by, l)
	if err != nil {
		return Issued{}, err
	}
	if err := s.mailer.send(ctx, l.Email, note, issued.URL); err != nil {
		slog.WarnContext(ctx, "mail was not sent", "kind", l.Kind, "error", err)
		_, err := s.db.AcrossTenants().Exec(ctx, `DELETE FROM links WHERE id = $1`, issued.ID)
		return Issued{}, err
	}
	issued.URL = ""
	return issued, nil
}

// limitMail keeps a tenant from using the installation's mail server for spam.
func (s *Store) limitMail(ctx context.Context, tenant id.Tenant, email string) error {
	if s.mailer == nil {
		return nil
	}
	return s.charge(ctx, limit{"mail " + tenant.String() + email, 5, time.Hour}, limit{"mail " + tenant.String(), 200, time.Hour})
}

// Token is the part of a link after the #.
type Token struct {
	Token string `json:"token" maxLength:"100" writeOnly:"true"`
}

// Offer tells the holder of a link what it does and what redeeming it takes.
type Offer struct {
	Kind       string `json:"kind" enum:"invite,reset,setup,sign-in"`
	Email      string `json:"email"`
	TenantName string `json:"tenant_name,omitzero" doc:"The tenant to join."`
	Role       Role   `json:"role,omitzero" enum:"attendant,admin,owner"`

	NeedsName            bool `json:"needs_name"`
	NeedsCurrentPassword bool `json:"needs_current_password"`
	NeedsPassword        bool `json:"needs_password" doc:"A new one."`
}

// offer decides what the holder must prove. An invitation never opens an account
// that exists, unless it came by mail to one whose password an admin may know.
// Such a password never goes with its account into another tenant.
func (l link) offer(to account) Offer {
	offer := Offer{Kind: l.Kind, Email: l.Email}
	switch {
	case l.Kind == signInLink:
	case to.ID.IsZero():
		offer.NeedsName, offer.NeedsPassword = true, true
	case l.Kind != inviteLink:
		offer.NeedsPassword = true
	case l.Mailed && (!to.Verified || to.Password == ""):
		offer.NeedsPassword = true
	default:
		offer.NeedsCurrentPassword, offer.NeedsPassword = true, !to.Verified
	}
	return offer
}

func (l link) joins() bool { return l.Kind != resetLink && !l.Tenant.IsZero() }

const sqlLink = `SELECT id, kind, email, name, tenant_id, role, operator, mailed FROM links WHERE hash = $1 AND expires_at > now()`

var errSpent = &fault.Error{Kind: fault.KindNotFound, Message: "this link has expired or was used; ask for another"}

// open finds a link and the account of its address, if there is one.
func (s *Store) open(ctx context.Context, token string) (link, account, error) {
	l, err := find[link](ctx, s.db.AcrossTenants(), sqlLink, secrets.Hash(token))
	if err != nil {
		return l, account{}, err
	}
	found, err := find[account](ctx, s.db.AcrossTenants(), sqlAccount, l.Email)
	if err == nil && (l.ID.IsZero() || l.Kind == resetLink && found.ID.IsZero()) {
		err = errSpent
	}
	return l, found, err
}

// Inspect reads a link without spending it.
func (s *Store) Inspect(ctx context.Context, in Token) (Offer, error) {
	l, found, err := s.open(ctx, in.Token)
	if err != nil {
		return Offer{}, err
	}
	offer := l.offer(found)
	if !l.joins() {
		return offer, nil
	}
	host, err := s.tenant(ctx, l.Tenant)
	offer.TenantName, offer.Role = host.Name, l.Role
	return offer, err
}

type tenantRow struct{ Name, Locale string }

func (s *Store) tenant(ctx context.Context, tenant id.Tenant) (found tenantRow, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		found, err = find[tenantRow](ctx, tx, `SELECT name, locale FROM tenants WHERE id = $1`, tenant)
		return err
	})
	if err == nil && found.Name == "" {
		err = fault.NotFound("tenant")
	}
	return found, err
}
