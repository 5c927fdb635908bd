package app_test

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/egress"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/images"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/memory"
	"github.com/prosahq/prosa/internal/pages"
	"github.com/prosahq/prosa/internal/providers"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/toolkit"
)

func parsedID[T ~[16]byte](text string) T {
	parsed, _ := id.Parse[T](text)
	return parsed
}

// A worker that is killed in mid-call leaves the next to repeat it with the same key.
func TestABuiltinCallRepeatedWithItsKeyDoesNothingMore(t *testing.T) {
	t.Parallel()
	key := secrets.NewKey()
	app := withGroups(t, "", apptest.Env("PROSA_SECRET_KEY", key))
	app.Customer.Asks("Hello")
	database, err := db.Open(t.Context(), app.DB.Config().ConnString())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(database.Close)
	box, _ := secrets.New(key)
	painter := &images.Service{DB: database, Media: media.NewStore(database, nil, app.URL),
		Providers: providers.NewStore(database, box, egress.New([]netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}))}
	groups := toolkit.Groups{(&memory.Store{DB: database}).Group(), painter.Group(), pages.NewStore(database, app.URL).Group()}
	chat := app.Customer.Conversation()
	call := func(name, key, arguments string) gjson.Result {
		tool, _ := groups.Tool(name)
		result, err := tool.Call(t.Context(), toolkit.Call{Tenant: parsedID[id.Tenant](app.ID), Provider: parsedID[id.Provider](app.ProviderID), Zone: time.UTC,
			Conversation: parsedID[id.Conversation](chat.Get("id").Str), Contact: parsedID[id.Contact](chat.Get("contact.id").Str), Key: key, Arguments: []byte(arguments)})
		if err != nil {
			t.Fatal(err)
		}
		return gjson.Parse(result.Text[0])
	}

	const anything = `{"topic":"size","text":"The agent's","prompt":"A cake","title":"Quote","markdown":"A cake"}`
	app.Model.Next(drawn)
	first := map[string]string{}
	for _, name := range []string{"remember_fact", "write_notebook", "generate_image", "publish_page"} {
		first[name] = call(name, "one", anything).Raw
		wantIn(t, first[name], `"success":true`)
	}
	app.Post(factsPath(app.Customer), object{"topic": "size", "text": "Corrected"})
	putJSON(t, app, app.Customer.Path()+"/notebook", object{"text": "Corrected"})
	for i := range 19 {
		call("publish_page", fmt.Sprint(i), anything)
	}
	wantIn(t, call("publish_page", "one too many", anything).Raw, "limit of 20 pages")
	for name, result := range first {
		wantEqual(t, name, call(name, "one", anything).Raw, result)
	}
	wantEqual(t, "rows", []int{app.Count("facts WHERE text = 'Corrected'"), app.Count("notebooks WHERE text = 'Corrected'"), app.Count("files"), app.Count("pages")}, []int{1, 1, 1, 20})

	app.Exec(`UPDATE images SET url = ''`)
	wantIn(t, call("generate_image", "one", anything).Raw, "cut short")
	app.Model.Want(2)
}
