package id_test

import (
	"encoding/json"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/id"
)

func TestAnyIDSurvivesJSONAndSQL(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		want := id.Agent(rapid.SliceOfN(rapid.Byte(), 16, 16).Draw(t, "bytes"))
		var fromJSON, fromSQL id.Agent
		text, _ := json.Marshal(want)
		value, _ := want.UUIDValue()
		if json.Unmarshal(text, &fromJSON) != nil || fromSQL.ScanUUID(value) != nil || fromJSON != want || fromSQL != want {
			t.Fatalf("%s came back as %s and %s", want, fromJSON, fromSQL)
		}
	})
}

func TestZeroIsNULLAndStillHasALock(t *testing.T) {
	t.Parallel()
	var none id.Agent
	if value, _ := none.UUIDValue(); value.Valid || !none.IsZero() || none.Lock() == 0 {
		t.Errorf("got %+v and lock %d", value, none.Lock())
	}
}

func TestNewIDsAscendAndHaveTheirOwnLocks(t *testing.T) {
	t.Parallel()
	var before id.Turn
	for range 1000 {
		next := id.New[id.Turn]()
		if next.String() <= before.String() || next.Lock() == before.Lock() {
			t.Fatalf("%s came after %s", next, before)
		}
		before = next
	}
}

func TestParseRefusesWhatIsNoID(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"", "42", "zzzzzzzz-0000-0000-0000-000000000000", id.New[id.Agent]().String() + "0"} {
		if got, err := id.Parse[id.Agent](text); err == nil || !got.IsZero() {
			t.Errorf("%q: got %s, %v", text, got, err)
		}
	}
}
