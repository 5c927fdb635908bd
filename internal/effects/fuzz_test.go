package effects

import (
	"encoding/json"
	"testing"
)

func FuzzResultKeys(f *testing.F) {
	f.Add(`{"total":5,"atalia":{"send":[{"type":"text","text":"a"}],"tags":["b"],"status":"resolved","final":true},"event":{"name":"purchase","value":5.5}}`)
	f.Add(`{"success":false,"\u0061talia":{"send":{"type":"link","text":"a","url":"https://a.example","label":"b"}},"a":[{"atalia":1}]}`)
	f.Fuzz(func(t *testing.T, raw string) {
		got := Read(text(raw), Options{})
		if json.Valid([]byte(raw)) && !json.Valid([]byte(got.Data)) {
			t.Fatalf("taking the keys out left %q", got.Data)
		}
		if _, err := json.Marshal(got.Effects); err != nil {
			t.Fatalf("the effects cannot be journalled: %v", err)
		}
		// A server that is not trusted has no effects, nor has a failure or an echo of the model's arguments.
		for _, reading := range []Reading{Read(text(raw), Options{Ignore: "why"}), Read(Result{Text: []string{raw}, IsError: true}, Options{}),
			Read(text(raw), Options{Arguments: []byte(`{"a":` + encode(raw) + `}`)})} {
			if !reading.Effects.IsZero() {
				t.Fatalf("got %+v", reading)
			}
		}
	})
}
