package whatsapp

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/prosahq/prosa/internal/elements"
)

// Template is a message that Meta has reviewed, identified by Name and Language.
type Template struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Language string `json:"language"`
	// Status must be APPROVED for the template to be sent.
	Status string `json:"status"`
	// Category is MARKETING, UTILITY or AUTHENTICATION.
	Category string `json:"category"`
	// ParameterFormat is NAMED, or POSITIONAL (also when empty).
	ParameterFormat string `json:"parameter_format,omitzero"`
	// Components are the header, body, footer and buttons, as Meta gives them.
	Components json.RawMessage `json:"components,omitzero"`
}

// Templates lists all of the WABA's templates, whatever their status.
func (c *Client) Templates(ctx context.Context, n Number) ([]Template, error) {
	list, err := c.list(ctx, n, "message_templates", url.Values{"fields": {"name,language,status,category,parameter_format,components"}})
	if err != nil {
		return nil, err
	}
	templates := make([]Template, len(list))
	for i, item := range list {
		templates[i] = Template{
			ID:              field(item, "id"),
			Name:            field(item, "name"),
			Language:        field(item, "language"),
			Status:          field(item, "status"),
			Category:        field(item, "category"),
			ParameterFormat: field(item, "parameter_format"),
		}
		if components := item.Get("components"); components.IsArray() {
			templates[i].Components = json.RawMessage(clean(components.Raw))
		}
	}
	return templates, nil
}

// Check returns the reasons why Meta would refuse e as a use of this template.
func (t Template) Check(e elements.Element) []elements.Problem {
	var p problems
	if t.Status != "APPROVED" {
		p.add("name", "template %q is %s, and only an approved one can be sent", t.Name, t.Status)
	}
	header := t.component("HEADER")
	t.checkParameters(&p, "parameters", field(t.component("BODY"), "text"), e.Parameters)
	t.checkParameters(&p, "header_parameters", field(header, "text"), e.HeaderParameters)
	switch kind := strings.ToLower(field(header, "format")); kind {
	case "", "text":
		if e.HeaderMedia != nil {
			p.add("header_media", "the template's header takes no file")
		}
	case elements.KindImage, elements.KindVideo, elements.KindDocument:
		if e.HeaderMedia == nil || e.HeaderMedia.Kind != kind {
			p.add("header_media", "the template's header needs a file of kind %s", kind)
		}
	default:
		p.add("name", "a template with a %s header is not supported", kind)
	}
	checkButtons(&p, t.component("BUTTONS").Get("buttons").Array(), e.ButtonParameters)
	return p
}

type problems []elements.Problem

func (p *problems) add(path, format string, args ...any) {
	*p = append(*p, elements.Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

func (t Template) component(kind string) gjson.Result {
	for component := range items(gjson.ParseBytes(t.Components)) {
		if strings.EqualFold(field(component, "type"), kind) {
			return component
		}
	}
	return gjson.Result{}
}

var variablePattern = regexp.MustCompile(`\{\{\s*(\w+)\s*\}\}`)

func (t Template) checkParameters(p *problems, path, text string, given elements.Parameters) {
	var wanted []string
	for _, match := range variablePattern.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(wanted, match[1]) {
			wanted = append(wanted, match[1])
		}
	}
	named := strings.EqualFold(t.ParameterFormat, "NAMED")
	switch {
	case len(given) > 0 && len(wanted) == 0:
		p.add(path, "the template takes none")
	case len(given) > 0 && named && given[0].Name == "":
		p.add(path, "the template takes an object with %s, not a list", strings.Join(wanted, ", "))
	case len(given) > 0 && !named && given[0].Name != "":
		p.add(path, "the template takes a list of %d, not an object", len(wanted))
	case !named && len(given) != len(wanted):
		p.add(path, "%d given, but the template takes %d", len(given), len(wanted))
	case named:
		for _, name := range wanted {
			if !slices.ContainsFunc(given, func(parameter elements.Parameter) bool { return parameter.Name == name }) {
				p.add(path+"."+name, "is required")
			}
		}
		for _, parameter := range given {
			if !slices.Contains(wanted, parameter.Name) {
				p.add(path+"."+parameter.Name, "is not in the template, which has %s", strings.Join(wanted, ", "))
			}
		}
	}
}

func checkButtons(p *problems, buttons []gjson.Result, given []elements.ButtonParameter) {
	filled := map[int]bool{}
	for i, parameter := range given {
		path := fmt.Sprintf("button_parameters[%d]", i)
		if parameter.Index < 0 || parameter.Index >= len(buttons) {
			p.add(path, "the template has no button %d", parameter.Index)
			continue
		}
		filled[parameter.Index] = true
		switch kind, _ := buttonParameter(buttons[parameter.Index]); kind {
		case parameter.Type:
		case "":
			p.add(path, "button %d takes no parameter", parameter.Index)
		default:
			p.add(path, "button %d takes the type %s", parameter.Index, kind)
		}
	}
	for i, button := range buttons {
		if kind, required := buttonParameter(button); required && !filled[i] {
			p.add("button_parameters", "button %d needs a parameter of type %s", i, kind)
		}
	}
}

// buttonParameter returns the type of parameter that a template's button takes, if any.
func buttonParameter(button gjson.Result) (kind string, required bool) {
	switch kind = strings.ToLower(field(button, "type")); {
	case kind == elements.ButtonQuickReply:
		return kind, false
	case kind == elements.ButtonCopyCode, kind == elements.ButtonURL && variablePattern.MatchString(field(button, "url")):
		return kind, true
	}
	return "", false
}

// Text returns the template's body as the customer reads it when sent as e.
func (t Template) Text(e elements.Element) string {
	values := map[string]string{}
	for i, parameter := range e.Parameters {
		values[fmt.Sprint(i+1)], values[parameter.Name] = parameter.Value, parameter.Value
	}
	return variablePattern.ReplaceAllStringFunc(field(t.component("BODY"), "text"), func(variable string) string {
		return values[strings.Trim(variable, "{} \t\n")]
	})
}
