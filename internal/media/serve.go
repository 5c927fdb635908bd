package media

import (
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/prosahq/prosa/internal/elements"
	"github.com/prosahq/prosa/internal/plain"
)

const maxNameChars = 200

// alsoInline are safe to show, beside the images, audio and video that WhatsApp sends.
var alsoInline = []string{"application/pdf", "image/gif", "audio/wav", "audio/webm", "video/webm", "video/quicktime"}

// Serve answers with a file's content, or the Range of it that is asked for. Whatever
// the file holds and claims to be, a browser will not run it.
func (f File) Serve(w http.ResponseWriter, r *http.Request, content io.ReadSeeker) {
	contentType, disposition := Type(f.MIME), "attachment"
	switch format, known := formats[contentType]; {
	case known && format.kind != elements.KindDocument, slices.Contains(alsoInline, contentType):
		disposition = "inline"
	case !known:
		contentType = "application/octet-stream"
	}
	if f.Name != "" {
		disposition = mime.FormatMediaType(disposition, map[string]string{"filename": strings.Map(tame, plain.Clip(f.Name, maxNameChars))})
	}
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Disposition", disposition)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'; img-src 'self'; media-src 'self'")
	header.Set("Cache-Control", "no-store")
	header.Set("Etag", `"`+f.id.String()+`"`)
	http.ServeContent(w, r, "", time.Time{}, content)
}

// tame replaces what would make a name a path, or hide its extension.
func tame(r rune) rune {
	if r == '/' || r == '\\' || unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
		return '_'
	}
	return r
}
