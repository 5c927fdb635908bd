package httpapi

import (
	"context"
	"net/http"
	"time"

	"github.com/prosahq/prosa/internal/accounts"
	"github.com/prosahq/prosa/internal/id"
)

func (a *api) registerAuth() {
	r := a.resource(forAnyone, "/auth", "user", "Signing in",
		"People sign in with a password or a one-time link, and get a cookie. They name the tenant of each call in the header `Prosa-Tenant`.")
	handle(r, route{method: http.MethodGet, path: "/status", name: "get-sign-in-status", summary: "Get status"},
		func(ctx context.Context, _ id.Tenant, _ *nothing) (accounts.Status, error) {
			return a.Accounts.Status(ctx)
		})
	handle(r, route{method: http.MethodPost, path: "/sign-in", name: "sign-in", summary: "Sign in", about: "Answers 429 after too many wrong passwords."},
		signingIn(a, a.Accounts.SignIn))
	handle(r.with(forUsers), route{method: http.MethodPost, path: "/sign-out", name: "sign-out", summary: "Sign out"},
		func(ctx context.Context, _ id.Tenant, _ *nothing) (nothing, error) {
			current := exchangeOf(ctx)
			if err := a.Accounts.SignOut(ctx, a.browsers.cookie(current.request, sessionCookie)); err != nil {
				return nothing{}, err
			}
			a.browsers.setCookie(current.reply, sessionCookie, "", -time.Second)
			return nothing{}, nil
		})
	handle(r, route{method: http.MethodPost, path: "/forgot", name: "forgot-password", summary: "Ask for a reset link", status: http.StatusAccepted,
		about: "Answers the same whether or not the address has an account, and 409 if the installation sends no mail."},
		func(ctx context.Context, _ id.Tenant, in *withBody[accounts.Recipient]) (nothing, error) {
			return nothing{}, a.Accounts.Forgot(ctx, a.browsers.client(exchangeOf(ctx).request), in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/inspect", name: "inspect-link", summary: "Inspect link",
		about: "Tells what an invitation or a reset, setup or sign-in link does, and what redeeming it takes. The token is the part after `#`."},
		func(ctx context.Context, _ id.Tenant, in *withBody[accounts.Token]) (accounts.Offer, error) {
			return a.Accounts.Inspect(ctx, in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/redeem", name: "redeem-link", summary: "Redeem link", about: "Spends the link and signs its holder in."},
		signingIn(a, a.Accounts.Redeem))

	r = a.resource(forUsers, "/me", "user", "Your account", "The user who is signed in.")
	handle(r, route{method: http.MethodGet, name: "get-me", summary: "Get your account"},
		func(ctx context.Context, _ id.Tenant, _ *nothing) (accounts.Me, error) {
			return a.Accounts.Me(ctx, callerOf(ctx).User)
		})
	handle(r, route{method: http.MethodPatch, name: "update-me", summary: "Update your account"},
		func(ctx context.Context, _ id.Tenant, in *withBody[accounts.UserPatch]) (accounts.Me, error) {
			return a.Accounts.UpdateMe(ctx, callerOf(ctx).User, in.Body)
		})
	handle(r, route{method: http.MethodPost, path: "/password", name: "change-password", summary: "Change your password", about: "Signs out every other browser."},
		signingIn(a, func(ctx context.Context, client accounts.Client, in accounts.PasswordChange) (accounts.Session, error) {
			return a.Accounts.ChangePassword(ctx, client, callerOf(ctx).User, in)
		}))
}

// signingIn makes a handler of something that starts a session. From then on its user is the caller, for the audit log.
func signingIn[In any](
	a *api, start func(context.Context, accounts.Client, In) (accounts.Session, error),
) func(context.Context, id.Tenant, *withBody[In]) (accounts.Me, error) {
	return func(ctx context.Context, _ id.Tenant, in *withBody[In]) (accounts.Me, error) {
		current := exchangeOf(ctx)
		session, err := start(ctx, a.browsers.client(current.request), in.Body)
		if err != nil {
			return accounts.Me{}, err
		}
		a.browsers.setCookie(current.reply, sessionCookie, session.Token, accounts.SessionLife)
		a.browsers.setCookie(current.reply, passCookie, session.Pass, passLife)
		current.caller = accounts.Caller{Tenant: session.Joined, User: session.User.ID, Name: session.User.Name, Operator: session.User.Operator}
		return a.Accounts.Me(ctx, session.User.ID)
	}
}
