package media

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/prosahq/prosa/internal/db"
	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/fault"
	"github.com/prosahq/prosa/internal/id"
	"github.com/prosahq/prosa/internal/limits"
	"github.com/prosahq/prosa/internal/secrets"
)

// LinkPath is followed by the token of an upload's public link.
const LinkPath = "/files/"

// linkFor outlasts a message that is parked over a weekend.
const linkFor = 7 * 24 * time.Hour

// format is a type of file that WhatsApp sends.
type format struct {
	kind     string
	maxBytes int64
	// sniffed means that its first bytes tell it reliably.
	sniffed bool
}

var (
	audio    = format{kind: elements.KindAudio, maxBytes: 16 << 20}
	video    = format{kind: elements.KindVideo, maxBytes: 16 << 20}
	document = format{kind: elements.KindDocument, maxBytes: maxBytes}

	formats = map[string]format{
		"image/jpeg": {elements.KindImage, 5 << 20, true},
		"image/png":  {elements.KindImage, 5 << 20, true},
		"image/webp": {elements.KindSticker, 500 << 10, true},
		"video/mp4":  video, "video/3gpp": video,
		"audio/aac": audio, "audio/amr": audio, "audio/mpeg": audio, "audio/mp4": audio, "audio/ogg": audio,
		"application/pdf": document, "text/plain": document,
		"application/msword": document, "application/vnd.ms-excel": document, "application/vnd.ms-powerpoint": document,
		"application/vnd.openxmlformats-officedocument.wordprocessingml.document":   document,
		"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet":         document,
		"application/vnd.openxmlformats-officedocument.presentationml.presentation": document,
	}
)

// Upload is a file that is ready to be sent.
type Upload struct {
	ID        id.File   `json:"id"`
	Kind      string    `json:"kind" enum:"image,video,audio,document,sticker" doc:"The kind of its media element."`
	URL       string    `json:"url" doc:"The url of its media element. Anyone who has it can read the file until it expires. It is shown only once."`
	ExpiresAt time.Time `json:"expires_at"`
	MIME      string    `json:"mime"`
	Filename  string    `json:"filename,omitzero"`
	Size      int64     `json:"size" doc:"In bytes."`
}

// Upload keeps a file, described by f's MIME, Name and Size, if WhatsApp would send it.
func (s *Store) Upload(ctx context.Context, tenant id.Tenant, f File, content io.Reader) (Upload, error) {
	f.id, f.tenant, f.MIME = id.New[id.File](), tenant, Type(f.MIME)
	buffered := bufio.NewReader(content)
	if err := f.checkSendable(buffered); err != nil {
		return Upload{}, err
	}
	if err := limits.CheckRoom(ctx, s.db, tenant, f.Size); err != nil {
		return Upload{}, err
	}
	token, kind := secrets.Token(""), formats[f.MIME].kind
	err := s.exec(ctx, tenant, `INSERT INTO files (tenant_id, id, kind, mime, name, link_hash) VALUES ($1, $2, $3, $4, $5, $6)`,
		f.id, kind, f.MIME, db.Text(f.Name), secrets.Hash(token))
	if err != nil {
		return Upload{}, err
	}
	if err = s.write(ctx, &f, buffered); err == nil {
		err = s.update(ctx, f, `pending = false`)
	}
	if err != nil {
		_ = s.DeleteUpload(context.WithoutCancel(ctx), tenant, f.id) // or else Sweep does
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = fault.Invalid("header.Content-Length", "the body ended before its %d bytes", f.Size)
		}
		return Upload{}, err
	}
	return Upload{ID: f.id, Kind: kind, URL: s.links + token, ExpiresAt: time.Now().Add(linkFor).Truncate(time.Second),
		MIME: f.MIME, Filename: f.Name, Size: f.Size}, nil
}

func (f File) checkSendable(content *bufio.Reader) error {
	format, ok := formats[f.MIME]
	switch {
	case !ok:
		return fault.Invalid("header.Content-Type", "WhatsApp does not send %.100q; make the file itself the body, as JPEG, PNG, a WebP sticker, "+
			"MP4 or 3GP video, AAC, AMR, MP3, M4A or Ogg audio, PDF, plain text, Word, Excel or PowerPoint", f.MIME)
	case f.Size <= 0:
		return fault.Invalid("header.Content-Length", "must be given, and the file must not be empty")
	case f.Size > format.maxBytes:
		return fault.Invalid("header.Content-Length", "%d bytes, and WhatsApp's limit for this %s is %d", f.Size, format.kind, format.maxBytes)
	case !format.sniffed:
		return nil
	}
	start, _ := content.Peek(512) // all that a shorter file has
	if found := Type(http.DetectContentType(start)); found != f.MIME {
		return fault.Invalid("header.Content-Type", "says %s, but the file looks like %s", f.MIME, found)
	}
	return nil
}

// Uploaded gives one of the tenant's uploads.
func (s *Store) Uploaded(ctx context.Context, tenant id.Tenant, upload id.File) (File, error) {
	return s.find(ctx, tenant, `id = $2 AND message_id IS NULL`, upload)
}

// UploadedAt gives the tenant's upload that has this link, expired or not.
func (s *Store) UploadedAt(ctx context.Context, tenant id.Tenant, link string) (File, error) {
	_, token, _ := strings.Cut(link, LinkPath)
	return s.find(ctx, tenant, `link_hash = $2`, secrets.Hash(token))
}

// Linked gives the upload, of any tenant, whose link has this token and has not expired.
func (s *Store) Linked(ctx context.Context, token string) (File, error) {
	return scanFile(s.db.AcrossTenants().QueryRow(ctx, sqlFile+`link_hash = $1 AND created_at > now() - $2::interval`, secrets.Hash(token), linkFor))
}

// DeleteUpload erases an upload.
func (s *Store) DeleteUpload(ctx context.Context, tenant id.Tenant, upload id.File) error {
	return s.exec(ctx, tenant, `DELETE FROM files WHERE tenant_id = $1 AND id = $2 AND message_id IS NULL`, upload)
}
