package httpapi

import (
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/oapi-codegen/nullable"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/id"
)

// subjects are the packages whose subject is not just their name in the singular.
var subjects = map[string]string{"db": "", "agenttests": "Test", "httpapi": "", "mcpservers": "MCPServer", "mcpclient": "MCP", "quickreplies": "QuickReply", "simulator": "Simulation", "websearch": "WebSearch"}

// schemaName puts a package's subject before the name of its type, unless the
// name says it already: channels.Input is ChannelInput, channels.Channel is
// Channel, and db.List[channels.Channel] is ChannelList.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	return readable(t.PkgPath() + "." + t.Name())
}

func readable(qualified string) string {
	if generic, argument, ok := strings.Cut(qualified, "["); ok {
		return readable(strings.TrimRight(argument, "]")) + readable(generic)
	}
	pkg, name, _ := strings.Cut(path.Base(qualified), ".")
	subject, irregular := subjects[pkg]
	if !irregular {
		subject = capitalize(strings.TrimSuffix(pkg, "s"))
	}
	switch name = capitalize(name); {
	case strings.Contains(name, subject):
		return name
	case strings.HasSuffix(subject, name):
		return subject
	}
	return subject + name
}

func capitalize(word string) string {
	first := min(1, len(word))
	return strings.ToUpper(word[:first]) + word[first:]
}

// newRegistry knows the types whose JSON is not what their Go type suggests.
func newRegistry() huma.Registry {
	registry := huma.NewMapRegistry("#/components/schemas/", schemaName)
	registry.RegisterTypeAlias(reflect.TypeFor[elements.Centavos](), reflect.TypeFor[reais]())
	registry.RegisterTypeAlias(reflect.TypeFor[elements.Parameters](), reflect.TypeFor[templateParameters]())
	return registry
}

type (
	reais              struct{}
	templateParameters struct{}
)

func (reais) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeNumber, Description: "In reais, with two decimals at most."}
}

func (templateParameters) Schema(huma.Registry) *huma.Schema {
	text := &huma.Schema{Type: huma.TypeString}
	return &huma.Schema{OneOf: []*huma.Schema{{Type: huma.TypeArray, Items: text}, {Type: huma.TypeObject, AdditionalProperties: text}}}
}

// describeNullables gives each nullable.Nullable[T] within t the schema of *T.
// A patch uses that type where it must tell null from a field left out.
func describeNullables(registry huma.Registry, t reflect.Type) {
	switch {
	case isNullable(t) && isID(t): // huma drops the pointer from an array, which an id is
		registry.RegisterTypeAlias(t, reflect.TypeFor[*string]())
	case t == reflect.TypeFor[nullable.Nullable[elements.Centavos]](): // and from a type that has an alias
		registry.RegisterTypeAlias(t, reflect.TypeFor[*float64]())
	case isNullable(t):
		registry.RegisterTypeAlias(t, reflect.PointerTo(t.Elem()))
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			describeNullables(registry, field.Type)
		}
	}
}

// admitNull adds null to the enum of each nullable field, which would otherwise exclude it.
func admitNull(registry huma.Registry) {
	for _, schema := range registry.Map() {
		for _, field := range schema.Properties {
			if field.Nullable && field.Enum != nil {
				field.Enum = append(field.Enum, nil)
			}
		}
	}
}

func isNullable(t reflect.Type) bool {
	return t.PkgPath() == reflect.TypeFor[nullable.Nullable[bool]]().PkgPath()
}

func isID(t reflect.Type) bool {
	if t != nil && isNullable(t) {
		t = t.Elem()
	}
	return t != nil && t.PkgPath() == reflect.TypeFor[id.Tenant]().PkgPath()
}
