// Package id gives each kind of object its own identifier type, so that the
// compiler refuses a conversation's id where a tenant's is wanted.
package id

import (
	"encoding/binary"
	"errors"
	"uuid"

	"github.com/jackc/pgx/v5/pgtype"
)

// Of identifies an object of kind K. It is a UUID whose first bits are the time,
// which keeps indexes compact. The zero value means "none" and is SQL's NULL.
type Of[K any] [16]byte

type (
	tenant       struct{}
	key          struct{}
	provider     struct{}
	server       struct{}
	account      struct{}
	agent        struct{}
	channel      struct{}
	contact      struct{}
	conversation struct{}
	message      struct{}
	turn         struct{}
	conversion   struct{}
	episode      struct{}
	alert        struct{}
	user         struct{}
	link         struct{}
	approval     struct{}
	consent      struct{}
	suggestion   struct{}
	endpoint     struct{}
	event        struct{}
	file         struct{}
	worker       struct{}
	product      struct{}
	service      struct{}
	staff        struct{}
	timeOff      struct{}
	booking      struct{}
	quickReply   struct{}
	fact         struct{}
	page         struct{}
	simulation   struct{}
	test         struct{}
	testRun      struct{}
)

// The kinds of identifier.
//
//nolint:revive // each is the id of what it is named after
type (
	Tenant       = Of[tenant]
	Key          = Of[key]
	Provider     = Of[provider]
	Server       = Of[server]
	Account      = Of[account]
	Agent        = Of[agent]
	Channel      = Of[channel]
	Contact      = Of[contact]
	Conversation = Of[conversation]
	Message      = Of[message]
	Turn         = Of[turn]
	Conversion   = Of[conversion]
	Episode      = Of[episode]
	Alert        = Of[alert]
	User         = Of[user]
	Link         = Of[link]
	Approval     = Of[approval]
	Consent      = Of[consent]
	Suggestion   = Of[suggestion]
	Endpoint     = Of[endpoint]
	Event        = Of[event]
	File         = Of[file]
	Worker       = Of[worker]
	Product      = Of[product]
	Service      = Of[service]
	Staff        = Of[staff]
	TimeOff      = Of[timeOff]
	Booking      = Of[booking]
	QuickReply   = Of[quickReply]
	Fact         = Of[fact]
	Page         = Of[page]
	Simulation   = Of[simulation]
	Test         = Of[test]
	TestRun      = Of[testRun]
)

var errMalformed = errors.New("not an id")

// New makes an identifier: id.New[id.Agent]().
func New[T ~[16]byte]() T { return T(uuid.NewV7()) }

// Parse reads what String wrote.
func Parse[T ~[16]byte](text string) (T, error) {
	parsed, err := uuid.Parse(text)
	if err != nil {
		return T{}, errMalformed
	}
	return T(parsed), nil
}

// IsZero reports whether i names nothing.
func (i Of[K]) IsZero() bool { return i == Of[K]{} }

// Lock is the key under which changes to the object take turns. It is never zero.
func (i Of[K]) Lock() int64 { return int64(binary.BigEndian.Uint64(i[8:]) | 1) } //nolint:gosec // any 64 bits will do

func (i Of[K]) String() string { return uuid.UUID(i).String() }

// MarshalText implements [encoding.TextMarshaler].
func (i Of[K]) MarshalText() ([]byte, error) { return uuid.UUID(i).MarshalText() }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (i *Of[K]) UnmarshalText(text []byte) (err error) {
	*i, err = Parse[Of[K]](string(text))
	return err
}

// UUIDValue implements [pgtype.UUIDValuer].
func (i Of[K]) UUIDValue() (pgtype.UUID, error) {
	return pgtype.UUID{Bytes: i, Valid: !i.IsZero()}, nil
}

// ScanUUID implements [pgtype.UUIDScanner].
func (i *Of[K]) ScanUUID(value pgtype.UUID) error {
	*i = value.Bytes
	return nil
}
