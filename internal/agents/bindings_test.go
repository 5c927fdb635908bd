package agents_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/mcpclient"
)

func TestContextField(t *testing.T) {
	t.Parallel()
	for fixed, want := range map[string]string{
		`{"$context":"contact.phone"}`:   "contact.phone",
		` { "\u0024context" : "mode" } `: "mode",
		`{"$context":"mode","a":"b"}`:    "",
		`{"$Context":"mode"}`:            "",
		`{"$context":7}`:                 "",
		`"contact.phone"`:                "",
		`null`:                           "",
	} {
		if path, ok := agents.ContextField(json.RawMessage(fixed)); path != want || ok != (want != "") {
			t.Errorf("ContextField(%s) = %q, %v", fixed, path, ok)
		}
	}
}

func TestResolveHidesFixedParametersOrFails(t *testing.T) {
	t.Parallel()
	binding := agents.Binding{Name: "pedir", Fixed: map[string]json.RawMessage{
		"filial": json.RawMessage(`"centro"`), "telefone": json.RawMessage(`{"$context":"contact.phone"}`),
	}}
	tool := func(properties string) *mcpclient.Tool {
		return &mcpclient.Tool{Name: "pedir", InputSchema: json.RawMessage(`{"type":"object","properties":{` + properties + `}}`)}
	}
	schema, err := binding.Resolve(tool(`"item":{"type":"string"},"filial":{"type":"string"},"telefone":{"type":"string"}`))
	if err != nil {
		t.Fatal(err)
	}
	if strict := string(schema.Strict()); !strings.Contains(strict, "item") || strings.Contains(strict, "filial") || strings.Contains(strict, "telefone") {
		t.Errorf("the model is offered %s", strict)
	}
	for field, changed := range map[string]*mcpclient.Tool{
		"name":           nil,
		"fixed.telefone": tool(`"filial":{"type":"string"},"celular":{"type":"string"}`),
		"fixed.filial":   tool(`"filial":{"type":"integer"},"telefone":{"type":"string"}`),
	} {
		if schema, err := binding.Resolve(changed); schema != nil || err == nil || !strings.HasPrefix(err.Error(), field+":") {
			t.Errorf("want a fault at %s, got %v", field, err)
		}
	}
}
