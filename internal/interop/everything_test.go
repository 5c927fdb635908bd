//go:build interop

package interop_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
	"github.com/prosahq/prosa/internal/models"
)

const (
	everythingPackage = "@modelcontextprotocol/server-everything"
	everythingVersion = "2026.8.31"
)

var everythingTools = apptest.Tools(
	apptest.Tool{Name: "echo", Binding: apptest.JSON{"fixed": apptest.JSON{"message": apptest.JSON{"$context": "contact.phone"}}}},
	apptest.Tool{Name: "get-sum"},
	apptest.Tool{Name: "get-structured-content"},
	apptest.Tool{Name: "get-tiny-image"},
	apptest.Tool{Name: "get-resource-links"},
	apptest.Tool{Name: "simulate-research-query"},
	apptest.Tool{Name: "trigger-long-running-operation"},
)

var installing sync.Mutex

// everything returns the reference server's script, installing it if need be.
func everything(t *testing.T) string {
	t.Helper()
	return filepath.Join(install(t, everythingPackage, everythingVersion), "dist", "index.js")
}

// install returns the folder of an npm package, installing it if need be.
func install(t *testing.T, name, version string) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	folder := filepath.Join(cache, "prosa", filepath.Base(name)+"-"+version)
	installing.Lock()
	defer installing.Unlock()
	// npm writes the lock file last, so an interrupted install is done again.
	if _, err := os.Stat(filepath.Join(folder, "package-lock.json")); err != nil {
		run(t, "npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "--ignore-scripts", name+"@"+version)
	}
	return filepath.Join(folder, "node_modules", name)
}

func TestReferenceServerOverHTTP(t *testing.T) {
	t.Parallel()
	url := start(t, "node", "--require", "./testdata/loopback.cjs", everything(t), "streamableHttp")
	useEverything(t, apptest.New(t, apptest.Server(apptest.JSON{"url": url}), everythingTools))
}

// useEverything runs a turn with parallel calls, each kind of content, a slow
// reply, a tool that runs only as a task, and a second step.
func useEverything(t *testing.T, app *apptest.App) {
	t.Helper()
	app.Model.Next(
		apptest.Calls("trigger-long-running-operation", `{"duration":0.2,"steps":2}`).
			And("echo", `{}`).
			And("get-structured-content", `{"location":"Chicago"}`).
			And("get-tiny-image", `{}`).
			And("get-resource-links", `{"count":null}`).
			And("simulate-research-query", `{"topic":"bread","ambiguous":null}`),
		apptest.Calls("get-sum", `{"a":19,"b":23}`),
		apptest.Says("It is 42."))
	app.Customer.Asks("What is 19 plus 23?")
	app.WhatsApp.WantSent("It is 42.")

	results := app.Model.Want(3)[2].Texts(models.ToolResult)
	want := []string{"operation completed", "Echo: " + app.Customer.Phone, `"humidity":`, "[image: image/png", "[link: ", "Research Report: bread", "is 42"}
	if len(results) != len(want) {
		t.Fatalf("the model read:\n%s", strings.Join(results, "\n"))
	}
	for i := range want {
		wantIn(t, results[i], want[i])
	}
}
