package inbox

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Stretch asks for part of a thread: its end, unless it says otherwise.
type Stretch struct {
	db.Page
	Around int32 `query:"around" minimum:"1" doc:"A seq. Gives that message and those on both sides of it."`
	After  int32 `query:"after" minimum:"1" doc:"A seq. Gives the messages that follow it."`
}

// Thread is a stretch of a conversation, the newest first.
type Thread struct {
	db.List[*Message]
	PreviousCursor *string    `json:"previous_cursor" doc:"As cursor, gives the newer messages. Null if there are none."`
	Activities     []Activity `json:"activities" doc:"Those that follow this page's messages, the newest 500 at most."`
}

// gap is the place just before a message, and the way to read from there.
type gap struct {
	Seq, Part int32
	Newer     bool
}

const (
	sqlThread = `SELECT NULL, ` + messageColumns + ` FROM messages m WHERE conversation_id = $1 AND tenant_id = $2 AND `
	sqlOlder  = sqlThread + `(seq, part) < ($3, $4) ORDER BY seq DESC, part DESC LIMIT $5`
	sqlNewer  = sqlThread + `(seq, part) >= ($3, $4) ORDER BY seq, part LIMIT $5`
)

const sqlActivities = `
SELECT activity FROM activities WHERE conversation_id = $1 AND tenant_id = $2 AND after_seq BETWEEN $3 AND $4
ORDER BY after_seq DESC, at DESC LIMIT 500`

// start says where a stretch is read from, and how many of its messages come after that.
func (s Stretch) start() (from gap, newer int, err error) {
	switch {
	case s.Cursor != "":
		err = s.Page.After(&from)
	case s.Around > 0:
		return gap{Seq: s.Around}, s.Limit - s.Limit/2, nil
	case s.After > 0:
		from = gap{s.After, math.MaxInt32, true}
	default:
		from.Seq = math.MaxInt32
	}
	if from.Newer {
		newer = s.Limit
	}
	return from, newer, err
}

// Messages gives a stretch of a conversation.
func (s *Store) Messages(ctx context.Context, ref Ref, stretch Stretch) (thread Thread, err error) {
	from, wantNewer, err := stretch.start()
	if err != nil {
		return thread, err
	}
	if _, err := s.Get(ctx, ref); err != nil {
		return thread, err
	}
	err = s.db.InTenant(ctx, ref.Tenant, func(tx pgx.Tx) error {
		// read gives up to n messages, and the cursor for those beyond them.
		read := func(sql string, n int, newer bool) ([]*Message, *string, error) {
			rows, _ := tx.Query(ctx, sql, ref.ID, ref.Tenant, from.Seq, from.Part, n+1)
			found, err := pgx.CollectRows(rows, scanMessage)
			if len(found) <= n {
				return found, nil, err
			}
			next := [2]int{found[n].Seq, found[n].Part}
			if !newer {
				next[1]++
			}
			return found[:n], db.Cursor(gap{int32(next[0]), int32(next[1]), newer}), err //nolint:gosec // they were integer columns
		}
		newer, previous, errNewer := read(sqlNewer, wantNewer, true)
		older, next, errOlder := read(sqlOlder, stretch.Limit-wantNewer, false)
		slices.Reverse(newer)
		thread = Thread{db.List[*Message]{Items: append(newer, older...), NextCursor: next}, previous, []Activity{}}
		if err := cmp.Or(errNewer, errOlder); err != nil || len(thread.Items) == 0 {
			return err
		}
		oldest := thread.Items[len(thread.Items)-1]
		first := oldest.Seq + min(oldest.Part, 1) // a page that starts amid a message leaves its activities to the next
		if next == nil {
			first = 0
		}
		rows, _ := tx.Query(ctx, sqlActivities, ref.ID, ref.Tenant, first, thread.Items[0].Seq)
		thread.Activities, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (a Activity, err error) {
			err = row.Scan(db.JSON{Value: &a})
			return a, err
		})
		return err
	})
	return thread, err
}

// Located is a message with the conversation that it is in.
type Located struct {
	ConversationID id.Conversation `json:"conversation_id"`
	Message
}

// Message reads one message.
func (s *Store) Message(ctx context.Context, tenant id.Tenant, message id.Message) (found Located, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, `SELECT m.conversation_id, `+messageColumns+` FROM messages m WHERE m.id = $1 AND m.tenant_id = $2`, message, tenant)
		m, err := pgx.CollectExactlyOneRow(rows, func(row pgx.CollectableRow) (*Message, error) { return scanMessageAfter(&found.ConversationID, row) })
		if err == nil {
			found.Message = *m
		}
		return err
	})
	if errors.Is(err, pgx.ErrNoRows) {
		err = fault.NotFound("message")
	}
	return found, err
}
