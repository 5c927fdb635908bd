//go:build interop

package interop_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/prosahq/prosa/internal/apptest"
)

func TestReferenceServerOverStdio(t *testing.T) {
	t.Parallel()
	declared, err := json.Marshal(apptest.JSON{"servers": []apptest.JSON{{
		"name":    "everything",
		"command": run(t, "node", "--print", "process.execPath"),
		"args":    []string{everything(t), "stdio"},
		"tenants": []string{"*"},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "stdio.json")
	if err := os.WriteFile(file, declared, 0o600); err != nil {
		t.Fatal(err)
	}
	app := apptest.New(t, apptest.Env("PROSA_STDIO_SERVERS", file), everythingTools,
		apptest.Server(apptest.JSON{"url": nil, "stdio": "everything", "third_party": false}))
	useEverything(t, app)
}
