package accounts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/wneessen/go-mail"
)

const mailTimeout = 15 * time.Second

// Mailer sends links through an SMTP server.
type Mailer struct {
	client *mail.Client
	from   string
}

// NewMailer takes smtp://user:password@host:587, which insists on STARTTLS unless the
// host is this machine, or smtps://, which starts with TLS. With no address it returns nil.
func NewMailer(address, from string) (*Mailer, error) {
	if address == "" {
		return nil, nil //nolint:nilnil // a nil Mailer is an installation without mail
	}
	server, err := url.Parse(address)
	if err != nil || server.Hostname() == "" || server.Scheme != "smtp" && server.Scheme != "smtps" {
		return nil, errors.New("PROSA_SMTP_URL must be an address such as smtp://user:password@mail.example:587")
	}
	if mail.NewMsg().From(from) != nil {
		return nil, errors.New("PROSA_MAIL_FROM must be a sender such as Prosa <prosa@example.com>")
	}
	options, usualPort, auth := []mail.Option{mail.WithTimeout(mailTimeout)}, "587", mail.SMTPAuthAutoDiscover
	if ip, _ := netip.ParseAddr(server.Hostname()); server.Scheme == "smtps" {
		options, usualPort = append(options, mail.WithSSL()), "465"
	} else if ip.IsLoopback() || server.Hostname() == "localhost" {
		options, auth = append(options, mail.WithTLSPolicy(mail.NoTLS)), mail.SMTPAuthPlainNoEnc
	}
	if password, given := server.User.Password(); given {
		options = append(options, mail.WithSMTPAuth(auth), mail.WithUsername(server.User.Username()), mail.WithPassword(password))
	}
	port, _ := strconv.Atoi(cmp.Or(server.Port(), usualPort)) // WithPort refuses what this cannot read
	client, err := mail.NewClient(server.Hostname(), append(options, mail.WithPort(port))...)
	if err != nil {
		return nil, fmt.Errorf("PROSA_SMTP_URL: %w", err)
	}
	return &Mailer{client: client, from: from}, nil
}

// letter is a plain-text message with a link between its two paragraphs.
type letter struct{ subject, before, after string }

func (m *Mailer) send(ctx context.Context, to string, note letter, link string) error {
	message := mail.NewMsg()
	if err := errors.Join(message.From(m.from), message.To(to)); err != nil {
		return err
	}
	message.Subject(note.subject)
	message.SetBodyString(mail.TypeTextPlain, note.before+"\n\n"+link+"\n\n"+note.after+"\n")
	ctx, cancel := context.WithTimeout(ctx, mailTimeout)
	defer cancel()
	return m.client.DialAndSendWithContext(ctx, message)
}

func invitationLetter(locale, tenant string) letter {
	// The name is the tenant's own text: it must start neither a header nor a paragraph.
	tenant = strings.Join(strings.FieldsFunc(tenant, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	if locale == "en" {
		return letter{
			"Invitation to join " + tenant + " on Prosa",
			"You have been invited to the team of “" + tenant + "” on Prosa. To accept, open this link:",
			"It works once, within 7 days. If you did not expect it, ignore this message.",
		}
	}
	return letter{
		"Convite para a equipe de " + tenant + " no Prosa",
		"Você recebeu um convite para a equipe de “" + tenant + "” no Prosa. Para aceitar, abra este link:",
		"Ele vale uma única vez, por 7 dias. Se você não esperava este convite, ignore esta mensagem.",
	}
}

func resetLetter(locale string) letter {
	if locale == "en" {
		return letter{
			"Reset your Prosa password",
			"To choose a new password for Prosa, open this link:",
			"It works once, within an hour. If you did not ask for it, ignore this message and your password stays as it is.",
		}
	}
	return letter{
		"Redefina sua senha do Prosa",
		"Para escolher uma nova senha do Prosa, abra este link:",
		"Ele vale uma única vez, por uma hora. Se você não fez este pedido, ignore esta mensagem e sua senha continua a mesma.",
	}
}
