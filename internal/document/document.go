// Package document cuts PDF, DOCX, Markdown and text files into passages that keep
// their heading and page. It takes files from anyone, so time and memory are bounded.
package document

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"path"
	"strings"

	"github.com/prosahq/prosa/internal/plain"
)

// MaxTextBytes is the most text that one document may hold: some 2,000 pages.
const MaxTextBytes = 4 << 20

// Document is the text of a file.
type Document struct {
	// Format is pdf, docx, markdown or text.
	Format   string
	Passages []Passage
	// BlankPages counts the pages of a PDF that have no text, as scanned ones do.
	BlankPages int
}

// Passage is a few paragraphs from under one heading, on one page.
type Passage struct {
	Heading string `json:"heading,omitzero" doc:"With the headings above it: Returns › Deadlines."`
	Page    int    `json:"page,omitzero" doc:"From 1. Only a PDF has pages."`
	Text    string `json:"text"`
}

// Cause is why a document cannot be read.
type Cause string

// The causes of an Error.
const (
	Scanned     Cause = "scanned"
	Locked      Cause = "locked"
	Unsupported Cause = "unsupported"
	Damaged     Cause = "damaged"
	Empty       Cause = "empty"
	TooLarge    Cause = "too_large"
)

// Error tells a file's owner why it cannot be read. Trying again does not help.
type Error struct {
	Cause   Cause
	Message string
}

func (e *Error) Error() string { return e.Message }

func refuse(cause Cause, format string, args ...any) error {
	return &Error{cause, fmt.Sprintf(format, args...)}
}

var (
	errUnsupported = refuse(Unsupported, "this is not a PDF, DOCX, Markdown or text file; save it as one of those")
	errLocked      = refuse(Locked, "the file has a password; save a copy without one")
	errTooMuchText = refuse(TooLarge, "the file has more than the limit of %d MB of text; split it", MaxTextBytes>>20)
)

// Read tells a file's format by its bytes, and uses its name only to tell Markdown from
// text. progress gets the share read so far, from 0 to 1. Unless ctx ends, errors are an [*Error].
func Read(ctx context.Context, name string, data []byte, progress func(float64)) (Document, error) {
	head := data[:min(len(data), 1024)]
	extension := strings.ToLower(path.Ext(name))
	switch {
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return readDOCX(data)
	case bytes.HasPrefix(head, []byte("%PDF-")), extension == ".pdf" && bytes.Contains(head, []byte("%PDF-")):
		return readPDF(ctx, data, progress)
	case bytes.HasPrefix(head, []byte("\xd0\xcf\x11\xe0")): // Office's old container, which also wraps an encrypted DOCX
		if bytes.Contains(data, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00")) {
			return Document{}, errLocked
		}
		return Document{}, refuse(Unsupported, "this is an old Office file, such as .doc; save it as DOCX or PDF")
	case bytes.HasPrefix(head, []byte(`{\rtf`)), !strings.HasPrefix(http.DetectContentType(head), "text/"):
		return Document{}, errUnsupported
	case extension == ".pdf" || extension == ".docx":
		return Document{}, refuse(Damaged, "the file is named %s but is not one; save or download it again", extension)
	case len(data) > 2*MaxTextBytes: // UTF-16 takes twice the room
		return Document{}, errTooMuchText
	case extension == ".md" || extension == ".markdown":
		return Markdown(plain.Decode(data))
	}
	return readLines("text", plain.Decode(data))
}
