//go:build interop

package interop_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/apptest"
)

const (
	inspectorPackage = "@modelcontextprotocol/inspector"
	inspectorVersion = "2.19.0"
)

func TestInspectorListsAndCallsOurTools(t *testing.T) {
	t.Parallel()
	script := filepath.Join(install(t, inspectorPackage, inspectorVersion), "clients", "launcher", "build", "index.js")
	app := apptest.New(t)
	app.Model.Next(apptest.Says("Hi"))
	app.Customer.Asks("Hello")
	key := app.Post("/api-keys", apptest.JSON{"name": "Inspector", "assistant": true}).Get("api_key").Str
	inspect := func(args ...string) gjson.Result {
		t.Helper()
		return gjson.Parse(run(t, "node", append([]string{script, "--cli", app.URL + "/mcp", "--transport", "http", "--header", "Authorization: Bearer " + key}, args...)...))
	}
	call := func(tool string, arguments ...string) gjson.Result {
		t.Helper()
		return gjson.Parse(inspect(append([]string{"--method", "tools/call", "--tool-name", tool, "--tool-arg"}, arguments...)...).Get("content.0.text").Str)
	}

	readOnly := inspect("--method", "tools/list").Get("tools.#(annotations.readOnlyHint==true)#.name").Raw
	wantIn(t, readOnly, `"list_conversations"`)
	chat := call("list_conversations", "limit=1").Get("items.0.id").Str
	asked := call("send_message", "conversation_id="+chat, "text=Your cake is ready", "reason=The owner asked", "request_id=cake-ready-1")
	wantIn(t, asked.Get("state").Str, "pending")
	consent := asked.Get("consent_id").Str
	app.NewMember("attendant", "ana@aurora.example").Want(http.StatusOK, http.MethodPost, "/consents/"+consent+"/decide", apptest.JSON{"decision": "allow"})
	app.Drain()
	app.WhatsApp.WantSent("Hi", "Your cake is ready")
	wantIn(t, call("get_consent", "consent_id="+consent).Get("messages.0.sender").Str, "Inspector")
}
