package packs

import (
	"encoding/json/v2"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/tidwall/gjson"
)

var errTooLarge = fmt.Errorf("the file is over the limit of %d MiB", MaxBytes>>20)

// schema holds a file to the same tags that the API holds a request to.
var schema = sync.OnceValues(func() (huma.Registry, *huma.Schema) {
	registry := huma.NewMapRegistry("#/", huma.DefaultSchemaNamer)
	return registry, registry.Schema(reflect.TypeFor[pack](), true, "")
})

// parse reads a file and checks its shape. Any error is the file's fault.
func parse(content string) (p pack, _ error) {
	if len(content) > MaxBytes {
		return p, errTooLarge
	}
	text, err := fromYAML(content)
	if err != nil {
		return p, err
	}
	switch version := gjson.GetBytes(text, "prosa_pack"); {
	case version.Type != gjson.Number:
		return p, fmt.Errorf("not a pack, which begins with the line \"prosa_pack: %d\"", format)
	case version.Num > format:
		return p, fmt.Errorf("the pack has the newer format %.20s, and this Prosa reads format %d; update Prosa", version.Raw, format)
	}
	var result huma.ValidateResult
	registry, shape := schema()
	huma.Validate(registry, shape, huma.NewPathBuffer(nil, 0), huma.ModeWriteToServer, gjson.ParseBytes(text).Value(), &result)
	if detail, ok := errors.AsType[*huma.ErrorDetail](errors.Join(result.Errors...)); ok {
		return p, errors.New(strings.TrimPrefix(fmt.Sprintf("%.200s: %.300s", detail.Location, detail.Message), ": "))
	}
	err = json.Unmarshal(text, &p, json.RejectUnknownMembers(true))
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		return p, fmt.Errorf("%.200s: not a field, or not a value that it takes", wrong.JSONPointer)
	}
	return p, err
}

// serverNamed gives an index, or -1.
func (p pack) serverNamed(name string) int {
	return slices.IndexFunc(p.Servers, func(s server) bool { return s.Name == name })
}

func (p pack) agentNamed(name string) int {
	return slices.IndexFunc(p.Agents, func(a agent) bool { return a.Name == name })
}

// order checks what refers to what, and gives the agents' indexes with each after its sub-agents.
func (p pack) order() (order []int, _ error) {
	used, begun := make([]bool, len(p.Servers)), make([]bool, len(p.Agents))
	var visit func(i int) error
	visit = func(i int) error {
		begun[i] = true
		for j, t := range p.Agents[i].Tools {
			if at := p.serverNamed(t.Server); at >= 0 {
				used[at] = true
			} else if t.Server != "" {
				return fmt.Errorf("agents[%d].tools[%d].server: the pack has no server %.200q", i, j, t.Server)
			}
		}
		for j, sub := range p.Agents[i].SubAgents {
			switch at := p.agentNamed(sub.Agent); {
			case at < 0:
				return fmt.Errorf("agents[%d].sub_agents[%d].agent: the pack has no agent %.200q", i, j, sub.Agent)
			case slices.Contains(order, at):
			case begun[at]:
				return fmt.Errorf("agents[%d].sub_agents[%d]: the agent would delegate to itself, directly or through others", i, j)
			default:
				if err := visit(at); err != nil {
					return err
				}
			}
		}
		order = append(order, i)
		return nil
	}
	if err := visit(0); err != nil {
		return nil, err
	}
	if i := slices.Index(begun, false); i >= 0 {
		return nil, fmt.Errorf("agents[%d]: is not under the first agent, or has another's name", i)
	}
	if i := slices.Index(used, false); i >= 0 {
		return nil, fmt.Errorf("servers[%d]: no tool uses it, or it has another's name", i)
	}
	return order, nil
}
