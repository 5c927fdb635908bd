package agenda

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
)

// FeedPath is where feeds are served, each under its token.
const FeedPath = "/calendars/"

// Feed is the address of a tenant's iCalendar feed.
type Feed struct {
	URL string `json:"url" doc:"Whoever has it can read the bookings. Shown only here."`
}

// ResetFeed gives the feed a new address. The old one stops working.
func (s *Store) ResetFeed(ctx context.Context, tenant id.Tenant) (Feed, error) {
	token := secrets.Token("") + ".ics"
	return Feed{strings.TrimRight(s.PublicURL, "/") + FeedPath + token}, s.setFeed(ctx, tenant, secrets.Hash(token))
}

// DeleteFeed turns the feed off.
func (s *Store) DeleteFeed(ctx context.Context, tenant id.Tenant) error {
	return s.setFeed(ctx, tenant, nil)
}

func (s *Store) setFeed(ctx context.Context, tenant id.Tenant, hash []byte) error {
	_, err := change(ctx, s, tenant, func(tx pgx.Tx) (any, error) {
		return tx.Exec(ctx, `
INSERT INTO agenda_settings (tenant_id, notice_minutes, horizon_days, step_minutes, feed_hash) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (tenant_id) DO UPDATE SET feed_hash = $5`, tenant, defaults.NoticeMinutes, defaults.HorizonDays, defaults.StepMinutes, hash)
	})
	return err
}

// Calendar gives the feed with a token: the last 30 days and what is to come, 10,000 bookings at most.
func (s *Store) Calendar(ctx context.Context, token string) (string, error) {
	var tenant id.Tenant
	err := s.DB.AcrossTenants().QueryRow(ctx, `SELECT tenant_id FROM agenda_settings WHERE feed_hash = $1`, secrets.Hash(token)).Scan(&tenant)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", fault.NotFound("calendar")
	} else if err != nil {
		return "", err
	}
	business, err := s.Tenants.Get(ctx, tenant)
	if err != nil {
		return "", err
	}
	bookings, err := read(ctx, s, tenant, func(tx pgx.Tx) ([]Booking, error) {
		return all[Booking](ctx, tx, sqlBookings+`
AND b.starts_at > now() - interval '30 days' AND NOT b.cancelled ORDER BY b.ends_at < now(), b.starts_at LIMIT 10000`, tenant)
	})
	return iCalendar(business.Name, wordings[business.Locale], bookings), err
}

// iCalendar follows RFC 5545. Times are in UTC, which every calendar shows on its own clock.
func iCalendar(name string, w wording, bookings []Booking) string {
	var out strings.Builder
	write := func(lines ...string) {
		for _, line := range lines {
			for len(line) > 75 {
				cut := 75
				for !utf8.RuneStart(line[cut]) {
					cut--
				}
				out.WriteString(line[:cut] + "\r\n")
				line = " " + line[cut:]
			}
			out.WriteString(line + "\r\n")
		}
	}
	stamp := func(t time.Time) string { return t.UTC().Format("20060102T150405Z") }
	write("BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Prosa//Agenda//EN", "X-WR-CALNAME:"+escape(name), "REFRESH-INTERVAL;VALUE=DURATION:PT15M")
	for _, b := range bookings {
		summary := join(" · ", cmp.Or(b.CustomerName, b.Phone), b.ServiceName, b.StaffName)
		if b.Simulated {
			summary = w.simulated + " " + summary
		}
		write("BEGIN:VEVENT", "UID:"+b.ID.String(), "SEQUENCE:"+strconv.Itoa(b.Revision), "DTSTAMP:"+stamp(b.UpdatedAt),
			"DTSTART:"+stamp(b.StartsAt), "DTEND:"+stamp(b.EndsAt), "SUMMARY:"+escape(summary), "DESCRIPTION:"+escape(join("\n", b.Phone, b.Notes)), "END:VEVENT")
	}
	write("END:VCALENDAR")
	return out.String()
}

var escapes = strings.NewReplacer(`\`, `\\`, ";", `\;`, ",", `\,`, "\r\n", `\n`, "\n", `\n`, "\r", `\n`, "\u2028", `\n`, "\u2029", `\n`)

func escape(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, escapes.Replace(text))
}
