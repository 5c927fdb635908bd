package packs

import (
	"encoding/json"
	"reflect"
	"testing"

	"github.com/tidwall/gjson"
)

func FuzzPack(f *testing.F) {
	f.Add(shop)
	f.Add("prosa_pack: 1\nname: a\nagents:\n  - name: \"b\"\n    instructions: |2+\n       c\n\n    x: [1.5, null, {y: true}, []]\n")
	f.Fuzz(func(t *testing.T, content string) {
		if p, err := parse(content); err == nil {
			_, _ = p.order()
		}
		object, err := fromYAML(content)
		var got, want map[string]any
		if err != nil || json.Unmarshal(object, &want) != nil || len(want) == 0 {
			return
		}
		written := toYAML([]byte(gjson.GetBytes(object, "@ugly").Raw))
		read, err := fromYAML(written)
		if _ = json.Unmarshal(read, &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", object, written, read, err)
		}
	})
}
