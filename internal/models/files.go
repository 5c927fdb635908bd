package models

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"strings"
)

const (
	pdfType      = "application/pdf"
	maxFileBytes = 20 << 20
)

// mediaType drops parameters, as in WhatsApp's "audio/ogg; codecs=opus".
func (f File) mediaType() string {
	mediaType, _, _ := strings.Cut(f.MIME, ";")
	return strings.ToLower(strings.TrimSpace(mediaType))
}

// part is a piece of a user message: text, or a file as a data URL.
type part struct {
	text, image, pdf string
	name             string
}

func (p *prompt) parts(m Message) []part {
	var parts []part
	if !blank(m.Text) {
		parts = append(parts, part{text: m.Text})
	}
	for _, file := range m.Files {
		var kind quirks
		switch file.mediaType() {
		case "image/jpeg", "image/png", "image/webp", "image/gif":
			kind = noImages
		case pdfType:
			kind = noPDFs
		}
		if kind == 0 || p.quirks.has(kind) || len(file.Data) == 0 || len(file.Data) > maxFileBytes {
			parts = append(parts, part{text: file.note()})
			continue
		}
		p.holds |= kind
		url := "data:" + file.mediaType() + ";base64," + base64.StdEncoding.EncodeToString(file.Data)
		if kind == noImages {
			parts = append(parts, part{image: url})
		} else {
			parts = append(parts, part{pdf: url, name: cmp.Or(file.Name, "document.pdf")})
		}
	}
	return parts
}

// plainText joins parts that are all text: models without vision refuse a list.
func plainText(parts []part) (string, bool) {
	texts := make([]string, len(parts))
	for i, part := range parts {
		if texts[i] = part.text; part.text == "" {
			return "", false
		}
	}
	return strings.Join(texts, "\n"), true
}

func (f File) note() string {
	what := cmp.Or(f.mediaType(), "unknown type")
	if f.Name != "" {
		what = fmt.Sprintf("%q, %s", f.Name, what)
	}
	return fmt.Sprintf("[A file was attached here (%s), but you cannot see it. Do not guess what it holds.]", what)
}
