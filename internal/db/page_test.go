package db_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
)

func TestPagesGiveEachRowOnce(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.SliceOfDistinct(rapid.IntMin(1), rapid.ID).Draw(t, "rows")
		slices.Sort(rows)
		var read []int
		for page := (db.Page{Limit: rapid.IntRange(1, 5).Draw(t, "limit")}); ; {
			var after int
			if err := page.After(&after); err != nil {
				t.Fatal(err)
			}
			rest := rows[slices.Index(rows, after)+1:]
			list := db.NewList(rest[:min(len(rest), page.Fetch())], page, rapid.ID[int])
			if read = append(read, list.Items...); list.NextCursor == nil {
				break
			}
			page.Cursor = *list.NextCursor
		}
		if !slices.Equal(read, rows) {
			t.Fatalf("read %v", read)
		}
	})
}

func TestForeignCursorIsRefused(t *testing.T) {
	t.Parallel()
	for _, cursor := range []string{"!", "InRleHQi"} {
		if err := (db.Page{Cursor: cursor}).After(new(int)); !fault.Is(err, fault.KindInvalid) {
			t.Errorf("%q: got %v", cursor, err)
		}
	}
}
