package app_test

import (
	"cmp"
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	"net/mail"
	"net/textproto"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/apptest"
)

func invite(tenant *apptest.Tenant, email string) string {
	return tenant.Post("/invitations", object{"email": email, "role": "attendant"}).Get("url").Str
}

func redeeming(link, current, password string) object {
	return object{"token": apptest.LinkToken(link), "name": "Ana", "current_password": current, "password": password}
}

func TestInvitationsWorkOnce(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	ana := app.NewBrowser()
	replaced, link := invite(app.Tenant, anaEmail), invite(app.Tenant, anaEmail)
	wantEqual(t, "the page", strings.Split(link, "#")[0], app.URL+"/invite")
	ana.Want(404, "POST", "/auth/redeem", redeeming(replaced, "", apptest.Password))
	wantJSON(t, ana.Want(200, "POST", "/auth/inspect", object{"token": apptest.LinkToken(link)}),
		"[tenant_name,role,needs_name,needs_current_password]", `["Padaria Aurora","attendant",true,false]`)
	ana.Want(422, "POST", "/auth/redeem", redeeming(link, "", "short"))
	ana.Want(200, "POST", "/auth/redeem", redeeming(link, "", apptest.Password))
	ana.Want(404, "POST", "/auth/redeem", redeeming(link, "", otherPassword))
	bearer(app, app.Key).Want(409, "POST", "/invitations", object{"email": anaEmail, "role": "admin"})
	ana.Want(409, "POST", "/auth/forgot", object{"email": anaEmail})

	revoked, late := invite(app.Tenant, "bia@aurora.example"), invite(app.Tenant, "caio@aurora.example")
	app.Delete("/invitations/" + app.Get("/invitations").Get("items.0.id").Str)
	ana.Want(404, "POST", "/auth/redeem", redeeming(revoked, "", apptest.Password))
	app.Exec(`UPDATE links SET expires_at = expires_at - interval '7 days'`)
	ana.Want(404, "POST", "/auth/redeem", redeeming(late, "", apptest.Password))
}

func TestAnAccountMadeByAnAdminLeavesThatAdminBehind(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	clinic, ana := app.NewTenant(), app.NewBrowser()
	// The bakery's admin opens the account herself, stays signed in, and keeps a reset link.
	admin := app.NewMember("attendant", anaEmail)
	kept := app.Post(memberPath(admin)+"/reset-link", nil).Get("url").Str

	link := invite(clinic, anaEmail)
	admin.In(clinic.ID).Want(403, "GET", "/conversations", nil)
	// The clinic's admin has seen the link, which is not enough either.
	app.NewBrowser().Want(422, "POST", "/auth/redeem", redeeming(link, "", otherPassword))
	ana.Want(422, "POST", "/auth/redeem", redeeming(link, apptest.Password, apptest.Password))
	ana.Want(200, "POST", "/auth/redeem", redeeming(link, apptest.Password, otherPassword))
	ana.In(clinic.ID).Want(200, "GET", "/conversations", nil)
	ana.In(app.ID).Want(200, "GET", "/conversations", nil)

	admin.Want(401, "GET", "/me", nil)
	wantEqual(t, "the password that the admin chose", trySignIn(admin, anaEmail, apptest.Password), 401)
	admin.Want(404, "POST", "/auth/redeem", redeeming(kept, "", apptest.Password))
	for _, tenant := range []*apptest.Tenant{app.Tenant, clinic} {
		bearer(app, tenant.Key).Want(409, "POST", memberPath(admin)+"/reset-link", nil)
	}
	wantJSON(t, app.Get("/audit-log?operation=redeem-link"), "items.#", "1")
	app.NewBrowser().Redeem(app.Operator.Post("/links/reset", object{"email": anaEmail}).Get("url").Str, object{"password": apptest.Password})
	ana.Want(401, "GET", "/me", nil)
}

func TestACopiedResetLinkDiesWhenItsUserRises(t *testing.T) {
	t.Parallel()
	app := apptest.New(t, apptest.NoWorker())
	admin, holder := app.NewMember("admin", "admin@aurora.example"), app.NewBrowser()
	ana := app.NewBrowser().Redeem(app.Operator.Post("/links/sign-in", object{"email": anaEmail, "tenant_id": app.ID, "role": "attendant"}).Get("url").Str, nil)
	ana.Want(200, "POST", "/me/password", object{"password": apptest.Password})
	reset := func() object {
		return redeeming(admin.Want(201, "POST", memberPath(ana)+"/reset-link", nil).Get("url").Str, "", otherPassword)
	}

	kept := reset()
	app.Patch(memberPath(ana), object{"role": "owner"})
	holder.Want(404, "POST", "/auth/redeem", kept)
	app.Exec(`UPDATE memberships SET role = 'admin'`)

	// No admin has seen her password, so she joins with it.
	clinic := app.NewTenant()
	ana.Redeem(invite(clinic, anaEmail), object{"current_password": apptest.Password})
	holder.Want(404, "POST", "/auth/redeem", kept)
	clinic.Delete(memberPath(ana))

	holder.Want(200, "POST", "/auth/redeem", reset())
	kept = reset()
	holder.Want(409, "POST", "/auth/redeem", object{"token": apptest.LinkToken(
		app.Operator.Post("/links/sign-in", object{"email": anaEmail, "operator": true}).Get("url").Str)})
	newOperator(app, anaEmail)
	holder.Want(401, "GET", "/tenants", nil)
	holder.Want(404, "POST", "/auth/redeem", kept)
	admin.Want(409, "POST", memberPath(ana)+"/reset-link", nil)
}

