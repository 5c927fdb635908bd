package elements

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prosahq/prosa/internal/plain"
)

const (
	maxTemplateName    = 512
	maxParameters      = 100
	maxTemplateButtons = 10
)

var (
	templateName = regexp.MustCompile(`^[a-z0-9_]{1,512}$`)
	languageCode = regexp.MustCompile(`^([A-Za-z]{2,3})(?:[_-]([A-Za-z]{2,3}))?$`)
)

func readTemplate(v Value) Element {
	e := Element{
		Name:             v.Get("name").Text(maxTemplateName),
		Language:         readLanguage(v.Get("language")),
		Parameters:       readParameters(v.Get("parameters"), maxParameters, maxBody),
		HeaderParameters: readParameters(v.Get("header_parameters"), 1, maxHeader),
		ButtonParameters: readButtonParameters(v.Get("button_parameters")),
	}
	if e.Name != "" && !templateName.MatchString(e.Name) {
		v.Get("name").Refuse("may hold only lower-case letters, digits and _")
	}
	if media := v.Get("header_media"); media.Given() && media.Object() {
		e.HeaderMedia = new(readFile(media, KindImage, KindVideo, KindDocument))
		if e.HeaderParameters != nil {
			v.Refuse("takes header_parameters or header_media, not both")
		}
	}
	return e
}

// readLanguage spells a language as Meta does: "pt-br" becomes "pt_BR".
func readLanguage(v Value) string {
	written := v.Text(maxName)
	parts := languageCode.FindStringSubmatch(written)
	if parts != nil {
		return strings.TrimSuffix(strings.ToLower(parts[1])+"_"+strings.ToUpper(parts[2]), "_")
	}
	if written != "" {
		v.Refuse("must be a language code, such as pt_BR")
	}
	return ""
}

func readParameters(v Value, most, limit int) (parameters Parameters) {
	switch {
	case v.JSON.IsArray():
		for _, item := range v.List(0, most) {
			parameters = append(parameters, Parameter{Value: readVariable(item, limit)})
		}
	case v.JSON.IsObject():
		return readNamedParameters(v, most, limit)
	case v.Given():
		v.Refuse("must be a list or an object")
	}
	return parameters
}

func readNamedParameters(v Value, most, limit int) (parameters Parameters) {
	named := map[string]string{}
	for key, value := range v.JSON.ForEach {
		switch _, repeated := named[key.Str]; {
		case len(named) == most:
			v.Refuse("too many parameters, limit %d", most)
		case repeated || !templateName.MatchString(key.Str):
			v.Refuse("the name %q must be unique and hold only lower-case letters, digits and _", plain.Clip(key.Str, maxQuoted))
		default:
			named[key.Str] = readVariable(Value{value, v.Path + "." + key.Str, v.Problems}, limit)
			continue
		}
		return nil
	}
	// {"1": ..., "2": ...} mirrors the {{1}} and {{2}} of a positional template.
	for position := 1; named[strconv.Itoa(position)] != ""; position++ {
		parameters = append(parameters, Parameter{Value: named[strconv.Itoa(position)]})
	}
	if len(parameters) == len(named) {
		return parameters
	}
	parameters = byName(named)
	if slices.ContainsFunc(parameters, func(p Parameter) bool { return p.Name == plain.Digits(p.Name) }) {
		v.Refuse("must be all named, or numbered from 1 with no gaps")
	}
	return parameters
}

func readVariable(v Value, limit int) string {
	text := v.Text(limit)
	if strings.ContainsAny(text, "\r\n\t") || strings.Contains(text, "     ") {
		v.Refuse("must not contain line breaks, tabs or more than 4 spaces in a row")
	}
	return text
}

func readButtonParameters(list Value) []ButtonParameter {
	if !list.Given() {
		return nil
	}
	indexes := unique{}
	return objects(list.List(0, maxTemplateButtons), func(v Value) ButtonParameter {
		index := v.Get("index").integer(0, maxTemplateButtons-1)
		indexes.claim(v.Get("index"), strconv.Itoa(index))
		return ButtonParameter{
			Index: index,
			Type:  v.Get("type").Choice(ButtonURL, ButtonQuickReply, ButtonCopyCode),
			Value: readVariable(v.Get("value"), maxBody),
		}
	})
}
