package document

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"
)

// maxPartBytes bounds one XML file of a DOCX once unpacked. Word writes ten times more markup than text.
const maxPartBytes = 48 << 20

var errDamagedDOCX = refuse(Damaged, "the DOCX is damaged; open it and save it again")

func readDOCX(data []byte) (Document, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Document{}, errDamagedDOCX
	}
	var body, styles *zip.File
	for _, file := range archive.File {
		switch file.Name {
		case "word/document.xml", "word/document2.xml": // Word on the web writes the second
			body = file
		case "word/styles.xml":
			styles = file
		}
	}
	if body == nil {
		return Document{}, errUnsupported
	}
	d := docx{levels: map[string]int{}}
	if styles != nil {
		if err := walk(styles, d.readStyle); err != nil {
			return Document{}, err
		}
	}
	if err := walk(body, d.readBody); err != nil {
		return Document{}, err
	}
	return d.document("docx")
}

// walk streams a part's tokens. archive/zip fails a part that grows past the size it declares.
func walk(part *zip.File, visit func(xml.Token)) error {
	if part.UncompressedSize64 > maxPartBytes {
		return refuse(TooLarge, "the DOCX unpacks to more than the limit of %d MB; split it", maxPartBytes>>20)
	}
	content, err := part.Open()
	if err != nil {
		return errDamagedDOCX
	}
	defer content.Close()
	// The decoder holds a whole token, and a tag's attributes take many times their size.
	limited := &io.LimitedReader{R: content}
	for decoder := xml.NewDecoder(limited); ; {
		limited.N = MaxTextBytes
		token, err := decoder.RawToken()
		switch {
		case limited.N == 0:
			return errTooMuchText
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return errDamagedDOCX
		}
		visit(token)
	}
}

type docx struct {
	outline
	// levels has the heading level of each style, whose id is in the author's language.
	levels map[string]int
	style  string

	text           strings.Builder
	level          int
	inText         bool
	bold, anyPlain bool
	// rows counts open table rows. skipped counts open copies of content for older readers, and moved text.
	rows, skipped int
}

func (d *docx) readStyle(token xml.Token) {
	start, _ := token.(xml.StartElement)
	switch start.Name.Local {
	case "style":
		d.style = attribute(start, "styleId")
	case "name":
		name := strings.ToLower(attribute(start, "val"))
		if n, err := strconv.Atoi(strings.TrimPrefix(name, "heading ")); err == nil && n > 0 && n < 9 {
			d.levels[d.style] = n + 1
		} else if name == "title" {
			d.levels[d.style] = 1
		}
	}
}

func (d *docx) readBody(token xml.Token) {
	switch token := token.(type) {
	case xml.StartElement:
		if repeated(token.Name) {
			d.skipped++
		} else if d.skipped == 0 {
			d.start(token)
		}
	case xml.EndElement:
		if repeated(token.Name) {
			d.skipped--
		} else if d.skipped == 0 {
			d.end(token.Name.Local)
		}
	case xml.CharData:
		if d.inText && !d.full() && d.text.Len() <= MaxTextBytes {
			d.text.Write(token)
			d.anyPlain = d.anyPlain || !d.bold && len(bytes.TrimSpace(token)) > 0
		}
	}
}

func repeated(name xml.Name) bool { return name.Local == "Fallback" || name.Local == "moveFrom" }

func (d *docx) start(e xml.StartElement) {
	switch e.Name.Local {
	case "pStyle":
		d.level = d.levels[attribute(e, "val")]
	case "numPr":
		if d.level == 0 {
			d.text.WriteString("- ")
		}
	case "r":
		d.bold = false
	case "b":
		value := attribute(e, "val")
		d.bold = value != "0" && value != "false"
	case "t":
		d.inText = true
	case "tab", "br", "cr":
		d.text.WriteByte(' ')
	case "noBreakHyphen":
		d.text.WriteByte('-')
	case "tr":
		d.rows++
	}
}

func (d *docx) end(name string) {
	switch {
	case name == "t":
		d.inText = false
	case name == "tc":
		d.text.WriteString("| ")
	case name == "tr":
		d.rows--
		d.line(strings.TrimRight(d.take(), "| "))
	case name == "tbl":
		d.endParagraph()
	case name == "p" && d.rows > 0:
		d.text.WriteByte(' ')
	case name == "p":
		level, bold := d.level, !d.anyPlain
		switch text := d.take(); {
		case level > 0:
			d.heading(level, text)
		case bold && !strings.HasSuffix(strings.TrimSpace(text), "."):
			d.heading(boldLevel, text)
		default:
			d.line(text)
			d.endParagraph()
		}
	}
}

func (d *docx) take() string {
	text := d.text.String()
	d.text.Reset()
	d.level, d.anyPlain = 0, false
	return text
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}
