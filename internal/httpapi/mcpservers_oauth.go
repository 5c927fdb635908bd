package httpapi

import (
	"cmp"
	"context"
	"html/template"
	"net/http"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/mcpservers"
)

type (
	withAccount struct {
		ID      id.Server  `path:"id"`
		Account id.Account `path:"account_id"`
	}
	withAccountAndBody struct {
		ID      id.Server  `path:"id"`
		Account id.Account `path:"account_id"`
		Body    mcpservers.AccountInput
	}
)

func (a *api) registerMCPAccounts(r resource) {
	const signsIn = "Send a person to `authorization_url` within 15 minutes. With client credentials there is none, and the account is signed in at once."
	handle(r, route{
		method: http.MethodPost, path: "/{id}/accounts", name: "add-mcp-account", summary: "Add account", about: signsIn, status: http.StatusCreated,
	}, func(ctx context.Context, tenant id.Tenant, in *withIDAndBody[id.Server, *mcpservers.AccountInput]) (mcpservers.SignIn, error) {
		return a.MCPServers.AddAccount(ctx, tenant, in.ID, *cmp.Or(in.Body, &mcpservers.AccountInput{}))
	})
	handle(r, route{
		method: http.MethodPost, path: "/{id}/accounts/{account_id}/sign-in", name: "sign-in-mcp-account", summary: "Sign in again", about: signsIn,
	}, func(ctx context.Context, tenant id.Tenant, in *withAccount) (mcpservers.SignIn, error) {
		return a.MCPServers.SignIn(ctx, tenant, in.ID, in.Account)
	})
	handle(r, route{
		method: http.MethodPatch, path: "/{id}/accounts/{account_id}", name: "rename-mcp-account", summary: "Rename account",
	}, func(ctx context.Context, tenant id.Tenant, in *withAccountAndBody) (mcpservers.Account, error) {
		return a.MCPServers.RenameAccount(ctx, tenant, in.ID, in.Account, in.Body)
	})
	handle(r, route{
		method: http.MethodDelete, path: "/{id}/accounts/{account_id}", name: "remove-mcp-account", summary: "Remove account",
		about: "Forgets its tokens. A binding that names it gets a `problem`, and never moves to another account by itself.",
	}, func(ctx context.Context, tenant id.Tenant, in *withAccount) (nothing, error) {
		return nothing{}, a.MCPServers.RemoveAccount(ctx, tenant, in.ID, in.Account)
	})
}

// mountOAuth adds the two addresses that browsers and authorization servers reach with no key.
func (a *api) mountOAuth(router chi.Router) {
	router.Get(mcpservers.CallbackPath, a.finishSignIn)
	router.Get(mcpservers.ClientMetadataPath, func(w http.ResponseWriter, r *http.Request) {
		serve("application/json", a.MCPServers.OAuthApp().MetadataDocument())(w, r)
	})
}

type signInWords struct{ Language, Done, Close, Unlisted, Failed, Retry string }

var (
	signInPortuguese = signInWords{"pt-BR", "Conta conectada", "Você já pode fechar esta janela.",
		"Não foi possível listar as ferramentas. Sincronize o servidor para tentar de novo.",
		"Não foi possível conectar a conta", "Volte ao Prosa e comece de novo."}
	signInEnglish = signInWords{"en", "Account connected", "You can close this window.",
		"The tools could not be listed. Sync the server to try again.",
		"The account could not be connected", "Go back to Prosa and start again."}
)

var signInPage = template.Must(template.New("").Parse(`<!doctype html>
<html lang="{{.Language}}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{{.Title}}</title>
<style>body { font: 1rem/1.5 system-ui, sans-serif; max-width: 32rem; margin: 20vh auto 0; padding: 1rem; overflow-wrap: anywhere }</style>
<h1>{{.Title}}</h1>
{{with .Account}}<p><strong>{{.}}</strong></p>{{end}}
<p>{{.Next}}</p>
{{with .Cause}}<p><samp lang="en">{{.}}</samp></p>{{end}}
</html>
`))

func (a *api) finishSignIn(w http.ResponseWriter, r *http.Request) {
	words := signInEnglish
	if preferred := strings.ToLower(r.Header.Get("Accept-Language")); preferred == "" || strings.HasPrefix(preferred, "pt") {
		words = signInPortuguese
	}
	done, err := a.MCPServers.FinishSignIn(r.Context(), r.URL.Query())
	status, page := http.StatusOK, struct{ Language, Title, Account, Next, Cause string }{words.Language, words.Done, done.Name, words.Close, done.ListError}
	if err != nil {
		refusal := explain(r.Context(), "finish-sign-in", err)
		status, page.Title, page.Next, page.Cause = refusal.Status, words.Failed, words.Retry, refusal.Detail
	} else if done.ListError != "" {
		page.Next = words.Unlisted
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.WriteHeader(status)
	_ = signInPage.Execute(w, page) // fails only if the caller has gone
}
