package versions

import (
	"bytes"
	"encoding/json"
	"encoding/json/jsontext"
	jsonv2 "encoding/json/v2"
	"maps"
	"slices"

	"github.com/prosahq/prosa/internal/agents"
)

// settings are an object's fields by their JSON names, which an agent and an update of it share.
// A setting that agents gains is thus drafted, compared and restored with no change here.
type settings map[string]json.RawMessage

// recode copies between two types that have the same JSON. Neither step fails on what the API has admitted.
func recode[To any](from any) (to To) {
	text, _ := jsonv2.Marshal(from, jsonv2.Deterministic(true))
	_ = jsonv2.Unmarshal(text, &to)
	return to
}

// settingsOf gives all that an update can set, with the value that clears each optional one.
func settingsOf(c agents.Config) settings {
	cleared := settings{"fallback": []byte("null"), "temperature": []byte("null"), "reasoning_effort": []byte(`""`)}
	return cleared.with(recode[settings](recode[agents.Patch](c)))
}

func (s settings) with(changes settings) settings {
	merged := maps.Clone(s)
	maps.Copy(merged, changes)
	return merged
}

// unlike keeps the settings whose value in other is not the same.
func (s settings) unlike(other settings) settings {
	differing := settings{}
	for name, value := range s {
		if !bytes.Equal(sorted(value), sorted(other[name])) {
			differing[name] = value
		}
	}
	return differing
}

func sorted(value json.RawMessage) []byte {
	text, _ := jsontext.AppendFormat(nil, value, jsontext.ReorderRawObjects(true)) // empty for a setting that is absent
	return text
}

func (s settings) patch() agents.Patch { return recode[agents.Patch](s) }

func (s settings) names() []string { return slices.Sorted(maps.Keys(s)) }
