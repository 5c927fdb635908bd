package inbox

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/tenants"
)

// Settings are a tenant's choices for its inbox.
type Settings struct {
	Notices       Notices `json:"notices"`
	ContactFields []Field `json:"contact_fields"`
}

// SettingsPatch replaces the settings that it names.
type SettingsPatch struct {
	Notices       *Notices `json:"notices,omitempty" doc:"Replaces all three."`
	ContactFields []Field  `json:"contact_fields,omitzero" maxItems:"100" doc:"Replaces the list. Contacts keep their values."`
}

// Notices are what a customer is told when their conversation enters a status.
type Notices struct {
	Waiting  string `json:"waiting,omitzero" maxLength:"1000"`
	Human    string `json:"human,omitzero" maxLength:"1000"`
	Resolved string `json:"resolved,omitzero" maxLength:"1000"`
}

// For gives a status's notice, if it has one.
func (n Notices) For(status Status) string {
	return map[Status]string{Waiting: n.Waiting, Human: n.Human, Resolved: n.Resolved}[status]
}

// Field is a custom field of contacts, as a form shows it.
type Field struct {
	Key   string `json:"key" example:"cpf" doc:"Letters, digits, _ and -. Bindings read it as contact.fields.<key>."`
	Label string `json:"label" minLength:"1" maxLength:"100" example:"CPF"`
}

var fieldKey = regexp.MustCompile(`^[\pL\pN_-]+$`)

// CheckFieldKey refuses, as the input at path, a key that no contact field may have.
func CheckFieldKey(path, key string) error {
	if !fieldKey.MatchString(key) || utf8.RuneCountInString(key) > 64 {
		return fault.Invalid(path, "a key has from 1 to 64 letters, digits, _ and -")
	}
	return nil
}

// Settings reads a tenant's.
func (s *Store) Settings(ctx context.Context, tenant id.Tenant) (Settings, error) {
	return s.settings(ctx, tenant, `SELECT notices, contact_fields FROM tenants WHERE id = $1`)
}

const sqlUpdateSettings = `
UPDATE tenants SET notices = nullif(coalesce($2, notices::text), '{}')::json, contact_fields = coalesce($3::json, contact_fields)
WHERE id = $1 RETURNING notices, contact_fields`

// UpdateSettings changes a tenant's.
func (s *Store) UpdateSettings(ctx context.Context, tenant id.Tenant, patch SettingsPatch) (Settings, error) {
	for i, field := range patch.ContactFields {
		path := fmt.Sprintf("contact_fields[%d].key", i)
		if err := CheckFieldKey(path, field.Key); err != nil {
			return Settings{}, err
		}
		if slices.ContainsFunc(patch.ContactFields[:i], func(f Field) bool { return f.Key == field.Key }) {
			return Settings{}, fault.Invalid(path, "an earlier field has this key")
		}
	}
	if n := patch.Notices; n != nil {
		patch.Notices = &Notices{strings.TrimSpace(n.Waiting), strings.TrimSpace(n.Human), strings.TrimSpace(n.Resolved)}
	}
	return s.settings(ctx, tenant, sqlUpdateSettings, db.JSON{Value: patch.Notices}, patch.ContactFields)
}

func (s *Store) settings(ctx context.Context, tenant id.Tenant, sql string, args ...any) (found Settings, err error) {
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		return tx.QueryRow(ctx, sql, append([]any{tenant}, args...)...).Scan(db.JSON{Value: &found.Notices}, db.JSON{Value: &found.ContactFields})
	})
	return found, err
}

// notify queues the tenant's notice for a status that the conversation has just entered.
func (c *Change) notify() {
	if c.Status == c.notified {
		return
	}
	c.notified = c.Status
	var notices Notices
	_ = db.JSON{Value: &notices}.ScanBytes(c.notices) // UpdateSettings wrote them
	text := notices.For(c.Status)
	if text == "" || !c.WindowOpen() || c.By.Quiet || c.Halt == tenants.Suspended {
		return
	}
	c.Append(&Message{Author: ByNotice, Element: new(elements.Text(text)), Follows: true, State: Queued})
	c.Work.UnsentSeq = cmp.Or(c.Work.UnsentSeq, c.LastSeq)
	c.Wake()
}
