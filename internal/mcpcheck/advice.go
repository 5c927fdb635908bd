package mcpcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/prosahq/prosa/internal/mcpclient"
	"github.com/prosahq/prosa/internal/plain"
	"github.com/prosahq/prosa/internal/toolschema"
)

// The values of [Advice.Code]. They never change meaning.
const (
	AdviceNoTools      = "no_tools"
	AdviceTooManyTools = "too_many_tools"
	AdviceStrayOutput  = "stray_output"

	AdviceMissingDescription    = "missing_description"
	AdviceVagueDescription      = "vague_description"
	AdviceUndescribedParameters = "undescribed_parameters"
	AdviceTooManyParameters     = "too_many_parameters"
	AdviceDuplicateName         = "duplicate_name"
	AdviceRenamed               = "renamed"
	AdviceNotReadOnly           = "not_read_only"
	AdviceIdentityParameter     = "identity_parameter"
)

// Sizes past which advice is given. Neither is a limit.
const (
	manyTools      = 30
	manyParameters = 15
)

// Advice is something that works, but could work better.
type Advice struct {
	Code       string   `json:"code" enum:"no_tools,too_many_tools,stray_output,missing_description,vague_description,undescribed_parameters,too_many_parameters,duplicate_name,renamed,not_read_only,identity_parameter"`
	Message    string   `json:"message"`
	Parameters []string `json:"parameters,omitzero" doc:"Those that the advice is about."`
}

func advise(code, format string, args ...any) Advice {
	return Advice{Code: code, Message: fmt.Sprintf(format, args...)}
}

func adviseOnServer(tools, tokens int) []Advice {
	switch {
	case tools == 0:
		return []Advice{advise(AdviceNoTools, "The server lists no tools. Some list them only to a caller with the right credentials.")}
	case tools > manyTools:
		return []Advice{advise(AdviceTooManyTools,
			"%d tools add about %d tokens to each request, and make the right one harder to choose. Give each agent only those that it needs.", tools, tokens)}
	}
	return []Advice{}
}

// withStrayOutput points out text ahead of a reply's JSON, which the client passes over.
func withStrayOutput(advice []Advice, exchanges []mcpclient.Exchange) []Advice {
	advice = slices.DeleteFunc(advice, func(a Advice) bool { return a.Code == AdviceStrayOutput })
	for _, e := range exchanges {
		before, _, isReply := strings.Cut(e.Response, `{"`)
		before = strings.Trim(before, "\uFEFF[ \t\r\n")
		isStream := strings.Contains(before, "data:")
		if e.Status/100 != 2 || !isReply || before == "" || before[0] == '{' || isStream {
			continue
		}
		remedy := "Send it to a log instead."
		if hasPHPError(before) {
			remedy = "Fix it, and set display_errors=0."
		}
		return append(advice, advise(AdviceStrayOutput, "The reply to %s has text before its JSON, which Prosa skips and other clients may not: %q. %s",
			e.Method, plain.Clip(plain.OneLine(before), 200), remedy))
	}
	return advice
}

func adviseOnTool(tool *Tool) []Advice {
	advice := []Advice{}
	name, description := words(tool.Name), words(tool.Description)
	switch {
	case len(description) == 0:
		advice = append(advice, advise(AdviceMissingDescription, "It has no description. Say what it does and when to use it: the model chooses by that."))
	case isVague(description) || tool.Description == tool.Name:
		advice = append(advice, advise(AdviceVagueDescription, "Its description says very little. Say when to use it and what it returns."))
	}
	if looksLikeLookup(name) && tool.Annotations.Destructive {
		advice = append(advice, advise(AdviceNotReadOnly,
			`It looks like a lookup. If it changes nothing, add "annotations": {"readOnlyHint": true}, so that an interrupted call can be repeated.`))
	}
	if len(tool.Parameters) > manyParameters {
		advice = append(advice, advise(AdviceTooManyParameters,
			"It has %d parameters, and the model writes each one on every call. Split the tool, or fix some in the agent's binding.", len(tool.Parameters)))
	}
	return append(advice, adviseOnParameters(tool.Parameters, description)...)
}

func adviseOnParameters(parameters []toolschema.Parameter, description []string) (advice []Advice) {
	mentioned := set(description...)
	var undescribed []string
	for _, parameter := range parameters {
		name := words(parameter.Name)
		if remedy := identityRemedy(name); remedy != "" {
			item := advise(AdviceIdentityParameter, "%q looks like the customer's identity, and a customer can talk the model into giving someone else's. %s", parameter.Name, remedy)
			item.Parameters = []string{parameter.Name}
			advice = append(advice, item)
			continue
		}
		explained := len(name) > 0 && !slices.ContainsFunc(name, func(word string) bool { return !mentioned[word] && !evident[word] })
		if strings.TrimSpace(parameter.Description) == "" && !explained {
			undescribed = append(undescribed, parameter.Name)
		}
	}
	if len(undescribed) > 0 {
		item := advise(AdviceUndescribedParameters, "Nothing describes %s. Give the meaning and the format, or the model will guess.", plain.Clip(strings.Join(undescribed, ", "), 200))
		item.Parameters = undescribed
		advice = append(advice, item)
	}
	return advice
}

// adviseOnNames finds names that a model would confuse, or would not be shown.
// Two that are exactly alike are a problem instead.
func adviseOnNames(tools []Tool) {
	first := map[string]string{}
	for i := range tools {
		tool := &tools[i]
		if tool.Problem != "" {
			continue
		}
		spelling := strings.Join(words(tool.Name), "")
		if twin, taken := first[spelling]; taken {
			tool.Advice = append(tool.Advice, advise(AdviceDuplicateName, "Its name is easy to confuse with %q. Rename one of them.", twin))
		} else {
			first[spelling] = tool.Name
		}
		if toolschema.Names([]toolschema.Name{{Name: tool.Name}})[0] != tool.Name {
			tool.Advice = append(tool.Advice, advise(AdviceRenamed,
				"The model sees it under another name, so instructions cannot refer to this one. Use up to 64 plain letters, digits, _ and -."))
		}
	}
}
