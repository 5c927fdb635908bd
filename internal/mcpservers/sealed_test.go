package mcpservers_test

import (
	"sync"
	"testing"

	"github.com/prosahq/prosa/internal/keyring"
	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/mcpservers"
	"github.com/prosahq/prosa/internal/secrets"
)

// withKeys is a replica whose PROSA_SECRET_KEY is keys.
func (s *shop) withKeys(keys string) *shop {
	other := *s
	var err error
	other.box, err = secrets.New(keys)
	s.must(err)
	replica := other.replica()
	replica.store.PublicURL = "https://prosa.example"
	return replica
}

func TestResealLosesNeitherARefreshNorASignInUnderWay(t *testing.T) {
	t.Parallel()
	oldKey, newKey := secrets.NewKey(), secrets.NewKey()
	s, vendor := newShop(t), newVendor(t)
	s.must(s.store.Delete(t.Context(), s.tenant, s.server))
	before, during, after := s.withKeys(oldKey), s.withKeys(newKey+","+oldKey), s.withKeys(newKey)
	server, err := before.store.Create(t.Context(), s.tenant, mcpservers.Input{Name: "Agenda", URL: vendor.URL,
		Auth: &mcpservers.Auth{Type: mcpservers.AuthOAuth}})
	must(t, err)
	during.server, after.server = server.ID, server.ID
	signIns := map[string]mcpservers.SignIn{}
	for _, user := range []string{"ana", "bia", "caio"} {
		signIns[user], err = before.store.AddAccount(t.Context(), s.tenant, server.ID, mcpservers.AccountInput{Name: user})
		must(t, err)
	}
	finish := func(at *shop, user string) {
		_, err := at.store.FinishSignIn(t.Context(), vendor.consent(signIns[user].AuthorizationURL, user).Query())
		must(t, err)
	}
	call := func(at *shop, user string) {
		result, err := at.connect().As(signIns[user].ID).Call(t.Context(), mcpclient.Call{Tool: &mcpclient.Tool{Name: "whoami"}})
		want(t, []any{result.Text, err}, "[[I am "+user+"] <nil>]")
	}
	finish(before, "ana")
	finish(before, "bia")

	ring := keyring.New(during.db, during.box, during.store.Sealed())
	var running sync.WaitGroup
	refreshing, answer := make(chan struct{}), make(chan struct{})
	vendor.with(func() {
		clear(vendor.access)
		vendor.refreshed = sync.OnceFunc(func() { close(refreshing); <-answer })
	})
	running.Go(func() { call(during, "ana") })
	<-refreshing
	running.Go(func() { want(t, ring.Reseal(t.Context()), "<nil>") })
	until(t, "only the tokens in use are left", func() bool {
		status, err := ring.Status(t.Context())
		return err == nil && status.Keys[1].Secrets <= 1
	})
	close(answer)
	running.Wait()

	finish(after, "caio")
	vendor.with(func() { clear(vendor.access) })
	for user := range signIns {
		call(after, user)
	}
	_, err = after.store.SignIn(t.Context(), s.tenant, server.ID, signIns["ana"].ID)
	must(t, err)
	vendor.with(func() { want(t, vendor.registrations, "1") })
}
