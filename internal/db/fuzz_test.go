package db_test

import (
	"encoding/base64"
	"testing"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

func FuzzCursor(f *testing.F) {
	f.Add(`{"At":"2027-01-02T03:04:05.678Z","ID":"01900000-0000-7000-8000-000000000000","Name":"é","Seq":7}`)
	f.Fuzz(func(t *testing.T, content string) {
		var key, again struct {
			At   time.Time
			ID   id.Conversation
			Name string
			Seq  int
		}
		if err := (db.Page{Cursor: base64.RawURLEncoding.EncodeToString([]byte(content))}).After(&key); err != nil {
			if !fault.Is(err, fault.KindInvalid) {
				t.Fatalf("the error does not blame the cursor: %v", err)
			}
			return
		}
		err := db.Page{Cursor: *db.Cursor(key)}.After(&again)
		if err != nil || !again.At.Equal(key.At) || again.ID != key.ID || again.Name != key.Name || again.Seq != key.Seq {
			t.Fatalf("%+v came back as %+v, %v", key, again, err)
		}
	})
}
