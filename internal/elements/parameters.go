package elements

import (
	"encoding/json/v2"
	"errors"
	"maps"
	"slices"
)

// Parameters are a template's variables, either all named or all positional. In
// JSON they are an object or a list of strings.
type Parameters []Parameter

// Parameter is one variable of a template. Name is empty if it is positional.
type Parameter struct {
	Name  string
	Value string
}

// MarshalJSON implements [json.Marshaler].
func (p Parameters) MarshalJSON() ([]byte, error) {
	if len(p) == 0 || p[0].Name == "" {
		return json.Marshal(p.values())
	}
	named := make(map[string]string, len(p))
	for _, parameter := range p {
		named[parameter.Name] = parameter.Value
	}
	return json.Marshal(named, json.Deterministic(true))
}

// UnmarshalJSON implements [json.Unmarshaler]. Named parameters come out sorted by name.
func (p *Parameters) UnmarshalJSON(data []byte) error {
	var (
		positional []string
		named      map[string]string
	)
	if json.Unmarshal(data, &positional) != nil && json.Unmarshal(data, &named) != nil {
		return errors.New("template parameters must be a list or an object of strings")
	}
	*p = byName(named)
	for _, value := range positional {
		*p = append(*p, Parameter{Value: value})
	}
	return nil
}

func byName(named map[string]string) (p Parameters) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		p = append(p, Parameter{Name: name, Value: named[name]})
	}
	return p
}

func (p Parameters) values() []string {
	values := make([]string, len(p))
	for i, parameter := range p {
		values[i] = parameter.Value
	}
	return values
}
