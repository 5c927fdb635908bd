package pages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/secrets"
	"github.com/prosahq/prosa/internal/toolkit"
)

const (
	defaultDays = 7
	// dailyLimit is for one conversation.
	dailyLimit = 20
)

// Group gives the tools of the group "pages".
func (s *Store) Group() toolkit.Group {
	return toolkit.Group{Name: "pages", Tools: []toolkit.Tool{{
		Name:        "publish_page",
		Description: "Publish a quote or summary that is too long for a message as a printable web page, and send the customer its link. Anyone with the link can read it.",
		InputSchema: json.RawMessage(`{"type":"object","required":["title","markdown"],"properties":{
			"title":{"type":"string","minLength":1,"maxLength":120},
			"markdown":{"type":"string","minLength":1,"maxLength":20000,"description":"The body, without the title. Tables work; HTML and images do not."},
			"message":{"type":"string","maxLength":1000,"description":"Sent with the link."},
			"days":{"type":"integer","minimum":1,"maximum":90,"description":"Until it expires. 7 by default."}}}`),
		Idempotent: true,
		Run:        toolkit.Func(s.publish),
	}}}
}

type draft struct {
	Title    string `json:"title"`
	Markdown string `json:"markdown"`
	Message  string `json:"message"`
	Days     int    `json:"days"`
}

// sqlPublish gives no row past the limit, and the first page again for a key that has been used.
const sqlPublish = `
INSERT INTO pages (tenant_id, conversation_id, simulation_id, call_key, id, token, title, html, expires_at)
SELECT $1, $2, $3, $4, $5, $6, $7, $8, now() + make_interval(days => $9)
WHERE (SELECT count(*) FROM pages WHERE tenant_id = $1 AND owner_id = $10 AND call_key <> $4 AND created_at > now() - interval '24 hours') < $11
ON CONFLICT (tenant_id, owner_id, call_key) DO UPDATE SET call_key = excluded.call_key
RETURNING token, expires_at`

func (s *Store) publish(ctx context.Context, call toolkit.Call, in draft) (toolkit.Result, error) {
	title := db.Text(strings.TrimSpace(in.Title))
	if title == "" {
		return toolkit.Result{}, fault.Invalid("title", "must not be blank")
	}
	body, err := render(db.Text(in.Markdown))
	if err != nil {
		return toolkit.Result{}, err
	}
	var (
		owner   = call.OfConversation()
		token   string
		expires time.Time
	)
	err = s.db.InTenant(ctx, call.Tenant, func(tx pgx.Tx) error {
		if err := owner.Lock(ctx, tx); err != nil {
			return err
		}
		return tx.QueryRow(ctx, sqlPublish, call.Tenant, owner.Real, owner.Simulated, call.Key, id.New[id.Page](), secrets.Token(""),
			title, body, cmp.Or(in.Days, defaultDays), owner.ID(), dailyLimit).Scan(&token, &expires)
	})
	if errors.Is(err, pgx.ErrNoRows) {
		return toolkit.Result{}, fault.Conflict("this conversation has reached its limit of %d pages in 24 hours", dailyLimit)
	}
	return toolkit.Result{
		Data: map[string]string{"expires_on": expires.In(call.Zone).Format(time.DateOnly)},
		Send: []elements.Element{{Type: elements.TypeLink, Text: cmp.Or(strings.TrimSpace(in.Message), title), URL: s.links + token, Label: wordsIn(call.Locale).Open}},
	}, err
}
