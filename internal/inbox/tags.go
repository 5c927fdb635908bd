package inbox

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
)

// Tag is one that the tenant's conversations have.
type Tag struct {
	Name          string `json:"name"`
	Conversations int    `json:"conversations" doc:"How many have it."`
}

func checkTags(field string, tags []string) error {
	for i, tag := range tags {
		if length := utf8.RuneCountInString(tag); strings.TrimSpace(tag) == "" || length > maxTagLength {
			return fault.Invalid(fmt.Sprintf("%s[%d]", field, i), "must have from 1 to %d characters", maxTagLength)
		}
	}
	return nil
}

const sqlSaveTags = `
WITH saved AS (UPDATE conversations SET tags = coalesce($3::text[], '{}') WHERE id = $1 AND tenant_id = $2),
     removed AS (DELETE FROM conversation_tags WHERE conversation_id = $1 AND tag <> ALL (coalesce($3, '{}')))
INSERT INTO conversation_tags (conversation_id, tenant_id, tag) SELECT $1, $2, unnest($3) ON CONFLICT DO NOTHING`

const sqlTags = `
SELECT tag, uses FROM (SELECT tag, count(*) AS uses FROM conversation_tags WHERE tenant_id = $1 GROUP BY tag OFFSET 0) t
WHERE strpos(fold(tag), fold($2)) > 0 AND ($3 = 0 OR (-uses, tag) > (-$3::bigint, $4))
ORDER BY uses DESC, tag LIMIT $5`

// Tags gives the tags in use that contain a text, the commonest first.
func (s *Store) Tags(ctx context.Context, tenant id.Tenant, containing string, page db.Page) (list db.List[Tag], err error) {
	var after Tag
	if err := page.After(&after); err != nil {
		return list, err
	}
	err = s.db.InTenant(ctx, tenant, func(tx pgx.Tx) error {
		rows, _ := tx.Query(ctx, sqlTags, tenant, containing, after.Conversations, after.Name, page.Fetch())
		found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Tag])
		list = db.NewList(found, page, func(t Tag) Tag { return t })
		return err
	})
	return list, err
}