// mailbox is an SMTP server that takes every message, unless it is for a "bounce" address.
type mailbox struct {
	url      string
	messages chan []byte
}

func newMailbox(t *testing.T) mailbox {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	box := mailbox{"smtp://prosa:word@" + listener.Addr().String(), make(chan []byte, 20)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go box.serve(textproto.NewConn(conn))
		}
	}()
	return box
}

func (m mailbox) serve(conn *textproto.Conn) {
	defer conn.Close()
	replies := map[string]string{"EHLO": "250-mail\r\n250 AUTH PLAIN", "AUTH": "235 ok", "QUIT": "221 bye"}
	for reply := "220 mail"; conn.PrintfLine("%s", reply) == nil; {
		line, err := conn.ReadLine()
		if err != nil {
			return
		}
		verb, _, _ := strings.Cut(line, " ")
		if reply = cmp.Or(replies[verb], "250 ok"); strings.Contains(line, "bounce") {
			reply = "550 no such mailbox"
		}
		if verb == "DATA" && conn.PrintfLine("354 go on") == nil {
			message, _ := conn.ReadDotBytes()
			m.messages <- message
		}
	}
}

// next gives the subject and the link of the next message, which must be for one address only.
func (m mailbox) next(t *testing.T, to string) (subject, link string) {
	t.Helper()
	select {
	case raw := <-m.messages:
		message, err := mail.ReadMessage(strings.NewReader(string(raw)))
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, "the recipients", message.Header.Get("To")+message.Header.Get("Bcc"), "<"+to+">")
		subject, _ = new(mime.WordDecoder).DecodeHeader(message.Header.Get("Subject"))
		text, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
		return subject, regexp.MustCompile(`(?m)^http\S+$`).FindString(string(text))
	case <-time.After(30 * time.Second):
		t.Fatal("no mail came for " + to)
		return "", ""
	}
}

func TestLinksGoByMail(t *testing.T) {
	t.Parallel()
	box := newMailbox(t)
	app := apptest.New(t, apptest.NoWorker(), apptest.Env("PROSA_SMTP_URL", box.url), apptest.Env("PROSA_MAIL_FROM", "Prosa <prosa@prosa.example>"))
	app.Patch("/tenant", object{"name": "Pão\r\nBcc: spy@other.example"})
	bearer(app, app.Key).Want(422, "POST", "/invitations", object{"email": anaEmail + "\r\nBcc: spy@other.example", "role": "admin"})
	wantEqual(t, "the link that the admin sees", invite(app.Tenant, anaEmail), "")
	subject, link := box.next(t, anaEmail)
	wantEqual(t, "the subject", subject, "Convite para a equipe de Pão Bcc: spy@other.example no Prosa")
	ana := app.NewBrowser().Redeem(link, object{"name": "Ana", "locale": "en", "password": apptest.Password})

	clinic := app.NewTenant()
	clinic.Patch("/tenant", object{"name": "Clinic", "locale": "en"})
	invite(clinic, anaEmail)
	subject, link = box.next(t, anaEmail)
	wantEqual(t, "the subject", subject, "Invitation to join Clinic on Prosa")
	ana.Redeem(link, object{"current_password": apptest.Password})

	wantJSON(t, app.Post(memberPath(ana)+"/reset-link", nil), "[mailed,url]", "[true]")
	_, unused := box.next(t, anaEmail)
	stranger := app.NewBrowser()
	for range 3 {
		stranger.Want(202, "POST", "/auth/forgot", object{"email": "nobody@aurora.example"})
	}
	stranger.Want(429, "POST", "/auth/forgot", object{"email": "nobody@aurora.example"})
	stranger.Want(202, "POST", "/auth/forgot", object{"email": anaEmail})
	subject, link = box.next(t, anaEmail)
	wantEqual(t, "the subject", subject, "Reset your Prosa password")
	app.NewBrowser().Redeem(link, object{"password": otherPassword})
	ana.Want(401, "GET", "/me", nil)
	ana.Want(404, "POST", "/auth/redeem", redeeming(unused, "", apptest.Password))

	// A link that could not be mailed is handed over, and proves nothing about the address.
	app.NewMember("attendant", "bounce@aurora.example")
	wantEqual(t, "unverified accounts", app.Count("users WHERE NOT verified"), 1)
}
