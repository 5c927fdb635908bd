package accounts

import (
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"net/netip"
	"time"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/secrets"
)

// Client is where a request comes from.
type Client struct {
	Address netip.Addr
	// Pass is that of the browser's last [Session], if it had one.
	Pass string
}

// network is the client's address, or in IPv6 the /64 that one subscriber has.
func (c Client) network() string {
	if c.Address.Is6() {
		return netip.PrefixFrom(c.Address, 64).Masked().String()
	}
	return c.Address.String()
}

// limit allows so many attempts under a key in a window, over all replicas.
type limit struct {
	key    string
	most   int
	window time.Duration
}

// guessWindow is also the longest that wrong guesses keep anyone out once they stop.
const guessWindow = 5 * time.Minute

// guessLimits are the same whether or not the account exists. One network runs out
// before the account does, so it locks out only itself. Many together can use up the
// account's share, but not that of a browser which has signed in to it before.
func (s *Store) guessLimits(client Client, email string) []limit {
	if s.knows(client, email) {
		return []limit{{"known " + email, 10, guessWindow}}
	}
	return []limit{
		{"network " + client.network(), 100, guessWindow},
		{"pair " + client.network() + " " + email, 10, guessWindow},
		{"account " + email, 30, guessWindow},
	}
}

const passContext = "browser pass"

func (s *Store) pass(email string) string {
	return base64.RawURLEncoding.EncodeToString(s.box.Seal([]byte(email), passContext))
}

func (s *Store) knows(client Client, email string) bool {
	sealed, err := base64.RawURLEncoding.DecodeString(client.Pass)
	if err != nil {
		return false
	}
	holder, err := s.box.Open(sealed, passContext)
	return err == nil && string(holder) == email
}

const sqlCharge = `
INSERT INTO throttles AS t (key, count, until) VALUES ($1, 1, now() + $2)
ON CONFLICT (key) DO UPDATE SET count = CASE WHEN t.until < now() THEN 1 ELSE t.count + 1 END,
                                until = CASE WHEN t.until < now() THEN excluded.until ELSE t.until END
RETURNING count, until - now()`

// charge counts an attempt before it is made, so that parallel ones gain nothing.
// It stops at the first limit that is used up.
func (s *Store) charge(ctx context.Context, limits ...limit) error {
	for _, l := range limits {
		var (
			count int
			left  time.Duration
		)
		if err := s.db.AcrossTenants().QueryRow(ctx, sqlCharge, secrets.Hash(l.key), l.window).Scan(&count, &left); err != nil {
			return err
		}
		if count > l.most {
			return &fault.Error{Kind: fault.KindThrottled, Message: fmt.Sprintf("too many attempts; try again in %.0f min", math.Ceil(left.Minutes()))}
		}
	}
	return nil
}

const sqlRefund = `UPDATE throttles SET count = count - 1 WHERE key = $1 AND count > 0`

// guess tries a password within the limits. Only wrong ones count against them.
func (s *Store) guess(ctx context.Context, client Client, email, password, stored string, wrong error) error {
	limits := s.guessLimits(client, email)
	if err := s.charge(ctx, limits...); err != nil {
		return err
	}
	right, err := matches(ctx, password, stored)
	if err != nil {
		return err
	}
	if !right {
		return wrong
	}
	for _, l := range limits {
		if _, err := s.db.AcrossTenants().Exec(ctx, sqlRefund, secrets.Hash(l.key)); err != nil {
			return err
		}
	}
	return nil
}
