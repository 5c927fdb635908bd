package images

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/media"
	"github.com/prosahq/prosa/internal/models"
	"github.com/prosahq/prosa/internal/toolkit"
)

// maxBytes is WhatsApp's limit for an image.
const maxBytes = 5 << 20

// Group gives the tools of the group "images".
func (s *Service) Group() toolkit.Group {
	return toolkit.Group{Name: "images", Tools: []toolkit.Tool{{
		Name:        "generate_image",
		Description: "Have a picture made and send it to the customer. Each costs money: use it only when they want one. Never pass it off as a photo of a real product.",
		InputSchema: json.RawMessage(`{"type":"object","required":["prompt"],"properties":{
			"prompt":{"type":"string","minLength":1,"maxLength":2000,"description":"The picture in detail: subject, style, colours."},
			"caption":{"type":"string","maxLength":1000,"description":"Sent with it."}}}`),
		Idempotent: true,
		Timeout:    models.DrawTimeout + 15*time.Second,
		Run:        toolkit.Func(s.generate),
	}}}
}

type order struct {
	Prompt  string `json:"prompt"`
	Caption string `json:"caption"`
}

func (s *Service) generate(ctx context.Context, call toolkit.Call, in order) (toolkit.Result, error) {
	settings, err := s.Settings(ctx, call.Tenant)
	if err != nil {
		return toolkit.Result{}, err
	}
	client, err := s.Providers.Client(ctx, call.Tenant, cmp.Or(settings.ProviderID, call.Provider))
	if err == nil {
		err = limits.Meter(ctx, s.DB, client, limits.Spender{Tenant: call.Tenant, Conversation: call.Conversation})
	}
	if err != nil {
		return toolkit.Result{}, err
	}
	url, err := s.claim(ctx, call, settings.DailyLimit)
	if err == nil && url == "" {
		url, err = s.draw(ctx, call, client, settings.Model, in.Prompt)
	}
	return toolkit.Result{Send: []elements.Element{{Type: elements.TypeMedia, Kind: elements.KindImage, URL: url, Caption: in.Caption}}}, err
}

const (
	sqlClaimed = `
SELECT max(url) FILTER (WHERE call_key = $3), count(*) FILTER (WHERE created_at > now() - interval '24 hours')
FROM images WHERE tenant_id = $1 AND owner_id = $2`
	whereCall = ` WHERE tenant_id = $1 AND owner_id = $2 AND call_key = $3`
)

// claim counts a call against the limit before it can cost anything. For one that was made before, it gives the image.
func (s *Service) claim(ctx context.Context, call toolkit.Call, limit int) (url string, err error) {
	owner := call.OfConversation()
	err = s.DB.InTenant(ctx, call.Tenant, func(tx pgx.Tx) error {
		if err := owner.Lock(ctx, tx); err != nil {
			return err
		}
		var (
			earlier *string
			today   int
		)
		switch err := tx.QueryRow(ctx, sqlClaimed, call.Tenant, owner.ID(), call.Key).Scan(&earlier, &today); {
		case err != nil:
			return err
		case earlier != nil && *earlier == "":
			return fault.Conflict("the image was cut short, and nothing was sent")
		case earlier != nil:
			url = *earlier
			return nil
		case today >= limit:
			return fault.Conflict("this conversation has reached its limit of %d images in 24 hours", limit)
		}
		_, err := tx.Exec(ctx, `INSERT INTO images (tenant_id, conversation_id, simulation_id, call_key) VALUES ($1, $2, $3, $4)`,
			call.Tenant, owner.Real, owner.Simulated, call.Key)
		return err
	})
	return url, err
}

func (s *Service) draw(ctx context.Context, call toolkit.Call, client *models.Client, model, prompt string) (url string, err error) {
	owner := call.OfConversation().ID()
	release := func() error { return s.exec(ctx, call.Tenant, `DELETE FROM images`+whereCall, owner, call.Key) }
	if err := limits.CheckRoom(ctx, s.DB, call.Tenant, maxBytes); err != nil { // before it is paid for
		return "", cmp.Or(release(), err)
	}
	picture, err := client.Draw(ctx, model, prompt)
	if failure, ok := errors.AsType[*models.Error](err); ok {
		// A refusal costs nothing. After any other failure the provider may have done the work.
		if failure.Kind == models.Quota || failure.Status >= http.StatusBadRequest && failure.Status < http.StatusInternalServerError {
			if err := release(); err != nil {
				return "", err
			}
		}
		return "", fault.Conflict("no image was made: %v", failure)
	} else if err != nil {
		return "", err
	}
	if picture.MIME != "image/jpeg" && picture.MIME != "image/png" || len(picture.Data) > maxBytes {
		return "", fault.Conflict("the image model made %d bytes of %s, and WhatsApp takes a JPEG or a PNG of up to 5 MB", len(picture.Data), picture.MIME)
	}
	upload, err := s.Media.Upload(ctx, call.Tenant, media.File{MIME: picture.MIME, Size: int64(len(picture.Data))}, bytes.NewReader(picture.Data))
	if err != nil {
		return "", err
	}
	// If the conversation was erased meanwhile, so is the file.
	return upload.URL, s.exec(ctx, call.Tenant, `
WITH kept AS (UPDATE images SET file_id = $4, url = $5`+whereCall+` RETURNING 1)
DELETE FROM files WHERE tenant_id = $1 AND id = $4 AND NOT EXISTS (SELECT FROM kept)`, owner, call.Key, upload.ID, upload.URL)
}
