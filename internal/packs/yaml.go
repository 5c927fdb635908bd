package packs

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"
)

const (
	maxDepth  = 64
	maxValues = 200_000
)

// fromYAML gives the JSON of the part of YAML that JSON can hold, keeping the order
// of keys and the digits of numbers. With no aliases, nothing grows as it is read.
func fromYAML(text string) ([]byte, error) {
	var document yaml.Node
	documents := yaml.NewDecoder(strings.NewReader(text))
	switch err := documents.Decode(&document); {
	case errors.Is(err, io.EOF):
		return nil, errors.New("the file is empty")
	case err != nil:
		return nil, fmt.Errorf("not valid YAML: %.200s", strings.TrimPrefix(err.Error(), "yaml: "))
	case !errors.Is(documents.Decode(new(yaml.Node)), io.EOF):
		return nil, errors.New("a pack is one YAML document")
	}
	var out bytes.Buffer
	err := (&converter{out: jsontext.NewEncoder(&out)}).convert(document.Content[0], false)
	return out.Bytes(), err
}

type converter struct {
	out    *jsontext.Encoder
	values int
}

func (c *converter) convert(node *yaml.Node, isKey bool) error {
	refuse := func(cause string) error { return fmt.Errorf("line %d: %s", node.Line, cause) }
	switch c.values++; {
	case node.Kind == yaml.AliasNode, node.Style&yaml.TaggedStyle != 0:
		return refuse("a pack has no aliases or tags; write the value out")
	case c.out.StackDepth() > maxDepth:
		return refuse(fmt.Sprintf("nested more than %d deep", maxDepth))
	case c.values > maxValues:
		return refuse(fmt.Sprintf("more than %d keys and values", maxValues))
	case isKey && node.Kind != yaml.ScalarNode:
		return refuse("a key must be text")
	case isKey:
		if c.out.WriteToken(jsontext.String(node.Value)) != nil {
			return refuse(fmt.Sprintf("%.100q is given twice", node.Value))
		}
		return nil
	case node.Kind == yaml.ScalarNode:
		return c.scalar(node)
	}
	begin, end := jsontext.BeginArray, jsontext.EndArray
	if node.Kind == yaml.MappingNode {
		begin, end = jsontext.BeginObject, jsontext.EndObject
	}
	if err := c.out.WriteToken(begin); err != nil {
		return err
	}
	for i, child := range node.Content {
		if err := c.convert(child, node.Kind == yaml.MappingNode && i%2 == 0); err != nil {
			return err
		}
	}
	return c.out.WriteToken(end)
}

func (c *converter) scalar(node *yaml.Node) error {
	switch value := jsontext.Value(node.Value); {
	case node.Style != 0:
	case node.Tag == "!!null":
		return c.out.WriteToken(jsontext.Null)
	case node.Tag == "!!bool":
		return c.out.WriteToken(jsontext.Bool(strings.EqualFold(node.Value, "true")))
	case value.Kind() == '0' && value.IsValid():
		return c.out.WriteValue(value)
	}
	return c.out.WriteToken(jsontext.String(node.Value))
}

// toYAML writes a JSON object. The library's writer would turn instructions that have
// an emoji, or a space at the end of a line, into one long line of escapes.
func toYAML(object []byte) string {
	var out strings.Builder
	writeItems(&out, gjson.ParseBytes(object), "", "")
	return out.String()
}

// writeItems writes an object or an array. Its first line starts with lead, and the others with indent.
// Indenting multiplies the size, so it ends past the size and the depth at which reading refuses.
func writeItems(out *strings.Builder, items gjson.Result, lead, indent string) {
	isArray, inner := items.IsArray(), indent+"  "
	for key, value := range items.ForEach {
		if out.Len() > MaxBytes {
			return
		}
		label := "-"
		if !isArray {
			label = oneLine(key.Str) + ":"
		}
		out.WriteString(lead + label)
		lead = indent
		switch {
		case value.Type == gjson.String:
			writeText(out, value.Str, inner)
		case value.Type != gjson.JSON, value.Raw == "{}", value.Raw == "[]", len(indent) > 2*maxDepth:
			out.WriteString(" " + value.Raw + "\n")
		case isArray:
			writeItems(out, value, " ", inner)
		default:
			writeItems(out, value, "\n"+inner, inner)
		}
	}
}

func writeText(out *strings.Builder, text, indent string) {
	const joiner = '\u200d' // within emoji
	needsEscape := func(r rune) bool { return !unicode.IsGraphic(r) && r != '\n' && r != '\t' && r != joiner }
	if !strings.Contains(strings.TrimSpace(text), "\n") || strings.ContainsFunc(text, needsEscape) {
		out.WriteString(" " + oneLine(text) + "\n")
		return
	}
	out.WriteString(" |")
	if strings.ContainsAny(text[:1], " \t\n") {
		out.WriteString("2")
	}
	if strings.HasSuffix(text, "\n\n") {
		out.WriteString("+")
	} else if !strings.HasSuffix(text, "\n") {
		out.WriteString("-")
	}
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		out.WriteString("\n")
		if line != "" {
			out.WriteString(indent + line)
		}
	}
	out.WriteString("\n")
}

var (
	bare = regexp.MustCompile(`^[\pL$][\pL\pN_$.,!?'()/@ -]*$`)
	// keyword has the words of YAML 1.1 too, for other programs that read the file.
	keyword = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
)

func oneLine(text string) string {
	if bare.MatchString(text) && !keyword.MatchString(text) && !strings.HasSuffix(text, " ") {
		return text
	}
	return strconv.QuoteToGraphic(text)
}
