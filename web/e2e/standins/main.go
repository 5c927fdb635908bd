// Command standins runs all that surrounds Prosa in the panel's tests: a throwaway
// PostgreSQL, the Graph API with its customers, the rule-based model and the
// sample shop. It prints their addresses as one line of JSON, and stops when its
// input closes.
package main

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"log"
	"net/http/httptest"
	"os"

	"github.com/prosahq/prosa/internal/localpg"
	"github.com/prosahq/prosa/internal/sandbox/rules"
	"github.com/prosahq/prosa/internal/sandbox/shop"
	"github.com/prosahq/prosa/internal/whatsapp/whatsapptest"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	postgres, err := localpg.StartTemp(context.Background())
	if err != nil {
		return err
	}
	meta, token, shopServer := whatsapptest.New(), rand.Text(), httptest.NewUnstartedServer(nil)
	shopServer.Config.Handler = shop.Handler("http://"+shopServer.Listener.Addr().String(), token)
	shopServer.Start()

	err = json.NewEncoder(os.Stdout).Encode(map[string]string{
		"databaseUrl":  postgres.URL(),
		"graphUrl":     httptest.NewServer(meta).URL,
		"controlUrl":   httptest.NewServer(control(meta)).URL,
		"modelUrl":     httptest.NewServer(rules.Handler()).URL,
		"model":        rules.Model,
		"mcpUrl":       shopServer.URL + shop.MCPPath,
		"mcpToken":     token,
		"instructions": shop.Instructions,
	})
	if err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, os.Stdin)
	return postgres.Stop()
}
