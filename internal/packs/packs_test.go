package packs

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/agents"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

func anyText() *rapid.Generator[string] {
	pieces := []string{"\n", "\n", " ", "\t", "a", "é", "😀", ":", "#", "-", "---", "|", "'", `"`, "1", "true", "null", "~", "<<", "*", "$", ",", "?", "\r", "\u2028", "\u00a0"}
	return rapid.OneOf(rapid.StringN(0, 20, -1), rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10), func(parts []string) string { return strings.Join(parts, "") }))
}

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{anyText().AsAny(), anyText().AsAny(), rapid.Float64().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil)}
	if depth > 0 {
		inner := anyValue(depth - 1)
		choices = append(choices, rapid.SliceOfN(inner, 0, 3).AsAny(), rapid.MapOfN(anyText(), inner, 0, 3).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestWhatIsWrittenIsReadBack(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		object, _ := json.Marshal(rapid.MapOfN(anyText(), anyValue(3), 1, 8).Draw(t, "object"))
		read, err := fromYAML(toYAML(object))
		var got, want any
		_, _ = json.Unmarshal(read, &got), json.Unmarshal(object, &want)
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s was written as\n%s\nand read as %s, %v", object, toYAML(object), read, err)
		}
	})
}

func TestFileIsReadableAndKeepsOrderAndDigits(t *testing.T) {
	t.Parallel()
	const object = `{"z":"Olá! 😀 \n\nAté já.","a":[{"id":12345678901234567890,"price":1.50,"phone":"5511"}]}`
	const want = "z: |-\n  Olá! 😀 \n\n  Até já.\na:\n  - id: 12345678901234567890\n    price: 1.50\n    phone: \"5511\"\n"
	if got := toYAML([]byte(object)); got != want {
		t.Errorf("got\n%s", got)
	}
	if got, err := fromYAML(want); strings.TrimSpace(string(got)) != object {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	const head = "prosa_pack: 1\nname: P\n"
	one := func(fields string) string { return head + "agents: [{name: A, instructions: x, " + fields + "}]\n" }
	withServer := func(fields string) string {
		return one("tools: [{server: S, name: t}]") + "servers: [{name: S, " + fields + "}]"
	}
	service := &Service{Agents: agents.NewStore(nil, nil)}
	for cause, content := range map[string]string{
		"empty":                           "",
		"not valid YAML":                  "a: [",
		"not a pack":                      "- a",
		"newer format 2":                  "prosa_pack: 2\nunheard_of: true",
		"one YAML document":               one("") + "---\na: 1",
		"limit of 2 MiB":                  strings.Repeat("#", MaxBytes+1),
		"line 4: a pack has no aliases":   head + "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]",
		"or tags":                         head + "a: !!binary eA==",
		"nested more than 64":             head + "a: " + strings.Repeat("[", 100) + strings.Repeat("]", 100),
		"more than 200000":                head + "a: [" + strings.Repeat("1,", maxValues) + "]",
		`"name" is given twice`:           head + "name: Q",
		"a key must be text":              head + "[a]: b",
		"agents":                          head + "agents: null",
		"one line":                        strings.Replace(one(""), "name: P", `name: "a\nb"`, 1),
		"servers[0].command: unexpected":  withServer("command: [npx, server]"),
		"servers[0].stdio: unexpected":    withServer("stdio: files"),
		"servers[0].host":                 withServer("host: a.example/mcp"),
		"servers[0]: no tool uses it":     one("") + "servers: [{name: S}]",
		"tools[0].permission":             one("tools: [{name: t, permission: always}]"),
		`the pack has no server "S"`:      one("tools: [{server: S, name: t}]"),
		"no built-in tool is named":       one("tools: [{name: t}]"),
		"agents[0].toolkit[0]":            one("toolkit: [teleport]"),
		"agents[0].max_steps: must be":    one("max_steps: 1000"),
		"delegate to itself":              one("sub_agents: [{agent: A, name: a}]"),
		`the pack has no agent "B"`:       one("sub_agents: [{agent: B, name: b}]"),
		"agents[1]: is not under":         one("}, {name: B, instructions: x"),
		"agents[0].tests[0].turns: must ": one("tests: [{name: T, turns: []}]"),
	} {
		_, err := service.Review(t.Context(), id.Tenant{}, Source{Content: content})
		if !fault.Is(err, fault.KindInvalid) || !strings.Contains(err.Error(), cause) {
			t.Errorf("want %q, got %v", cause, err)
		}
	}
}

func TestGitPagesBecomeTheirFiles(t *testing.T) {
	t.Parallel()
	for page, want := range map[string]string{
		"https://github.com/a/b/blob/main/p/shop.yaml?plain=1#L3": "https://raw.githubusercontent.com/a/b/main/p/shop.yaml",
		"https://gist.github.com/a/0af3":                          "https://gist.githubusercontent.com/a/0af3/raw",
		"https://git.example/a/b/c/-/blob/v1/shop.yaml":           "https://git.example/a/b/c/-/raw/v1/shop.yaml",
		"https://git.example/a/b/src/branch/main/shop.yaml":       "https://git.example/a/b/raw/branch/main/shop.yaml",
		"https://bitbucket.org/a/b/src/main/shop.yaml":            "https://bitbucket.org/a/b/raw/main/shop.yaml",
		"https://files.example/a/b/blob/shop.yaml?key=1":          "https://files.example/a/b/blob/shop.yaml?key=1",
	} {
		if got := rawAddress(page); got != want {
			t.Errorf("%s: got %s", page, got)
		}
	}
}

func TestWritingWhatCannotBeReadBackStaysSmall(t *testing.T) {
	t.Parallel()
	for _, depth := range []int{60, 1000} {
		text := toYAML([]byte(`{"a":` + strings.Repeat("[", depth) + strings.Repeat("1,", 50_000) + "1" + strings.Repeat("]", depth) + "}"))
		if _, err := parse(text); err == nil || len(text) > MaxBytes+1000 {
			t.Errorf("%d deep: wrote %d bytes, and reading gave %v", depth, len(text), err)
		}
	}
}
