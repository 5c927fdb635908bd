package mcpservers

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"

	"github.com/prosahq/prosa/internal/id"
)

const everyTenant = "*"

// Offer is a stdio server as a tenant sees it.
type Offer struct {
	Name        string `json:"name" doc:"Give it as stdio to create a server."`
	Description string `json:"description,omitzero"`
}

// declaration is a stdio server as the operator wrote it.
type declaration struct {
	Offer
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Tenants []string          `json:"tenants"`
}

// StdioFile is the operator's file of stdio servers. It is read at each use, which
// costs little beside a call to a process, so an edit needs no restart.
type StdioFile struct {
	path string

	mu      sync.Mutex
	text    []byte
	servers []declaration
}

// OpenStdioFile checks the file at path. With no path it returns nil, which offers nothing.
func OpenStdioFile(path string) (*StdioFile, error) {
	if path == "" {
		return nil, nil //nolint:nilnil // a nil StdioFile is usable
	}
	text, err := os.ReadFile(path) //nolint:gosec // the operator's own setting
	if err != nil {
		return nil, err
	}
	servers, err := parseDeclarations(text)
	return &StdioFile{path: path, text: text, servers: servers}, err
}

func parseDeclarations(text []byte) ([]declaration, error) {
	var file struct {
		Servers []declaration `json:"servers"`
	}
	if err := json.Unmarshal(text, &file, json.RejectUnknownMembers(true)); err != nil {
		// The decoder's own message may quote a value of env.
		if misfit, ok := errors.AsType[*json.SemanticError](err); ok {
			return nil, fmt.Errorf("%q is unknown or has the wrong type", misfit.JSONPointer)
		}
		return nil, errors.New("the file is not valid JSON")
	}
	for i, server := range file.Servers {
		switch {
		case checkName(server.Name) != nil || server.Command == "":
			return nil, fmt.Errorf("servers[%d] needs a name and a command", i)
		case slices.ContainsFunc(file.Servers[:i], func(other declaration) bool { return other.Name == server.Name }):
			return nil, fmt.Errorf("two servers are named %q", server.Name)
		}
		for j, tenant := range server.Tenants {
			if parsed, err := id.Parse[id.Tenant](tenant); err == nil {
				server.Tenants[j] = parsed.String()
			} else if tenant != everyTenant {
				return nil, fmt.Errorf("servers[%d].tenants[%d] must be a tenant's id or %q", i, j, everyTenant)
			}
		}
	}
	return file.Servers, nil
}

// offeredTo returns a tenant's servers. A file that is gone or broken offers none:
// the edit that broke it may have been meant to withdraw one.
func (f *StdioFile) offeredTo(tenant id.Tenant) (offered []declaration) {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if text, err := os.ReadFile(f.path); !bytes.Equal(text, f.text) {
		if f.text, f.servers = text, nil; err == nil {
			f.servers, err = parseDeclarations(text)
		}
		if err != nil {
			slog.Error("no stdio server is offered until PROSA_STDIO_SERVERS is mended", "cause", err.Error()) // the operator's own file
		}
	}
	for _, server := range f.servers {
		if slices.Contains(server.Tenants, tenant.String()) || slices.Contains(server.Tenants, everyTenant) {
			offered = append(offered, server)
		}
	}
	return offered
}

// Offers lists the stdio servers that a tenant may register.
func (s *Store) Offers(tenant id.Tenant) []Offer {
	offers := []Offer{}
	for _, server := range s.Stdio.offeredTo(tenant) {
		offers = append(offers, server.Offer)
	}
	return offers
}
