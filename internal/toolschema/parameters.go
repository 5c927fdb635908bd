package toolschema

import (
	"fmt"
	"strings"
)

// Parameter is a top-level parameter of a tool.
type Parameter struct {
	Name        string `json:"name"`
	Description string `json:"description,omitzero"`
	// Type is a JSON Schema type, several joined by " | ", or "any".
	Type     string `json:"type"`
	Required bool   `json:"required"`
}

// UnknownParameterError reports a fixed parameter that the tool does not have.
type UnknownParameterError struct {
	Name string
}

func (e *UnknownParameterError) Error() string {
	return fmt.Sprintf("the tool has no parameter %q", e.Name)
}

// declarations returns the fields called name: one for each variant that has it.
func (s *shape) declarations(name string) []*field {
	var found []*field
	for _, v := range s.variants {
		if f := v.byName[name]; f != nil && f.name == name {
			found = append(found, f)
		}
	}
	return found
}

func (s *shape) parameters() []Parameter {
	parameters, seen := []Parameter{}, map[string]bool{}
	for _, v := range s.variants {
		for _, f := range v.fields {
			if seen[f.name] {
				continue
			}
			seen[f.name] = true
			all := s.declarations(f.name)
			p := Parameter{Name: f.name, Description: f.shape.description, Required: len(all) == len(s.variants)}
			var types []string
			for _, f := range all {
				p.Required = p.Required && f.required
				types = f.shape.appendTypes(types)
			}
			p.Type = strings.Join(types, " | ")
			parameters = append(parameters, p)
		}
	}
	return parameters
}
